import { readdirSync } from 'node:fs';
import { expect, expectAccessible, test, WirePage } from '../support';
import {
  button,
  card,
  comment,
  field,
  mainAction,
  PLAN,
  rail,
  ready,
  select,
  since,
  startComment,
  suggest,
  text,
} from './page';

test('a thread is written, answered, edited, resolved, filtered and deleted, in step in two windows', async ({
  sandbox,
  open,
}) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  const other = await ready(open('plan.md'));

  const line = (await text(page).getByText('Retry three').boundingBox())!;
  await page.mouse.move(line.x + 1, line.y + 10);
  await page.mouse.down();
  await page.mouse.move(line.x + line.width - 1, line.y + 10, { steps: 2 });
  await page.mouse.up();
  await button(page.getByRole('group', { name: 'Selection' }), 'Comment').click();
  await expect(field(page)).toBeFocused();
  await page.keyboard.insertText('Too <b>low</b>.');
  await expect(field(other)).toHaveValue('Too <b>low</b>.');
  await page.getByRole('radio', { name: 'Bug' }).check();
  await expectAccessible(page);
  await button(rail(page), 'Comment').click();
  await expect(card(other, 'Too <b>low</b>.')).toContainText('Bug');
  await expect(field(other)).toHaveCount(0);
  await expect(button(mainAction(other), 'Request changes (1)')).toBeVisible();

  await button(card(other, 'Too'), 'Reply').click();
  await field(other, 'Reply').fill('Five would do.');
  await other.keyboard.press('Control+Enter');
  await expect(card(page, 'Too')).toContainText('Five would do.');

  await button(page, 'Comment actions').click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await field(page, 'Edit').fill('Far too low.');
  await page.keyboard.press('Control+Enter');
  await button(card(other, 'Far too low.'), 'Resolve').click();
  await expect(card(page, 'Far too low.')).toHaveCount(0);
  await page.getByLabel('Show comments').selectOption('resolved');
  await button(card(page, 'Far too low.'), 'Reopen').click();

  await button(other, 'Comment actions').click();
  await other.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(card(other, 'Far too low.')).toHaveCount(0);
  await button(other.getByRole('status').filter({ hasText: 'Comment deleted' }), 'Undo').click();
  await expect(card(other, 'Far too low.')).toContainText('Five would do.');
  expect((await sandbox.feedback('plan.md')).threads).toMatchObject([
    { quote: 'Retry three times before giving up.', tag: 'bug' },
  ]);
  await other.getByLabel('Show tag').selectOption('nitpick');
  await expect(card(other, 'Far too low.')).toHaveCount(0);
});

test('blocks, the document and sections are reviewed by keyboard alone', async ({ sandbox, open }) => {
  sandbox.write(
    'plan.md',
    '# Plan\n\n## Steps\n\nDrain the node.\n\n### Notes\n\nFirst.\n\n## Risks\n\n### Notes\n\nSecond.\n',
  );
  const page = await ready(open('plan.md'));
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press('j', 'j', 'A', 'j');
  await startComment(page, 'On the block.');
  await press('Control+Enter', 'C');
  await expect(page.getByRole('article', { name: 'New comment' }).filter({ hasText: 'Whole document' })).toBeVisible();
  await page.keyboard.type('On all of it.');
  await press('Control+Enter');
  await expect(card(page, 'On all of it.')).toBeVisible();
  await press('j', 'j', 'j', 'j', 'X', ']', ']');
  await expect(card(page, 'On the block.')).toBeFocused();
  await press('r');
  await expect(card(page, 'On all of it.')).toBeFocused();
  await press('v');
  await expect(field(page, 'Note')).toBeFocused();
  await expectAccessible(page);
  await press('Control+Enter');
  await expect(mainAction(page)).toContainText('Changes requested');

  await expect(mainAction(page)).toContainText('Saved, not delivered');
  const { threads, sections } = await sandbox.feedback('plan.md');
  expect(threads.map(({ quote, status }) => `${quote}: ${status}`).sort()).toEqual([
    'Drain the node.: resolved',
    'null: open',
  ]);
  expect(sections.map(({ status }) => status)).toEqual(['pending', 'approved', 'approved', 'pending', 'rejected']);

  sandbox.write(
    'plan.md',
    sandbox.read('plan.md').replace('First.', 'Changed.').replace('Second.', 'Second thoughts.'),
  );
  await expect(page.getByRole('img', { name: 'Notes: approved' })).toHaveCount(0);
  await expect(page.getByRole('img', { name: 'Steps: approved' })).toBeVisible();
  await press('s');
  await expect(since(page)).toContainText(
    /Sections that you rejected.*Changed.*Second thoughts\..*Changes that nobody asked for.*First.*Changed/s,
  );
});

test('a comment changes no byte, and a suggestion only its own', async ({ sandbox, open }) => {
  const plan = '+ one\n+ two\n\n|a|b|\n|-|-|\n|slow|x|\n\nKeep **this** short';
  sandbox.write('plan.md', plan);
  const page = await ready(open('plan.md'));
  await comment(page, 'two', 'Why two?');
  await suggest(page, 'slow', 'quick');
  expect(sandbox.read('plan.md')).toBe(plan);

  await button(card(page, 'quick'), 'Apply').click();
  await expect(text(page)).toContainText('quick');
  expect(sandbox.read('plan.md')).toBe(plan.replace('slow', 'quick'));
  expect(readdirSync(sandbox.work)).toEqual(['plan.md']);
  await button(page, 'Undo').click();
  await expect(text(page)).toContainText('slow');
  expect(sandbox.read('plan.md')).toBe(plan);

  await select(page, 'Keep', { to: 'short' });
  await page.keyboard.press('e');
  await expect(field(page, 'Suggested text')).toHaveValue('Keep **this** short');
  await page.getByRole('radio', { name: 'Insert after' }).check();
  await field(page, 'Suggested text').fill(', please');
  await page.keyboard.press('Control+Enter');
  await button(card(page, 'please'), 'Apply').click();
  await expect.poll(() => sandbox.read('plan.md')).toBe(`${plan}, please`);

  sandbox.write('plan.md', plan.replace('slow', 'sluggish'));
  await expect(button(card(page, 'quick'), 'Apply')).toBeDisabled();
});

