import type * as wire from '../../web/src/wire';
import type { WirePage } from '../support';

export async function ask<T extends wire.Answer['type']>(page: WirePage, path: string, action: wire.Action, type: T) {
  const answer = await page.act(path, action);
  if (answer.type !== type) throw new Error(`${action.type} answered ${answer.type}`);
  return answer as Extract<wire.Answer, { type: T }>;
}

/** The texts in the history, newest first. */
export async function history(page: WirePage, path: string): Promise<string[]> {
  const { entries } = await ask(page, path, { type: 'history' }, 'history');
  const sources = entries.map(({ revision }) => ask(page, path, { type: 'source', revision }, 'text'));
  return (await Promise.all(sources)).map(({ text }) => text);
}

/** A comment on the last `quote` in `text`. */
export function commentOn(text: string, quote: string, suggestion: wire.Suggestion | null = null): wire.Action {
  const start = Buffer.byteLength(text.slice(0, text.lastIndexOf(quote)));
  const target: wire.Target = { type: 'source', range: { start, end: start + Buffer.byteLength(quote) } };
  return { type: 'comment', target, comment: `About ${quote}`, tag: 'bug', suggestion, draft: null };
}

export function verdict(outcome: wire.Outcome, revision: wire.RevisionId | null = null): wire.Action {
  return { type: 'verdict', outcome, note: 'My note.', revision, draft: null };
}
