import { expect, expectAccessible, test } from '../support';
import { clipboard, goToHeading, heading, longPlan, shellLoaded, tab, text } from './page';

test('a link opens its file in a tab at the heading, and Back returns to the link', async ({ sandbox, open }) => {
  sandbox.write('my plans/計画.md', `${longPlan('計画', 12)}\nSee [notes](調査.md#結果) or [this](missing.txt).\n`);
  sandbox.write('my plans/調査.md', `${longPlan('調査', 12)}\n## 結果\n\nDone.\n`);
  const page = await shellLoaded(await open('my plans/計画.md'));

  await page.getByRole('link', { name: 'this' }).click();
  await expect(page.getByRole('alert')).toContainText('missing.txt');

  await page.getByRole('link', { name: 'notes' }).click();
  await expect(tab(page, '調査.md')).toHaveAttribute('aria-selected', 'true');
  await expect(heading(page, '結果')).toBeInViewport();

  await page.goBack();
  await expect(page.getByRole('link', { name: 'notes' })).toBeInViewport();
  await page.goForward();
  await expect(heading(page, '結果')).toBeInViewport();
});

test('the palette finds files, headings, text and commands by keyboard', async ({ sandbox, open, agent }) => {
  sandbox.write('a.md', '# Alpha\n');
  const page = await shellLoaded(await open('a.md'));
  await agent.scope(sandbox.write('budget.md', `${longPlan('Money')}\nThe zeppelin costs extra.\n`));
  const search = async (query: string) => {
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('combobox', { name: 'Search' })).toBeFocused();
    await page.keyboard.type(query);
  };

  await search('zeppelin');
  await expect(page.getByRole('option')).toHaveText([/zeppelin.*budget\.md/]);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(text(page).getByText('The zeppelin')).toBeInViewport();
  await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe('zeppelin');

  await search('Part 17\n');
  await expect(heading(page, 'Part 17')).toBeInViewport();
  await search('a.md\n');
  await expect(text(page)).toHaveText('Alpha');
  await search('shortcuts\n');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Next change');
  await expectAccessible(page);
});

test('the outline marks a chosen heading that is too near the end to reach the top', async ({ sandbox, open }) => {
  sandbox.write('plan.md', longPlan('Alpha', 12));
  const page = await shellLoaded(await open('plan.md'));
  await goToHeading(page, 'Part 12');
  await expect(page.getByRole('tree', { name: 'Outline' }).getByRole('treeitem', { selected: true })).toHaveText(
    'Part 12',
  );
});

test('the outline follows the reader, and draws few of 20,000 headings', async ({ sandbox, open }) => {
  sandbox.write('big.md', Array.from({ length: 20_000 }, (_, n) => `## Item ${n + 1}\n`).join('\n'));
  const page = await shellLoaded(await open('big.md'));
  const rows = page.locator('[role=treeitem]');
  await expect(rows.first()).toHaveText('Item 1');
  expect(await rows.count()).toBeLessThan(100);

  await page.keyboard.press('o');
  await expect(page.locator('[role=tree]')).toBeFocused();
  await page.keyboard.press('End');
  for (let step = 0; step < 2; step++) await page.keyboard.press('PageUp');
  const wanted = await page.locator('[role=treeitem].cursor').innerText();
  expect(wanted).toMatch(/^Item 199\d\d$/);
  await page.keyboard.press('Enter');
  await expect(page.locator('[role=treeitem][aria-selected=true]')).toHaveText(wanted);
});

test("a folder's tree loads lazily, picks up new files and copes with 5,000", async ({ sandbox, page }) => {
  sandbox.writeSettings({ firstRunCompleted: true });
  sandbox.write('.gitignore', 'ignored.md\n');
  for (const name of ['ignored.md', 'readme.md']) sandbox.write(name, `# ${name}\n`);
  for (let n = 1000; n < 6000; n++) sandbox.write(`notes/${n}.md`, `# Note ${n}\n`);
  const command = sandbox.spawn([sandbox.work, '--no-open']);
  await command.printed(/http:\S+/);
  await page.goto(/http:\S+/.exec(command.stdout + command.stderr)![0]);

  const rows = page.getByRole('tree', { name: 'Files' }).getByRole('treeitem');
  await expect(rows).toHaveText(['work', 'notes', 'readme.md']);
  sandbox.write('todo.md', '# To do\n');
  await expect(rows).toHaveText(['work', 'notes', 'readme.md', 'todo.md']);
  await expectAccessible(page);

  await rows.getByText('notes').click();
  await expect(rows.nth(2)).toHaveText('1000.md');
  expect(await rows.count()).toBeLessThan(100);
  for (const key of ['End', 'ArrowUp', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await expect(text(page)).toHaveText('Note 5999');
});

test("the source view opens at the reader's section, follows the file and copies it", async ({ sandbox, open }) => {
  const plan = longPlan('Alpha', 80);
  sandbox.write('plan.md', plan);
  const page = await shellLoaded(await open('plan.md'));
  await goToHeading(page, 'Part 20');
  await expect(page.getByRole('treeitem', { selected: true })).toHaveText('Part 20');

  await page.keyboard.press('u');
  const source = page.getByRole('dialog', { name: 'Source of plan.md' });
  await expect(source.getByText('## Part 20')).toBeInViewport();
  sandbox.write('plan.md', `${plan}\n**<b>End</b>**\n`);
  await expect(source).toContainText('**<b>End</b>**');
  await source.getByRole('button', { name: 'Copy all' }).click();
  await expect(source.getByRole('status')).toHaveText('Copied');
  expect(await clipboard(page)).toBe(sandbox.read('plan.md'));
  await expectAccessible(page);
});

test('a narrow window has drawers, and paper has only the document', async ({ sandbox, open, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: 'dark' });
  sandbox.write('plan.md', longPlan('Alpha', 12));
  await shellLoaded(await open('plan.md'));
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);

  await page.getByRole('button', { name: 'Outline' }).click();
  await expectAccessible(page);
  await goToHeading(page, 'Part 9');
  await expect(page.getByRole('tree')).toBeHidden();

  await page.getByRole('button', { name: /^Comments/ }).click();
  await expect(page.locator('#rail')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.locator('#rail')).toBeHidden();

  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('tablist')).toBeHidden();
  await expect(heading(page, 'Part 9')).toHaveCSS('color', 'rgb(34, 33, 31)');
});
