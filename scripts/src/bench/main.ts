import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { pinExecutables } from '../../../tests/support/repository';
import { timed } from '../common/numbers';
import { chosen, launchChromium } from '../common/setup';
import { Bench } from './bench';
import { appends } from './groups/appends';
import { footprint } from './groups/footprint';
import { paint, real } from './groups/paint';
import { reading } from './groups/reading';
import { review } from './groups/review';
import { edits, shapes } from './groups/shapes';
import { firstPaint, start } from './groups/start';
import { tools } from './groups/tools';

const GROUPS: Record<string, (bench: Bench) => Promise<void>> = {
  paint,
  real,
  appends,
  start,
  'first-paint': firstPaint,
  footprint,
  edits,
  shapes,
  reading,
  review,
  tools,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { samples: { type: 'string' }, list: { type: 'boolean' } },
});
const groups = chosen(GROUPS, positionals);
if (values.list) {
  console.log(Object.keys(GROUPS).join('\n'));
  process.exit(0);
}

console.log(`Executables: ${process.env.MARKDOWN_MCP_BIN}`);
process.on('exit', pinExecutables());
const bench = new Bench(await launchChromium(), values.samples ? Number(values.samples) : undefined);
console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]}, Chromium ${bench.browser.version()}`);
for (const [name, group] of groups) {
  console.log(`\n== ${name}`);
  const took = await timed(() => group(bench).catch((error: unknown) => bench.report.failed(name, error)));
  console.log(`(${Math.round(took / 1000)} s)`);
}
await bench.browser.close();
process.exit(bench.report.summarise() ? 0 : 1);
