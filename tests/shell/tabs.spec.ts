import { appendFileSync, rmSync } from 'node:fs';
import { distinguishingFolders } from '../../web/src/shell/paths';
import { Agent, expect, expectAccessible, test } from '../support';
import { changeBar, goToHeading, heading, longPlan, shellLoaded, tab, text, topOf } from './page';

test('two agents stream two files into one window, across a restart of the hub', async ({ sandbox, agent, page }) => {
  await page.goto(await agent.scope(sandbox.path('api.md')));
  await expect(page.getByRole('heading', { name: 'Waiting for api.md' })).toBeVisible();
  await (await Agent.start(sandbox)).scope(sandbox.path('new/store.md'));

  const api = sandbox.write('api.md', '# API\n');
  const store = sandbox.write('new/store.md', '# Store\n');
  const stream = async (from: number) => {
    for (let line = from; line < from + 5; line++) {
      appendFileSync(api, `\nRoute ${line}.\n`);
      appendFileSync(store, `\nTable ${line}.\n`);
      await expect(text(page)).toContainText(`Route ${line}.`);
    }
  };
  await stream(0);
  await sandbox.killHub();
  await stream(5);

  await expect(tab(page, 'api.md')).toHaveAttribute('aria-selected', 'true');
  await tab(page, 'store.md').click();
  await expect(text(page).locator('p')).toHaveText(Array.from({ length: 10 }, (_, line) => `Table ${line}.`));
});

test('twins are told apart by as little of their paths as will do', () => {
  const folders = (...paths: string[]) => paths.map((path) => distinguishingFolders(paths).get(path));
  expect(folders('/w/api/plan.md', '/w/web/plan.md', '/w/notes.md')).toEqual(['api', 'web', '']);
  expect(folders('/w/api/docs/plan.md', '/w/web/docs/plan.md')).toEqual(['api/…', 'web/…']);
  expect(folders('/a/x/p.md', '/b/x/p.md', '/b/y/p.md')).toEqual(['a/x', 'b/x', 'y']);
  expect(folders('C:\\w\\p.md', 'D:\\w\\p.md')).toEqual(['C:/…', 'D:/…']);
  expect(folders('/p.md', '/w/p.md')).toEqual(['/', 'w']);
});

test('a write marks its tab unread, a review draws attention, and a closed tab reopens', async ({
  sandbox,
  open,
  agent,
}) => {
  sandbox.write('api/plan.md', '# API plan\n');
  sandbox.write('web/plan.md', '# Web plan\n');
  const page = await shellLoaded(await open('api/plan.md'));
  await agent.scope(sandbox.path('web/plan.md'));
  await tab(page, 'plan.md web').click();
  await expect(text(page)).toHaveText('Web plan');
  await page.keyboard.press('ArrowLeft');
  await expect(text(page)).toHaveText('API plan');

  sandbox.write('web/plan.md', '# Web plan\n\nMore.\n');
  await expect(tab(page, 'plan.md web unread')).toHaveAttribute('aria-selected', 'false');
  await expect(page).toHaveTitle('(1) plan.md – MarkdownMCP');

  await agent.call('review_markdown', { path: sandbox.path('web/plan.md'), wait_seconds: 1 });
  await expect(tab(page, 'plan.md web Review')).toHaveAttribute('aria-selected', 'true');
  await expectAccessible(page);

  await tab(page, 'plan.md api').click();
  await page.keyboard.press('w');
  await expect(page.getByRole('tab')).toHaveCount(1);
  await expect(text(page)).toContainText('Web plan');
  await page.keyboard.press('W');
  await expect(text(page)).toHaveText('API plan');
});

