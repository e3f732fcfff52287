import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasSharedData, SHARED_DATA } from '../../../../tests/support/repository';
import { KB, MB, sizeName } from '../../common/plans';
import { editsAtTop, type Bench, type Versions } from '../bench';
import { fasterPeer, FLOOR, US, type Previewer } from '../previewers';

const TIMES_SOONER = new Map([
  [10 * KB, 12],
  [100 * KB, 20],
  [MB, 50],
]);

/** Write to paint on generated plans, with change marks and history on. */
export async function paint(bench: Bench): Promise<void> {
  for (const [bytes, target] of TIMES_SOONER) {
    const ours = await bench.plainSave(US, bytes);
    await bench.plainSave(FLOOR, bytes);
    const theirs = await fasterPeer((peer) => bench.plainSave(peer, bytes));
    bench.report.atLeast(`Save sooner than the faster peer, ${sizeName(bytes)}`, theirs / ours, target, 'x');
  }
  const growth = (await bench.plainSave(US, 10 * MB)) / (await bench.plainSave(US, MB));
  bench.report.under('10 MB against our own 1 MB', growth, 10, 'x');
}

/** Write to paint for real edits to real documents, which are about 10 KB each. */
export async function real(bench: Bench): Promise<void> {
  if (!hasSharedData) return console.log('SKIPPED: ../shared/data is absent');
  const root = join(SHARED_DATA, 'revisions');
  const pairs = readdirSync(root)
    .filter((name) => /^\d+$/.test(name))
    .sort()
    .slice(0, bench.count(Infinity));
  const texts = pairs.flatMap((pair) =>
    ['before.md', 'after.md'].map((name) => readFileSync(join(root, pair, name), 'utf8')),
  );
  const versions: Versions = (save) => editsAtTop(texts[save]!)(save);

  const measure = (previewer: Previewer): Promise<number> =>
    bench.showing(previewer, versions(0), async (session) => {
      const edits: number[] = [];
      for (let save = 1; save < texts.length; save++) {
        const time = await bench.timeSave(session, versions, save);
        // The even saves only change over to the next document.
        if (save % 2 === 1) edits.push(time);
      }
      return bench.reportSaves('Write to paint, real edits', previewer, edits);
    });
  const ours = await measure(US);
  const target = TIMES_SOONER.get(10 * KB)!;
  bench.report.atLeast('Real edits: sooner than the faster peer', (await fasterPeer(measure)) / ours, target, 'x');
}
