import { Agent } from '../../../../tests/support/agent';
import { Running } from '../../../../tests/support/process';
import type { Sandbox } from '../../../../tests/support/sandbox';
import { now, timed } from '../../common/numbers';
import { KB, MB, plan, sizeName } from '../../common/plans';
import { inSandbox } from '../../common/setup';
import { editsAtTop, type Bench } from '../bench';
import { fasterPeer, FLOOR, US, type Previewer } from '../previewers';
import { Screen } from '../screen';

/** From a command's start, with no hub running, to the first paint or the first tool result. */
export async function start(bench: Bench): Promise<void> {
  for (const [bytes, target] of [
    [10 * KB, 1],
    [MB, 4],
  ] as const) {
    const text = editsAtTop(plan(bytes))(0);
    const measure = async (previewer: Previewer): Promise<number> => {
      const times = await bench.sample(previewer.isPeer ? 5 : 9, () => commandToPaint(bench, previewer, text));
      return bench.reportSaves(`Command to first paint, ${sizeName(bytes)}`, previewer, times);
    };
    const ours = await measure(US);
    bench.report.atLeast(
      `Start sooner than the faster peer, ${sizeName(bytes)}`,
      (await fasterPeer(measure)) / ours,
      target,
      'x',
    );
  }

  const bareNode = (): Promise<number> => timed(() => new Running(process.execPath, ['-e', '0'], {}).finished);
  const node = bench.report.otherTimes('node -e 0', await bench.sample(15, bareNode));
  const cold = await bench.sample(15, () => inSandbox(spawnToResult));
  const warm = await inSandbox(async (sandbox) => {
    await sandbox.startHub();
    return bench.sample(15, () => spawnToResult(sandbox));
  });
  for (const [state, times, target] of [
    ['no hub', cold, 2],
    ['hub running', warm, 0.5],
  ] as const) {
    const ours = bench.report.times(`Spawn to first tool result, ${state}`, times);
    bench.report.under(`First result against node -e 0, ${state}`, ours / node, target, 'x');
  }
}

/** From navigation to first paint in a new window, with the server running. */
export async function firstPaint(bench: Bench): Promise<void> {
  const measure = (previewer: Previewer, bytes: number): Promise<number> =>
    inSandbox(async (sandbox) => {
      const file = sandbox.write('plan.md', editsAtTop(plan(bytes))(0));
      const { url } = await previewer.start(sandbox, file);
      const times = await bench.sample(15, async () => {
        const screen = await Screen.open(bench.browser, sandbox);
        await screen.settle();
        const start = now();
        const painted = await screen.visit(url);
        await screen.page.close();
        return painted - start;
      });
      return bench.reportSaves(`First paint, ${sizeName(bytes)}`, previewer, times);
    });
  const floor = await measure(FLOOR, 10 * KB);
  for (const bytes of [10 * KB, 100 * KB, MB, 10 * MB]) {
    bench.report.atMost(
      `First paint against the floor, ${sizeName(bytes)}`,
      (await measure(US, bytes)) / floor,
      1.5,
      'x',
    );
  }
}

/** The window is open already, so that the browser's own start is not counted. */
function commandToPaint(bench: Bench, previewer: Previewer, text: string): Promise<number> {
  return inSandbox(async (sandbox) => {
    const screen = await Screen.open(bench.browser, sandbox);
    await screen.settle();
    const { url, startedAt } = await previewer.start(sandbox, sandbox.write('plan.md', text));
    return (await screen.visit(url)) - startedAt;
  });
}

async function spawnToResult(sandbox: Sandbox): Promise<number> {
  const file = sandbox.write('plan.md', plan(10 * KB));
  const start = now();
  const agent = await Agent.start(sandbox);
  await agent.scope(file);
  const time = now() - start;
  await agent.close();
  return time;
}
