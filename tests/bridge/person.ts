import type { Outcome } from '../../web/src/wire';
import { until, type WirePage } from '../support';

export async function roundOpens(page: WirePage): Promise<string> {
  return (await until('a round', () => page.tabs.find((tab) => tab.awaitingReview))).path;
}

export async function decide(page: WirePage, path: string, outcome: Outcome, note: string | null = null) {
  await page.act(path, { type: 'verdict', outcome, note, revision: null, draft: null });
  await until('the round to end', () => !page.tabs.some((tab) => tab.path === path && tab.awaitingReview));
}

/** On the first bytes of the file. Returns the thread's id. */
export async function comment(page: WirePage, path: string, text: string, end = 6): Promise<string> {
  const target = { type: 'source', range: { start: 2, end } } as const;
  const answer = await page.act(path, {
    type: 'comment',
    target,
    comment: text,
    tag: 'bug',
    suggestion: null,
    draft: null,
  });
  if (answer.type !== 'thread') throw new Error(`Commenting answered ${answer.type}`);
  return answer.id;
}
