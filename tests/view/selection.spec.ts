import { shellLoaded } from '../shell/page';
import { expect, test } from '../support';
import { fence, highlighted, select, sheet } from './reading';

const TEXT = [
  'Call **`sync`** &amp; [wait](x.md) 🚀 twice',
  '| left | right |\n|---|---|\n| north | south |',
  '## Rollout steps\n\n- drain nodes\n- swap disks',
  'Cost $n^2$ grows quickly.',
  fence('js', 'const limit = compute(10);'),
].join('\n\n');

const SELECTIONS = [
  { from: 'all', to: 'twice', source: 'all **`sync`** &amp; [wait](x.md) 🚀 twice', shown: 'all sync & wait 🚀 twice' },
  { from: 'orth', to: 'sou', source: 'orth | sou', shown: 'orth sou' },
  { from: 'steps', to: 'drain', source: 'steps\n\n- drain', shown: 'steps drain' },
  { from: 'grows', to: 'grows', source: 'grows', shown: 'grows' },
  { from: 'mit', to: 'comp', source: 'mit = comp', shown: 'mit = comp' },
];

test('a selection maps to its exact source, and the same characters are highlighted after a reload', async ({
  sandbox,
  open,
}) => {
  sandbox.write('plan.md', TEXT);
  const page = await open('plan.md');
  await shellLoaded(page);
  await expect(sheet(page).locator('.katex')).toBeVisible();
  await expect(sheet(page).locator('.hljs-keyword')).toBeVisible();

  for (const [index, { from, to }] of SELECTIONS.entries()) {
    await select(page, from, to);
    await page.keyboard.press('c');
    await page.locator('textarea:focus').fill(`About ${from}`);
    await page.keyboard.press('Control+Enter');
    await expect.poll(async () => (await sandbox.feedback('plan.md')).threads.length).toBe(index + 1);
  }

  const { threads } = await sandbox.feedback('plan.md');
  const sources = threads.map(({ range }) => Buffer.from(TEXT).subarray(range?.start, range?.end).toString());
  expect(sources).toEqual(SELECTIONS.map(({ source }) => source));

  await page.reload();
  await expect(sheet(page).locator('.katex')).toBeVisible();
  await expect(sheet(page).locator('.hljs-keyword')).toBeVisible();
  const letters = (texts: string[]) => texts.join('').replace(/\s/g, '');
  await expect
    .poll(async () => letters(await highlighted(page, 'thread')))
    .toBe(letters(SELECTIONS.map(({ shown }) => shown)));
});
