import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from '@playwright/test';
import { now } from '../../common/numbers';
import { KB, plan, sentence } from '../../common/plans';
import { Random } from '../../common/random';
import { cpuMs } from '../../common/usage';
import type { Bench } from '../bench';
import { FLOOR, PEERS, US, type Previewer } from '../previewers';
import { stamp } from '../screen';

const APPENDS = 100;
const INTERVAL_MS = 50;
/** 50 ms is three frames exactly: without some jitter, every append would meet the same part of a frame. */
const FRAME_MS = 16;

interface Streamed {
  paints: number;
  lag: number;
  serverCpu: number;
  allCpu: number;
}

/** An agent streams 100 paragraphs in 5 s onto a 100 KB plan, with the reader at its end. */
export async function appends(bench: Bench): Promise<void> {
  const ours = await stream(bench, US);
  await stream(bench, FLOOR);
  const peers: Streamed[] = [];
  for (const peer of PEERS) peers.push(await stream(bench, peer));
  const theirs = peers.reduce((a, b) => (a.lag <= b.lag ? a : b));
  bench.report.atLeast('Paints of 100 appends', ours.paints, 95, 'paints');
  bench.report.atLeast('Less lag than the faster peer', theirs.lag / ours.lag, 20, 'x');
  bench.report.atLeast('Less CPU than that peer, server and browser', theirs.allCpu / ours.allCpu, 3, 'x');
  bench.report.figure('Less CPU than that peer, server alone', theirs.serverCpu / ours.serverCpu, 'x');
}

function stream(bench: Bench, previewer: Previewer): Promise<Streamed> {
  const random = new Random(1);
  const addition = (save: number): string => `${sentence(random)} ${stamp(save)}\n\n`;
  // The peers do not follow new text, so a paint counts wherever the reader has been left.
  const options = { offScreen: true };
  return bench.showing(
    previewer,
    plan(100 * KB) + addition(0),
    async ({ file, screen, pid }) => {
      const before = { server: cpuMs(pid), browser: await browserCpuMs(bench.browser) };
      const start = now();
      const written: number[] = [];
      for (let save = 1; save <= APPENDS; save++) {
        await sleep(Math.max(0, start + save * INTERVAL_MS + random.below(FRAME_MS) - now()));
        written.push(now());
        appendFileSync(file, addition(save));
      }
      await screen.painted(APPENDS, 5000);
      const serverCpu = cpuMs(pid) - before.server;
      const allCpu = serverCpu + (await browserCpuMs(bench.browser)) - before.browser;

      const lags = written.map((at, index) => (screen.paints.find((it) => it.stamp > index)?.at ?? Infinity) - at);
      const paints = new Set(screen.paints.map((it) => it.stamp).filter((number) => number > 0)).size;
      const lag = bench.reportSaves('Append to paint', previewer, lags);
      console.log(`  ${paints} paints; CPU ${serverCpu} ms in the server, ${Math.round(allCpu)} ms with the browser`);
      return { paints, lag, serverCpu, allCpu };
    },
    options,
  );
}

async function browserCpuMs(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
}
