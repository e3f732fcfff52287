import { readFileSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, expectAccessible, test, type Sandbox } from '../support';
import { heading, shellLoaded, text } from './page';

const saved = (sandbox: Sandbox) => JSON.parse(readFileSync(join(sandbox.state, 'settings.json'), 'utf8'));

async function freePort() {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

test('in a narrow window the wizard keeps clear of notices', async ({ sandbox, agent, page }) => {
  await page.setViewportSize({ width: 900, height: 700 });
  await page.goto(await agent.scope(sandbox.write('plan.md', '# Plan\n')));
  await shellLoaded(page);
  sandbox.write('plan.md', '# Better plan\n');
  await expect(heading(page, 'Better plan')).toBeVisible();
  rmSync(sandbox.path('plan.md'));
  const notice = await page.getByText('This file was deleted').boundingBox();
  const wizard = await page.getByRole('region', { name: 'Welcome' }).boundingBox();
  expect(wizard!.y + wizard!.height).toBeLessThan(notice!.y);
});

test('the first open shows a wizard beside the document, once', async ({ sandbox, agent, page }) => {
  await page.goto(await agent.scope(sandbox.write('plan.md', '# Plan\n')));
  const wizard = page.getByRole('region', { name: 'Welcome' });
  await expect(wizard).toBeVisible();
  await expect(heading(page, 'Plan')).toBeInViewport();
  const [sheet, card] = [await page.locator('.sheet').boundingBox(), await wizard.boundingBox()];
  expect(card!.x).toBeGreaterThanOrEqual(sheet!.x + sheet!.width);

  await wizard.getByRole('button', { name: 'Next' }).click();
  await wizard.getByLabel('Theme').selectOption('dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await wizard.getByLabel('Your name').pressSequentially('who? hm');
  await expectAccessible(page);
  await wizard.getByRole('button', { name: 'Next' }).click();
  await wizard.getByRole('button', { name: 'Done' }).click();
  await expect(wizard).toBeHidden();
  expect(saved(sandbox)).toMatchObject({ theme: 'dark', authorName: 'who? hm', firstRunCompleted: true });
});

test('settings cover every key, ask before a bind beyond loopback, and offer the restart', async ({
  sandbox,
  open,
}) => {
  sandbox.write('plan.md', '# Plan\n');
  const page = await shellLoaded(await open('plan.md'));
  await page.keyboard.press(',');
  const dialog = page.getByRole('dialog', { name: 'Settings' });
  const save = () => dialog.getByRole('button', { name: 'Save' }).click();

  await dialog.getByLabel(/^Host/).fill('0.0.0.0');
  await save();
  const question = page.getByRole('dialog', { name: 'Open the hub to your network?' });
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect(saved(sandbox).bindHost).not.toBe('0.0.0.0');
  await dialog.getByLabel(/^Host/).fill('127.0.0.1');

  await dialog.getByLabel('Allowed folders').fill('relative/path');
  await save();
  await expect(dialog.getByRole('status')).toContainText('allowedRoots');
  await expectAccessible(page);

  const port = await freePort();
  await dialog.getByLabel('Allowed folders').fill(`${sandbox.work}\n`);
  await dialog.getByLabel('Theme').selectOption('dark');
  for (const name of [
    'Keep my place',
    'Show change marks',
    'Load remote images',
    'Open the browser',
    'Show the welcome',
  ]) {
    await dialog.getByLabel(name).click();
  }
  await dialog.getByLabel('Versions to keep').fill('7');
  await dialog.getByLabel('Your name').fill('Reader');
  await dialog.getByLabel(/^Port/).fill(String(port));
  await save();
  await page.getByRole('button', { name: 'Restart', exact: true }).click();

  await page.waitForURL((url) => url.port === String(port));
  await expect(text(page)).toHaveText('Plan');
  expect(saved(sandbox)).toEqual({
    theme: 'dark',
    bindHost: '127.0.0.1',
    preferredPort: port,
    allowedRoots: [sandbox.work],
    openBrowserOnFirstFileEvent: false,
    preserveScroll: false,
    showChangesByDefault: false,
    historyLimit: 7,
    loadRemoteImages: true,
    firstRunCompleted: false,
    authorName: 'Reader',
  });
});
