import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from '../../../../tests/support/agent';
import { WirePage } from '../../../../tests/support/wire-page';
import { KB, MB, paragraph, plan, sizeName } from '../../common/plans';
import { Random } from '../../common/random';
import { inSandbox } from '../../common/setup';
import { cpuMs, residentMiB } from '../../common/usage';
import { editsAtTop, type Bench } from '../bench';
import { US } from '../previewers';
import { stamp } from '../screen';

/** Bytes sent, memory held, and CPU used while nothing happens. */
export async function footprint(bench: Bench): Promise<void> {
  for (const bytes of [10 * KB, MB]) {
    bench.report.under(
      `Sent for a one-word edit, ${sizeName(bytes)}, at most`,
      await bytesPerEdit(bench, bytes),
      KB,
      'bytes',
    );
  }

  await bench.showing(US, editsAtTop(paragraph(new Random(1)))(0), async ({ screen }) => {
    const sizes = await screen.page.evaluate(() =>
      performance.getEntries().map((entry) => (entry instanceof PerformanceResourceTiming ? entry.encodedBodySize : 0)),
    );
    bench.report.under('Compressed assets of a plain document', sizes.reduce((a, b) => a + b) / KB, 100, 'KB');
  });

  const versions = editsAtTop(plan(100 * KB));
  await bench.showing(US, versions(0), async (session) => {
    const agent = await Agent.start(session.sandbox);
    await agent.scope(session.file);
    await bench.timeSaves(session, versions, 20);
    // History is stored a little after the last save.
    await sleep(3000);
    bench.report.under("Hub's resident memory, 100 KB plan", residentMiB(session.pid), 15, 'MiB');
    bench.report.under("Bridge's resident memory", residentMiB(agent.transport.pid!), 6, 'MiB');
    const before = cpuMs(session.pid);
    await sleep(5000);
    bench.report.atMost("Idle hub's CPU in 5 s (counted in steps of 10)", cpuMs(session.pid) - before, 10, 'ms');
  });
}

/** Every message counts: the patch, the change marks and the tabs. The word is in a usual paragraph. */
function bytesPerEdit(bench: Bench, bytes: number): Promise<number> {
  return inSandbox(async (sandbox) => {
    const body = plan(bytes);
    const at = body.indexOf(' See ', body.length / 2);
    const write = (save: number): string =>
      sandbox.write('plan.md', `${body.slice(0, at)} ${stamp(save)}${body.slice(at)}`);
    const page = await WirePage.open(sandbox, write(0));
    await page.sees(stamp(0));
    let received = 0;
    page.listeners.add((_message, size) => (received += size));
    const sizes: number[] = [];
    for (let save = 1; save <= bench.count(5); save++) {
      received = 0;
      write(save);
      await page.sees(stamp(save));
      await sleep(100);
      sizes.push(received);
    }
    return Math.max(...sizes);
  });
}
