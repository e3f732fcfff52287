import { readFileSync } from 'node:fs';
import { expect, expectAccessible, test } from '../support';
import { changeBar, clipboard, shellLoaded, text } from './page';

test('any version can be viewed, compared, copied and, after asking, restored', async ({ sandbox, open }) => {
  const texts = [
    'Retry twice.\n\nLog errors.\n',
    'Retry thrice.\n\nLog errors.\n',
    'Retry thrice.\n\nLog everything.\n',
  ];
  sandbox.write('plan.md', texts[0]);
  const page = await shellLoaded(await open('plan.md'));
  await page.keyboard.press('h');
  const versions = page.getByRole('tree', { name: 'History' }).getByRole('treeitem');
  await expect(versions).toHaveCount(1);
  for (const count of [2, 3]) {
    sandbox.write('plan.md', texts[count - 1]);
    await page.getByRole('button', { name: 'Mark as read' }).click();
    await expect(changeBar(page)).toBeHidden();
    await expect(versions).toHaveCount(count);
  }

  const bar = page.getByRole('group', { name: 'Version' });
  await versions.first().click();
  await expect(changeBar(page)).toContainText('1 change');
  await bar.getByLabel('compared with').selectOption({ index: 2 });
  await expect(changeBar(page)).toContainText('2 changes');

  await versions.last().click();
  await expect(text(page)).toContainText('Retry twice.');
  await expect(bar.locator('option:checked')).toHaveText('nothing');
  await bar.getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => clipboard(page)).toBe(texts[0]);
  await expectAccessible(page);

  await bar.getByRole('button', { name: 'Restore…' }).click();
  await page.getByRole('button', { name: 'Cancel' }).click();
  expect(sandbox.read('plan.md')).toBe(texts[2]);
  await bar.getByRole('button', { name: 'Restore…' }).click();
  await page.getByRole('button', { name: 'Restore', exact: true }).click();
  await expect(bar).toBeHidden();
  expect(sandbox.read('plan.md')).toBe(texts[0]);

  await page.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => sandbox.read('plan.md')).toBe(texts[2]);
});

test('every format downloads, and feedback copies as a prompt without the clipboard API', async ({
  sandbox,
  open,
  agent,
}) => {
  const path = sandbox.write('plan.md', '# Plan\n\nRetry {~~twice~>thrice~~} a day.\n');
  await agent.call('write_comment', { path, search_string: 'a day', comment_text: 'Too rare?', in_file: false });
  const page = await shellLoaded(await open('plan.md'));

  await page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { value: undefined, configurable: true }));
  await page.getByRole('button', { name: 'Menu', exact: true }).click();
  await expectAccessible(page);
  await page.getByRole('menuitem', { name: 'Copy feedback as a prompt' }).click();
  await expect(page.getByText('Copied the feedback')).toBeVisible();
  await page.evaluate(() => Reflect.deleteProperty(navigator, 'clipboard'));
  expect(await clipboard(page)).toContain('Too rare?');

  await page.keyboard.press('E');
  const buttons = page.getByRole('button', { name: /^Download/ });
  await expect(buttons).toHaveCount(10);
  await expectAccessible(page);
  const files: Record<string, string> = {};
  for (const button of await buttons.all()) {
    const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
    files[download.suggestedFilename()] = readFileSync(await download.path(), 'utf8');
  }
  expect(Object.keys(files)).toHaveLength(10);
  expect(files['plan.final.md']).toBe('# Plan\n\nRetry thrice a day.\n');
  expect(files['plan.original.md']).toBe('# Plan\n\nRetry twice a day.\n');
  expect(files['plan.annotations.sarif']).toContain('Too rare?');
});
