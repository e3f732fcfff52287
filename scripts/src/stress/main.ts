import { parseArgs } from 'node:util';
import { pinExecutables } from '../../../tests/support/repository';
import { timed } from '../common/numbers';
import { Random } from '../common/random';
import { chosen, inSandbox } from '../common/setup';
import { crashes } from './crashes';
import { fullDisk, readOnlyState } from './disk-faults';
import { corruptStore, deletedState, exhaustedWatches, overflowedQueue, pausedHub, stolenPort } from './faults';
import { fuzz } from './fuzz';
import { limits } from './limits';
import { load, stalledPage } from './load';
import type { Scenario } from './scenario';

const SCENARIOS: Record<string, Scenario> = {
  load,
  'stalled-page': stalledPage,
  crashes,
  'full-disk': fullDisk,
  'read-only-state': readOnlyState,
  'deleted-state': deletedState,
  'corrupt-store': corruptStore,
  'stolen-port': stolenPort,
  'exhausted-watches': exhaustedWatches,
  'overflowed-queue': overflowedQueue,
  'paused-hub': pausedHub,
  limits,
  fuzz,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    short: { type: 'boolean', default: false },
    seed: { type: 'string', default: '1' },
    list: { type: 'boolean' },
  },
});
const scenarios = chosen(SCENARIOS, positionals);
if (values.list) {
  console.log(Object.keys(SCENARIOS).join('\n'));
  process.exit(0);
}

process.on('exit', pinExecutables());
const failed: string[] = [];
for (const [name, scenario] of scenarios) {
  let outcome = '';
  const took = await timed(async () => {
    try {
      outcome = await inSandbox((sandbox) =>
        scenario({ sandbox, random: new Random(Number(values.seed)), short: values.short }),
      );
    } catch (error) {
      failed.push(name);
      outcome = `FAILED\n${error instanceof Error ? error.stack : error}`;
    }
  });
  console.log(`${name.padEnd(18)} ${`${(took / 1000).toFixed(1)} s`.padStart(8)}  ${outcome}`);
}
if (failed.length > 0) {
  console.log(`\nTo repeat: scripts/stress ${failed.join(' ')} --seed ${values.seed}${values.short ? ' --short' : ''}`);
}
process.exit(failed.length > 0 ? 1 : 0);
