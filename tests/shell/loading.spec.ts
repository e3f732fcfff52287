import type { Route } from '@playwright/test';
import { expect, test } from '../support';
import { longPlan, shellLoaded, tab, text } from './page';

test("a plain document loads under 100 KB of assets, and the shell's arrival moves nothing", async ({
  sandbox,
  open,
}) => {
  sandbox.write('plan.md', longPlan('Alpha'));
  const page = await shellLoaded(await open('plan.md'));
  await page.waitForLoadState('networkidle');

  const { bytes, shifted } = await page.evaluate(() => {
    const loads = [...performance.getEntriesByType('navigation'), ...performance.getEntriesByType('resource')];
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    const shifts = observer.takeRecords() as unknown as { sources: { node: Node | null }[] }[];
    return {
      bytes: loads.reduce((sum, load) => sum + (load as PerformanceResourceTiming).encodedBodySize, 0),
      shifted: shifts
        .flatMap(({ sources }) => sources)
        .filter(({ node }) => document.getElementById('reading')!.contains(node)).length,
    };
  });
  expect(bytes).toBeGreaterThan(30_000);
  expect(bytes).toBeLessThan(100_000);
  expect(shifted).toBe(0);
});

test('diagrams and formulas of a tab that is not on screen are checked for the agent', async ({
  sandbox,
  open,
  agent,
}) => {
  sandbox.write('plan.md', '# Plan\n');
  const page = await shellLoaded(await open('plan.md'));
  await agent.scope(
    sandbox.write('other.md', '$x^2$ and $\\frac{1$\n\n```mermaid\nflowchart LR\n  A --> --> [\n```\n'),
  );

  const problems = async () => (await sandbox.feedback('other.md')).problems.map(({ kind }) => kind).sort();
  await expect.poll(problems).toEqual(['invalid_diagram', 'invalid_maths']);
  await expect(tab(page, 'plan.md')).toHaveAttribute('aria-selected', 'true');
});

test('a page whose hub dies before the shell has loaded keeps its text, and recovers', async ({
  sandbox,
  open,
  page,
}) => {
  sandbox.write('plan.md', '# Plan\n');
  const requested = new Promise<Route>((resolve) => page.route('**/assets/shell-*.js', resolve, { times: 1 }));
  await open('plan.md');
  const route = await requested;
  await sandbox.killHub();
  await route.abort();
  await expect(text(page)).toHaveText('Plan');

  await sandbox.startHub();
  await shellLoaded(page);
});
