import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WirePage } from '../../../../tests/support/wire-page';
import type { View } from '../../../../web/src/wire';
import { now, timed } from '../../common/numbers';
import { KB, MB, plan, sections, ticket } from '../../common/plans';
import { answerOf, inSandbox } from '../../common/setup';
import { editsAtTop, type Bench } from '../bench';
import { US } from '../previewers';
import { stamp } from '../screen';

/** What a reader does between saves, on 1 MB plans. */
export async function reading(bench: Bench): Promise<void> {
  await scrolling(bench);
  await switchingTabs(bench);
  await comparing(bench);
  await besideSlowDocument(bench);
}

function scrolling(bench: Bench): Promise<void> {
  return bench.showing(US, editsAtTop(plan(MB))(0), async ({ screen }) => {
    const { page } = screen;
    await page.evaluate(`window.longTasks = [];
      new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((it) => it.duration))).observe({ type: "longtask" })`);
    await page.mouse.move(640, 400);
    for (let step = 0; step < 150; step++) {
      // Reading speed, and now and then a leap as with the scroll bar.
      await page.mouse.wheel(0, step % 10 === 9 ? 30_000 : 400);
      await sleep(16);
    }
    await screen.settle();
    if ((await page.evaluate(() => scrollY)) < 100_000) throw new Error('The wheel did not scroll the document');
    const tasks = await page.evaluate<number[]>('longTasks');
    const longest = tasks.length > 0 ? ` (longest ${Math.max(...tasks)} ms)` : '';
    bench.report.atMost(`Tasks over 50 ms while scrolling 1 MB${longest}`, tasks.length, 0, 'tasks');
  });
}

function switchingTabs(bench: Bench): Promise<void> {
  const versions = [editsAtTop(plan(MB)), editsAtTop(plan(MB, 2))];
  return bench.showing(US, versions[0]!(0), async ({ sandbox, screen, file }) => {
    const files = [file, sandbox.write('other.md', versions[1]!(0))];
    await (await WirePage.connect(sandbox)).scope(files[1]!);
    const times = await bench.sample(9, async (index) => {
      // The hidden file gets a new stamp, by which its paint is known.
      const [save, hidden] = [index + 1, (index + 1) % 2];
      writeFileSync(files[hidden]!, versions[hidden]!(save));
      await sleep(200);
      await screen.settle();
      const tab = screen.page.locator(`[role=tab][title="${files[hidden]}"]`);
      const clickedAt = await tab.evaluate((element: HTMLElement) => {
        const at = performance.timeOrigin + performance.now();
        element.click();
        return at;
      });
      return (await screen.mustPaint(save)) - clickedAt;
    });
    bench.report.times('Switching tabs to paint, 1 MB', times);
  });
}

/** These end when the hub's answer has arrived; what the page then draws is only what is on screen. */
function comparing(bench: Bench): Promise<void> {
  return inSandbox(async (sandbox) => {
    const parts = sections(MB);
    const page = await WirePage.open(sandbox, sandbox.write('plan.md', editsAtTop(parts.join(''))(0)));
    const path = sandbox.path('plan.md');
    const baseline = (await page.sees(stamp(0))).revision!;
    await page.act(path, { type: 'markRead', revision: baseline });

    const revised = editsAtTop(
      parts.map((part, index) => (index % 2 ? part.replace(' See ', ' Also read ') : part)).join(''),
    );
    const untilMarked = async (cause: () => void): Promise<number> => {
      const marked = new Promise<void>((resolve) => {
        const previous = { shown: page.shown, revision: page.shown.revision };
        const listener = (): void => {
          const isNew = page.shown !== previous.shown || page.shown.revision !== previous.revision;
          if (isNew && page.shown.settled && page.shown.marks.length > 0 && page.listeners.delete(listener)) resolve();
        };
        page.listeners.add(listener);
      });
      await sleep(100);
      const start = now();
      cause();
      await marked;
      return now() - start;
    };
    const saves = await bench.sample(9, (index) => {
      const bytes = Buffer.from(revised(index + 1));
      return untilMarked(() => writeFileSync(path, bytes));
    });
    bench.report.times(`Write to ${page.shown.marks.length} marks against an old baseline, 1 MB`, saves);

    const view: Partial<View> = { revision: page.shown.revision, against: { type: 'revision', revision: baseline } };
    bench.report.times(
      'Comparing two revisions, 1 MB',
      await bench.sample(9, () => untilMarked(() => page.show(path, view))),
    );

    for (let number = 0; number < 20; number++) await page.scope(sandbox.write(`${number}.md`, plan(100 * KB, number)));
    const search = async (index: number): Promise<void> => {
      const { hits } = answerOf('hits', await page.request({ type: 'search', query: ticket(500 + index) }));
      if (hits.length === 0) throw new Error('The search found nothing');
    };
    bench.report.times('Search in 21 files, 3 MB', await bench.sample(15, (index) => timed(() => search(index))));
  });
}

async function besideSlowDocument(bench: Bench): Promise<void> {
  const alone = await bench.plainSave(US, 10 * KB);
  const versions = editsAtTop(plan(10 * KB));
  await bench.showing(US, versions(0), async (session) => {
    const rewrites = [1, 2].map((seed) => Buffer.from(plan(10 * MB, seed)));
    const slow = session.sandbox.write('slow.md', rewrites[0]!);
    const page = await WirePage.open(session.sandbox, slow);
    // Unread, so that this process is free to take the time.
    page.socket.pause();
    const times = await bench.sample(9, (index) => {
      writeFileSync(slow, rewrites[(index + 1) % 2]!);
      return bench.timeSave(session, versions, index + 1);
    });
    const beside = bench.reportSaves('Write to paint, 10 KB, while 10 MB is rewritten', US, times);
    bench.report.under('Delay from the slow document (a frame at most)', beside - alone, 16.7, 'ms');
  });
}
