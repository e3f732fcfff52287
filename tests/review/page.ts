import type { Page } from '@playwright/test';
import { expect } from '../support';

export const text = (page: Page) => page.locator('#document');
export const rail = (page: Page) => page.getByRole('complementary', { name: 'Comments' });
export const card = (page: Page, saying: string) => rail(page).locator('[data-thread]', { hasText: saying });
export const field = (page: Page, name = 'Comment') => page.getByRole('textbox', { name, exact: true });
export const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true });
export const mainAction = (page: Page) => page.locator('#main-action');
export const since = (page: Page) => page.getByRole('region', { name: 'Since your review' });

/** The review's controls load after the first paint. */
export async function ready(opening: Page | Promise<Page>) {
  const page = await opening;
  await expect(button(page, 'Review actions')).toBeVisible();
  return page;
}

/** Selects from the start of the `nth` match of `from` to the end of the next match of `to`. */
export async function select(page: Page, from: string, { to = from, nth = 0 } = {}) {
  await expect(text(page)).toContainText(to);
  await text(page).evaluate(
    (root, { from, to, nth }) => {
      const nodes: Text[] = [];
      for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode();)
        nodes.push(walker.currentNode as Text);
      const all = nodes.map(({ data }) => data).join('');
      let start = -1;
      for (let seen = 0; seen <= nth; seen++) start = all.indexOf(from, start + 1);
      const locate = (offset: number, slack: number): [Text, number] => {
        for (const node of nodes) {
          if (offset < node.length + slack) return [node, offset];
          offset -= node.length;
        }
        throw new Error('The text is not on the page');
      };
      (document.activeElement as HTMLElement).blur();
      getSelection()!.setBaseAndExtent(...locate(start, 0), ...locate(all.indexOf(to, start) + to.length, 1));
    },
    { from, to, nth },
  );
}

export async function startComment(page: Page, saying: string) {
  await page.keyboard.press('c');
  await expect(field(page).and(page.locator(':focus'))).toBeVisible();
  await page.keyboard.insertText(saying);
}

export async function comment(page: Page, on: string, saying: string, where?: Parameters<typeof select>[2]) {
  await select(page, on, where);
  await startComment(page, saying);
  await page.keyboard.press('Control+Enter');
  await expect(card(page, saying)).toBeVisible();
}

export async function suggest(page: Page, on: string, replacement: string) {
  await select(page, on);
  await page.getByRole('group', { name: 'Selection' }).getByRole('button', { name: 'Suggest edit' }).click();
  await field(page, 'Suggested text').fill(replacement);
  await page.keyboard.press('Control+Enter');
  await expect(card(page, replacement)).toBeVisible();
}

export async function giveVerdict(page: Page, outcome: 'Approve' | 'Request changes', note?: string) {
  await mainAction(page).getByRole('button', { name: outcome }).click();
  if (note) await field(page, 'Note').fill(note);
  await button(page.getByRole('dialog'), outcome).click();
}

/** The characters that the comments' highlights cover, without white space. */
export function highlighted(page: Page) {
  return page.evaluate(() =>
    [...(CSS.highlights.get('thread') ?? [])]
      .map(({ startContainer, startOffset, endContainer, endOffset }) => {
        const range = new Range();
        range.setStart(startContainer, startOffset);
        range.setEnd(endContainer, endOffset);
        return range.toString().replace(/\s/g, '');
      })
      .join(''),
  );
}

export const PLAN = `# Cache plan

A short plan for the cache.

## Retries

Retry three times before giving up.

## Schedule

maybe cron? unsure

## Storage

Entries live in Redis for one hour.

## Rollout

Ship to staging first.

## Metrics

Count hits and misses.
`;
