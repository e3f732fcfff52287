// The fixtures. Every other file here but `setup.ts` works without the test runner.

import { join } from 'node:path';
import { expect, test as base, type Page } from '@playwright/test';
import axe from 'axe-core';
import { Agent } from './agent';
import { overridePageBuild } from './chromium';
import { hasSharedData, SHARED_DATA } from './repository';
import { Sandbox } from './sandbox';
import { until } from './until';
import { WirePage } from './wire-page';

export { expect };
export { Agent, urlIn } from './agent';
export { isAlive, killProcess, Running } from './process';
export { executable, REPOSITORY } from './repository';
export { Sandbox } from './sandbox';
export { until } from './until';
export { Refusal, WirePage } from './wire-page';

interface Fixtures {
  sandbox: Sandbox;
  agent: Agent;
  /** Scopes a file and opens it in Chromium: first in the `page` fixture, then in further windows. */
  open(name: string): Promise<Page>;
}

export const test = base.extend<Fixtures>({
  sandbox: async ({}, use) => {
    const sandbox = new Sandbox();
    await use(sandbox);
    await sandbox.dispose();
  },

  agent: async ({ sandbox }, use) => use(await Agent.start(sandbox)),

  context: async ({ context }, use) => {
    const errors: Error[] = [];
    context.on('weberror', (thrown) => errors.push(thrown.error()));
    await overridePageBuild(context);
    await use(context);
    expect(errors, 'uncaught errors on the page').toEqual([]);
  },

  open: async ({ sandbox, page, context }, use) => {
    await use(async (name) => {
      const client = await WirePage.connect(sandbox);
      // A test of the first run opens its page with `page.goto` instead.
      const { settings } = await until('the settings', () => client.environment);
      await client.request({ type: 'saveSettings', settings: { ...settings, firstRunCompleted: true } });
      const { url } = await client.scope(sandbox.path(name));
      const window = page.url() === 'about:blank' ? page : await context.newPage();
      await window.goto(url);
      client.close();
      return window;
    });
  },
});

/** A path in the shared data. Where that is absent, the running test is skipped. */
export function sharedData(...parts: string[]): string {
  test.skip(!hasSharedData, '../shared/data is absent');
  return join(SHARED_DATA, ...parts);
}

export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
  );
  expect(found).toEqual([]);
}
