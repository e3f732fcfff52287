// The fixtures. Every other file here but `setup.ts` works without the test runner.

import { join } from 'node:path';
import { expect, test as base, type Page } from '@playwright/test';
import axe from 'axe-core';
import { Agent } from './agent';
import { overridePageBuild } from './chromium';
import { hasSharedData, SHARED_DATA } from './repository';
import { Sandbox } from './sandbox';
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
  /** Writes the settings before any hub can start. A test of the first run uses neither `agent` nor `open`. */
  returningUser: Sandbox;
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

  returningUser: async ({ sandbox }, use) => {
    sandbox.writeSettings({ firstRunCompleted: true });
    await use(sandbox);
  },

  agent: async ({ returningUser }, use) => use(await Agent.start(returningUser)),

  context: async ({ context }, use) => {
    const errors: Error[] = [];
    context.on('weberror', (thrown) => errors.push(thrown.error()));
    await overridePageBuild(context);
    await use(context);
    expect(errors, 'uncaught errors on the page').toEqual([]);
  },

  open: async ({ returningUser: sandbox, page, context }, use) => {
    await use(async (name) => {
      const client = await WirePage.connect(sandbox);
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
