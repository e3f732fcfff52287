import type { Page } from '@playwright/test';
import { expect } from '../support';

export const text = (page: Page) => page.locator('#document');
export const tab = (page: Page, name: string | RegExp) => page.getByRole('tab', { name });
export const changeBar = (page: Page) => page.getByRole('group', { name: 'Changes' });
export const heading = (page: Page, name: string) => text(page).getByRole('heading', { name, exact: true });

/** Keys work once the shell has loaded, which is after the first paint. */
export async function shellLoaded(page: Page) {
  await expect(page.getByRole('tab', { selected: true })).toBeVisible();
  await expect(text(page)).not.toBeEmpty();
  return page;
}

export function longPlan(title: string, sections = 40) {
  const body = Array.from(
    { length: sections },
    (_, n) => `## Part ${n + 1}\n\nStep ${n + 1} of ${title}. ${'It takes a while. '.repeat(20).trim()}\n`,
  );
  return `# ${title}\n\n${body.join('\n')}`;
}

export async function topOf(page: Page, name: string) {
  return Math.round((await heading(page, name).boundingBox())?.y ?? NaN);
}

export async function goToHeading(page: Page, name: string) {
  await page.getByRole('tree', { name: 'Outline' }).getByRole('treeitem', { name, exact: true }).click();
  await expect(heading(page, name)).toBeInViewport();
}

export const clipboard = async (page: Page) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  return page.evaluate(() => navigator.clipboard.readText());
};
