import type { Outcome, Tag } from '../wire';

export const TAG_NAMES: Record<Tag, string> = {
  bug: 'Bug',
  question: 'Question',
  suggestion: 'Suggestion',
  nitpick: 'Nitpick',
};

export const OUTCOME_NAMES: Record<Outcome, string> = { approve: 'Approved', request_changes: 'Changes requested' };

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}
