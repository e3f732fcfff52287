import { rmSync } from 'node:fs';
import { expect, test, WirePage } from '../support';
import {
  button,
  card,
  comment,
  field,
  giveVerdict,
  mainAction,
  PLAN,
  rail,
  ready,
  select,
  startComment,
  text,
} from './page';

test('half a comment survives a rewrite, a deletion, another tab and a reload', async ({ sandbox, open }) => {
  const path = sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  await (await WirePage.connect(sandbox)).scope(sandbox.write('other.md', 'Another file.\n'));
  await comment(page, 'Cache plan', 'A card that the draft will have to pass.');
  await select(page, 'three times');
  await startComment(page, 'Half a thought');
  for (let step = 0; step < 7; step++) await page.keyboard.press('ArrowLeft');

  sandbox.write('plan.md', '# Cache plan\n');
  await expect(rail(page)).toContainText('three times');
  await page.keyboard.type('long ');

  rmSync(path);
  await expect(page.getByText('This file was deleted')).toBeVisible();
  sandbox.write('plan.md', PLAN);
  await expect(text(page)).toContainText('three times');
  await page.keyboard.type('hard ');
  await expect(field(page)).toHaveValue('Half a long hard thought');

  await page.getByRole('tab', { name: 'other.md' }).click();
  await expect(text(page)).toContainText('Another file.');
  await expect(field(page)).toHaveCount(0);
  await page.getByRole('tab', { name: 'plan.md' }).click();
  await expect(field(page)).toHaveValue('Half a long hard thought');

  await field(page).press('End');
  await page.keyboard.type('!');
  await page.reload();
  await expect(field(page)).toHaveValue('Half a long hard thought!');
  await field(page).press('Control+Enter');
  await expect(card(page, 'Half a long')).toBeVisible();
  expect((await sandbox.feedback('plan.md')).threads).toMatchObject([{}, { quote: 'three times', anchor: 'intact' }]);
});

test("an input method's keys send nothing, discard nothing and fire no shortcut", async ({
  sandbox,
  open,
  context,
}) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  const browser = await context.newCDPSession(page);
  const compose = (text: string) =>
    browser.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  const press = (key: string, modifiers = 0) =>
    browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, modifiers, windowsVirtualKeyCode: 229 });
  await select(page, 'three times');
  await startComment(page, '');

  await compose('かくにん');
  await press('Escape');
  await compose('');
  await expect(field(page)).toBeFocused();

  await compose('確認');
  await press('Enter');
  await press('Enter', 2);
  await press('k', 2);
  await browser.send('Input.insertText', { text: '確認' });
  await expect(field(page)).toBeFocused();
  await expect(field(page)).toHaveValue('確認');
  expect((await sandbox.feedback('plan.md')).threads).toEqual([]);
});

test('what is sent while the hub is away can be copied, and arrives once', async ({ sandbox, open, context }) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  const other = await ready(open('plan.md'));
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await sandbox.killHub();

  await select(page, 'three times');
  await startComment(page, 'Written in the dark.');
  await page.keyboard.press('Control+Enter');
  await expect(rail(page)).toContainText('Kept in this browser until the hub is back');
  await expect(button(mainAction(page), 'Request changes (1)')).toBeVisible();
  await page.keyboard.press('v');
  await expect(page.getByRole('dialog')).toContainText(/1 open comment\.\s+It is kept in this browser/);
  await page.keyboard.press('Escape');
  await giveVerdict(page, 'Approve', 'Fine otherwise.');
  await expect(mainAction(page)).toContainText('Not saved yet');

  const unsent = other.getByRole('group', { name: 'Unsent' });
  await expect(unsent).toContainText('2 waiting to be sent');
  await button(unsent, 'Copy').click();
  await expect
    .poll(() => other.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/> three times\nWritten in the dark\.[^]*Fine otherwise\./);

  await sandbox.startHub();
  for (const window of [page, other]) {
    await expect(mainAction(window)).toContainText('Saved, not delivered');
    await expect(card(window, 'Written in the dark.')).toHaveCount(1);
    await expect(field(window)).toHaveCount(0);
  }
  expect(await sandbox.feedback('plan.md')).toMatchObject({
    round: { number: 1, status: 'approved', note: 'Fine otherwise.' },
    threads: [{ quote: 'three times' }],
  });
});

test('a comment that the hub refuses stays open, with the reason', async ({ sandbox, open }) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  const tooLong = 'word '.repeat(21_000);
  await select(page, 'three times');
  await startComment(page, tooLong);
  await page.keyboard.press('Control+Enter');

  await expect(page.getByRole('region', { name: 'Status' })).toContainText('too long');
  await expect(rail(page)).toContainText('Not saved');
  await expect(field(page)).toHaveValue(tooLong);
});

test('commenting works without what browsers keep from plain HTTP', async ({ sandbox, open, context }) => {
  await context.addInitScript(() => {
    Reflect.deleteProperty(Crypto.prototype, 'randomUUID');
    Reflect.deleteProperty(Crypto.prototype, 'subtle');
    Reflect.deleteProperty(Navigator.prototype, 'clipboard');
    Reflect.deleteProperty(Navigator.prototype, 'locks');
  });
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  expect(await page.evaluate(() => [typeof crypto.randomUUID, typeof navigator.clipboard])).toEqual([
    'undefined',
    'undefined',
  ]);
  await select(page, 'three times');
  await startComment(page, 'From the tablet.');
  await button(rail(page), 'Comment').click();
  await expect(card(page, 'From the tablet.')).toContainText('Saved');
});
