import type { Page } from '@playwright/test';
import { shellLoaded } from '../shell/page';
import { expect, test } from '../support';
import { fence, frames, plan, readAt, sheet, tallDiagram, times, topOf, watchDrift, words } from './reading';

const laidOut = (page: Page, selector: string) =>
  sheet(page)
    .locator(selector)
    .evaluateAll((all) => all.filter((one) => one.checkVisibility({ contentVisibilityAuto: true })).length);

test("a megabyte is laid out only near the screen, yet find and the reader's place reach all of it", async ({
  sandbox,
  open,
}) => {
  sandbox.write('plan.md', plan(3000));
  const page = await open('plan.md');
  await shellLoaded(page);
  await expect(sheet(page).locator('h2')).toHaveCount(3000);
  expect(await laidOut(page, 'p')).toBeLessThan(100);

  await page.keyboard.press('End');
  await expect(sheet(page).locator('p').last()).toBeInViewport();
  await page.keyboard.press('Home');
  await expect(sheet(page).locator('h1')).toBeInViewport();

  expect(await page.evaluate("find('Paragraph 2345 begins')")).toBe(true);
  const paragraph = sheet(page).locator('p', { hasText: 'Paragraph 2345 begins' });
  await readAt(paragraph);
  const drift = await watchDrift(paragraph);
  sandbox.write('plan.md', `${times(300, (n) => `New line ${n}.`, '\n\n')}\n\n${plan(3000, { 2344: 'Close by.' })}`);
  await expect(sheet(page)).toContainText('Close by.');
  expect(await drift()).toBeLessThan(1);

  await readAt(paragraph);
  const top = await topOf(paragraph);
  await page.reload();
  await expect(sheet(page).locator('h2')).toHaveCount(3000);
  await frames(page);
  expect(Math.abs((await topOf(paragraph)) - top)).toBeLessThan(1);
});

test('the pieces of a long table line up, touch, and scroll sideways together', async ({ sandbox, open }) => {
  const row = (cell: (n: number) => string) => `| ${times(12, cell, ' | ')} |`;
  const rows = times(300, (r) => row((n) => (n === 1 ? `row${r}` : 'wide'.repeat(1 + ((r * n) % 4)))));
  sandbox.write('plan.md', `${row((n) => `Heading${n}`)}\n${row(() => '---')}\n${rows}\n`);
  const page = await open('plan.md');
  await sheet(page)
    .getByRole('group', { name: 'Table' })
    .first()
    .evaluate((box) => box.scrollTo(120, 0));
  await frames(page);
  const edges = (name: string) =>
    sheet(page)
      .locator('tr', { hasText: name })
      .first()
      .locator('> *')
      .evaluateAll((cells) => cells.map((cell) => Math.round(cell.getBoundingClientRect().left)));
  const head = await edges('Heading1');

  await readAt(words(page, 'row200'));
  expect(await sheet(page).locator('table').count()).toBeGreaterThan(10);
  for (const name of ['row200', 'row215']) expect(await edges(name)).toEqual(head);
  const height = (await words(page, 'row200').boundingBox())?.height ?? NaN;
  expect((await topOf(words(page, 'row215'))) - (await topOf(words(page, 'row200')))).toBeCloseTo(15 * height, 0);
});

test('an enormous line is laid out in runs that keep its text', async ({ sandbox, open }) => {
  const line = times(40_000, (n) => `word${n}`, ' ');
  sandbox.write('plan.md', `${line}\n\n${fence('json', '[1,2]'.repeat(40_000))}\n`);
  const page = await open('plan.md');
  await expect(sheet(page).locator('pre')).toBeAttached();
  expect((await sheet(page).locator('p').textContent()) === line).toBe(true);
  expect(await laidOut(page, '.text-run')).toBeGreaterThan(10);
});

test('only the diagrams near the screen are drawn, until the document is printed', async ({ sandbox, open }) => {
  sandbox.write(
    'plan.md',
    times(30, (n) => tallDiagram(4).replace('Stage 1', `Figure ${n}`), '\n\n'),
  );
  const page = await open('plan.md');
  await shellLoaded(page);
  const pictures = sheet(page).locator('.picture svg');
  await expect(pictures.first()).toBeVisible();
  expect(await pictures.count()).toBeLessThan(15);

  await page.keyboard.press('Control+p');
  await expect(pictures).toHaveCount(30);
  await page.emulateMedia({ media: 'print' });
  expect(await laidOut(page, '.picture')).toBe(30);
});
