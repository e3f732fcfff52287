import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from '../../../../tests/support/agent';
import { until } from '../../../../tests/support/until';
import { WirePage } from '../../../../tests/support/wire-page';
import { comment, requestChanges } from '../../common/actions';
import { now } from '../../common/numbers';
import { KB, MB, plan } from '../../common/plans';
import { times } from '../../common/random';
import { inSandbox } from '../../common/setup';
import { editsAtTop, type Bench } from '../bench';
import { MDSERVE, US } from '../previewers';
import { stamp } from '../screen';

/** Saves under many threads, and the way of a verdict to the agent. */
export async function review(bench: Bench): Promise<void> {
  const peer = await bench.plainSave(MDSERVE, MB);
  bench.report.atLeast('With 500 threads, sooner than mdserve', peer / (await savesWithThreads(bench, 500)), 5, 'x');
  await savesWithThreads(bench, 2000);

  const save = await bench.plainSave(US, 10 * KB);
  const verdict = bench.report.times('Verdict to the waiting agent', await verdicts(bench));
  bench.report.under('Verdict against our write to paint at 10 KB', verdict / save, 2, 'x');
}

function savesWithThreads(bench: Bench, count: number): Promise<number> {
  const versions = editsAtTop(plan(MB));
  const text = versions(0);
  return bench.showing(US, text, async (session) => {
    const reviewer = await WirePage.connect(session.sandbox);
    const starts = times(count, (index) => text.indexOf(' ', Math.floor(((index + 0.5) * text.length) / count)) + 1);
    await Promise.all(
      starts.map((start) => reviewer.act(session.file, comment('Why so?', { start, end: start + 20 }))),
    );
    reviewer.close();
    return bench.reportSaves(
      `Write to paint, 1 MB with ${count} threads`,
      US,
      await bench.timeSaves(session, versions, 15),
    );
  });
}

/** From the page's message to the MCP client's result. */
function verdicts(bench: Bench): Promise<number[]> {
  return inSandbox(async (sandbox) => {
    const versions = editsAtTop(plan(10 * KB));
    const path = sandbox.write('plan.md', versions(0));
    const page = await WirePage.open(sandbox, path);
    const agent = await Agent.start(sandbox);
    return bench.sample(20, async (index) => {
      sandbox.write('plan.md', versions(index));
      await page.sees(stamp(index));
      const result = agent.call('review_markdown', { path }).then((text) => ({ text, at: now() }));
      await until(
        'the agent to wait',
        () => page.shown.status?.agentWaiting && page.shown.status.round?.status === 'pending',
      );
      await sleep(50);
      const start = now();
      const [{ text, at }] = await Promise.all([result, page.act(path, requestChanges('Once more.'))]);
      if (!text.startsWith('changes_requested')) throw new Error(`The agent got: ${text}`);
      return at - start;
    });
  });
}