test('each tab keeps its place across switches, reloads and restarts', async ({ sandbox, open, agent }) => {
  sandbox.write('a.md', longPlan('Alpha'));
  const page = await shellLoaded(await open('a.md'));
  await agent.scope(sandbox.write('b.md', longPlan('Beta')));
  await goToHeading(page, 'Part 30');
  await page.evaluate(() => scrollBy(0, -133));
  const top = await topOf(page, 'Part 30');
  const expectSamePlace = () =>
    expect.poll(async () => Math.abs((await topOf(page, 'Part 30')) - top)).toBeLessThanOrEqual(1);

  await tab(page, 'b.md').click();
  await expect(heading(page, 'Beta')).toBeInViewport();
  await goToHeading(page, 'Part 12');
  await tab(page, 'a.md').click();
  await expect(text(page)).toContainText('Alpha');
  await expectSamePlace();

  await page.reload();
  await expectSamePlace();

  await sandbox.killHub();
  sandbox.write('a.md', `Preface.\n\n${longPlan('Alpha')}`);
  await expect(text(page)).toContainText('Preface.');
  await expectSamePlace();
  await tab(page, 'b.md').click();
  await expect(heading(page, 'Part 12')).toBeInViewport();
});

test('marks stay until they are marked as read, or seen and left', async ({ sandbox, open, agent }) => {
  const plan = longPlan('Alpha');
  sandbox.write('a.md', plan);
  const page = await shellLoaded(await open('a.md'));
  await agent.scope(sandbox.write('b.md', '# Beta\n'));
  const leaveAndReturn = async () => {
    await tab(page, 'b.md').click();
    await expect(text(page)).toHaveText('Beta');
    await tab(page, 'a.md').click();
    await expect(text(page)).toContainText('Alpha');
  };

  sandbox.write('a.md', plan.replace('Step 1 ', 'Stage 1 ').replace('Step 35 ', 'Stage 35 '));
  await expect(changeBar(page)).toContainText('2 changes');
  await leaveAndReturn();
  await page.reload();
  await expect(changeBar(page)).toContainText('2 changes');

  await page.keyboard.press('n');
  await page.keyboard.press('n');
  await expect(heading(page, 'Part 35')).toBeInViewport();
  await leaveAndReturn();
  await expect(tab(page, 'unread')).toHaveCount(0);
  await expect(changeBar(page)).toBeHidden();

  sandbox.write('a.md', plan);
  await changeBar(page).getByRole('button', { name: 'Mark as read' }).click();
  await expect(changeBar(page)).toBeHidden();
  await expect(page).toHaveTitle('a.md – MarkdownMCP');
});

test('the text stays readable while the file is deleted or the hub is away', async ({ sandbox, open }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const page = await shellLoaded(await open('plan.md'));
  const status = page.getByRole('region', { name: 'Status' });

  rmSync(path);
  await expect(status).toContainText('This file was deleted');
  await sandbox.killHub();
  await expect(status).toContainText('Not connected');
  await expect(text(page)).toHaveText('Plan');
  await expectAccessible(page);

  sandbox.write('plan.md', '# Plan B\n');
  await sandbox.startHub();
  await expect(text(page)).toHaveText('Plan B');
  await expect(status).not.toContainText('Not connected');

  await page.keyboard.press('w');
  await expect(page.getByRole('heading', { name: 'Nothing to read yet' })).toBeVisible();
});

test('a page without access says how to get it, and a fresh link lets it in', async ({ sandbox, agent, page }) => {
  const link = await agent.scope(sandbox.write('plan.md', '# Secret plan\n'));
  await page.goto(new URL(link).origin);
  await expect(page.getByRole('heading', { name: 'This page needs a fresh link' })).toBeVisible();
  await expectAccessible(page);

  await page.goto(link);
  await expect(text(page)).toHaveText('Secret plan');
  await expect(page).not.toHaveURL(/code=/);
});

test('the selected tab stays in view when the window narrows', async ({ sandbox, open, agent }) => {
  for (const name of ['first', 'second', 'third']) await agent.scope(sandbox.write(`the-${name}-plan.md`, '# Plan\n'));
  sandbox.write('last.md', '# Last\n');
  const page = await shellLoaded(await open('last.md'));
  await page.setViewportSize({ width: 390, height: 700 });
  await expect(tab(page, 'last.md')).toBeInViewport({ ratio: 0.99 });
});