test('a suggestion keeps the byte order mark and CRLF', async ({ sandbox, open }) => {
  const plan = '\uFEFF---\r\nowner: ops\r\n---\r\n# Steps\r\n\r\nDrain the node.\r\n';
  sandbox.write('plan.md', plan);
  const page = await ready(open('plan.md'));
  await expect(text(page).getByRole('table')).toContainText('ops');
  await expect(text(page).getByRole('heading')).toHaveText('Steps');
  await suggest(page, 'node', 'host');
  expect((await sandbox.feedback('plan.md')).threads).toMatchObject([{ line: 6 }]);

  await button(card(page, 'host'), 'Apply').click();
  await expect(text(page)).toContainText('Drain the host.');
  expect(sandbox.read('plan.md')).toBe(plan.replace('node', 'host'));
});

test('copying a selection is left to the browser', async ({ sandbox, open, context }) => {
  sandbox.write('plan.md', '- first item\n- second item\n');
  const page = await ready(open('plan.md'));
  await context.grantPermissions(['clipboard-read']);
  await select(page, 'first', { to: 'second item' });
  await expect(page.getByRole('group', { name: 'Selection' })).toBeVisible();
  await page.keyboard.press('Control+c');

  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/first item\s+.*second item/);
  await expect(field(page)).toHaveCount(0);
});

test('of many threads only those near the screen are drawn, level with their text or in a drawer', async ({
  sandbox,
  open,
}) => {
  const paragraphs = Array.from(
    { length: 200 },
    (_, n) => `Item ${n} here. ${'Some more words follow it. '.repeat(16)}`,
  );
  const plan = `# Plan\n\n${paragraphs.join('\n\n')}`;
  const path = sandbox.write('plan.md', plan);
  const client = await WirePage.open(sandbox, 'plan.md');
  const commentOn = (quote: string, saying: string) => {
    const range = { start: plan.indexOf(quote), end: plan.indexOf(quote) + quote.length };
    return client.act(path, {
      type: 'comment',
      target: { type: 'source', range },
      comment: saying,
      tag: 'nitpick',
      suggestion: null,
      draft: null,
    });
  };
  for (let n = 0; n < 200; n++) await commentOn(`Item ${n} here`, `Note ${n}.`);
  for (let n = 0; n < 15; n++) await commentOn('Item 0 here', `Crowd ${n}.`);
  const page = await ready(open('plan.md'));

  await rail(page).getByRole('button', { name: 'more comments' }).first().click();
  await expect(card(page, 'Crowd').and(page.locator(':focus'))).toBeInViewport();
  await text(page).getByText('Item 1 here').click();
  const paragraph = text(page).getByText('Item 150 here');
  await paragraph.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const distance = async () =>
    Math.abs((await card(page, 'Note 150.').boundingBox())!.y - (await paragraph.boundingBox())!.y);
  await expect.poll(distance).toBeLessThan(16);
  expect(await card(page, 'Note').count()).toBeLessThan(30);
  sandbox.write(
    'plan.md',
    `${'Inserted above.\n\n'.repeat(50)}${plan.replace('Item 150 here.', 'Item 150 here, edited.')}`,
  );
  await expect(paragraph).toContainText('edited');
  await expect.poll(distance).toBeLessThan(16);

  await page.setViewportSize({ width: 420, height: 800 });
  await expect(rail(page)).toBeHidden();
  await page.getByRole('button', { name: /^Comments.*215/ }).click();
  await expect(card(page, 'Note 150.')).toContainText('Item 150 here');
  expect(await card(page, 'Note').count()).toBeLessThan(40);
  await expectAccessible(page);
});

test('resolving one comment after another keeps the focus on the page, and shows one Undo', async ({
  sandbox,
  open,
}) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  await comment(page, 'three times', 'Too low.');
  await comment(page, 'one hour', 'Why so short?');
  for (const saying of ['Too low.', 'Why so short?']) {
    await button(card(page, saying), 'Resolve').press('Enter');
    await expect(card(page, saying)).toHaveCount(0);
    await expect(text(page)).toBeFocused();
  }
  await expect(button(page, 'Undo')).toHaveCount(1);
});

test('a press on the text closes the drawer of comments, unless one is being written', async ({ sandbox, open }) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  await page.setViewportSize({ width: 900, height: 700 });
  await select(page, 'three times');
  await startComment(page, 'Too low.');
  await text(page)
    .getByText('A short plan')
    .click({ position: { x: 5, y: 5 } });
  await button(rail(page), 'Comment').click();

  await button(page, 'Comments: 1').click();
  await expect(card(page, 'Too low.')).toBeVisible();
  await text(page)
    .getByText('A short plan')
    .click({ position: { x: 5, y: 5 } });
  await expect(rail(page)).toBeHidden();
});
