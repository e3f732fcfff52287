import { shellLoaded } from '../shell/page';
import { expect, test } from '../support';
import { fence, highlighted, plan, sheet, words } from './reading';

test('marks cover just the changed words, also beside formulas, in coloured code and in Chinese', async ({
  sandbox,
  open,
}) => {
  const before = [
    'Growth $n^2$ is slow today.',
    '- keep\n- retry twice',
    '| a | b |\n|---|---|\n| cache | cold |',
    fence('js', 'const limit = 10;'),
    '迁移需要停机。',
    'Drop the needless word.',
    'See [the notes](a.md) and wrap this\nline again.',
  ].join('\n\n');
  sandbox.write('plan.md', before);
  const page = await open('plan.md');
  await shellLoaded(page);
  const edits = {
    slow: 'fast',
    twice: 'once',
    cold: 'warm',
    '10': '25',
    停机: '审批',
    'needless ': '',
    'a.md': 'b.md',
    'this\nline ': 'this line\n',
  };
  sandbox.write(
    'plan.md',
    Object.entries(edits).reduce((text, [old, fresh]) => text.replace(old, fresh), before),
  );

  await expect(sheet(page).locator('.hljs-number')).toHaveText('25');
  await expect(sheet(page).locator('.katex')).toBeVisible();
  await expect.poll(() => highlighted(page, 'change-new')).toEqual(['fast', 'once', 'warm', '25', '审批']);
  expect(await highlighted(page, 'change-restyled')).toEqual(['the notes']);

  const deletion = sheet(page).getByRole('img', { name: /Deleted: needless/ });
  const shownText = () => deletion.evaluate((marker) => getComputedStyle(marker, '::before').content);
  expect(await shownText()).toBe('""');
  const caret = await deletion.evaluate((marker) => marker.getBoundingClientRect().toJSON());
  await page.mouse.click(caret.x, caret.y + caret.height / 2);
  await expect.poll(shownText).toBe('"needless"');
  await expect(words(page, 'Drop the')).toHaveText('Drop the word.');
});

test('a new passage is tinted without underlines, and deleted words keep the plain type', async ({ sandbox, open }) => {
  sandbox.write('plan.md', '- Never **`sync`** at night.\n');
  const page = await shellLoaded(await open('plan.md'));
  sandbox.write('plan.md', '- **`sync`** at night.\n\n## Risks\n\nThe disk fills up.\n');
  await expect
    .poll(async () => (await highlighted(page, 'change-passage')).join(' '))
    .toMatch(/Risks\s+The disk fills up/);
  expect(await highlighted(page, 'change-new')).toEqual([]);
  await expect(sheet(page).getByRole('img', { name: /Deleted: Never/ })).toHaveCSS('font-weight', '400');

  sandbox.write('plan.md', '- Never **`sync`** at night.\n- Back up first\n\n## Risks\n\nThe disk fills up.\n');
  await expect.poll(async () => (await highlighted(page, 'change-new')).join().trim()).toBe('Back up first');
});

test('n, N and the ticks lead to each change, even in a closed details', async ({ sandbox, open }) => {
  const details = (word: string) => `<details><summary>More</summary>\n\nThe hidden ${word} step.\n\n</details>`;
  const moved = 'This paragraph travels a long way down the plan, unchanged.';
  sandbox.write('plan.md', plan(60, { 10: moved, 30: details('old') }));
  const page = await open('plan.md');
  await shellLoaded(page);
  sandbox.write('plan.md', plan(60, { 20: 'A new thought.', 30: details('new'), 50: moved }));
  await expect(page.locator('.tick.change')).toHaveCount(3);

  for (const [key, text] of [
    ['n', 'A new thought.'],
    ['n', 'The hidden new'],
    ['n', moved],
    ['N', 'The hidden new'],
  ]) {
    await page.keyboard.press(key);
    await expect(words(page, text)).toBeInViewport();
  }
  await expect(sheet(page).getByRole('img', { name: 'Replaced: old' })).toBeVisible();

  await page.locator('.tick.change').last().click();
  await expect(words(page, moved)).toBeInViewport();
  expect(await highlighted(page, 'change-moved')).toEqual([expect.stringContaining(moved)]);
});

test('j and k move the focus from block to block', async ({ sandbox, open }) => {
  sandbox.write('plan.md', plan(30));
  const page = await open('plan.md');
  await shellLoaded(page);
  for (const key of `${'j'.repeat(22)}k`) await page.keyboard.press(key);
  await expect(page.locator(':focus')).toContainText('Paragraph 10 begins');
  await expect(page.locator(':focus')).toBeInViewport({ ratio: 1 });
});
