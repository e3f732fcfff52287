import { filled, KB, MB, paragraph, plan, sections, sentence } from '../../common/plans';
import { Random, times } from '../../common/random';
import { editsAtTop, type Bench, type Versions } from '../bench';
import { US } from '../previewers';
import { stamp } from '../screen';

/** Kinds of edit to a 1 MB plan. The reader is always where the stamp is. */
export async function edits(bench: Bench): Promise<void> {
  const parts = sections(MB);
  const whole = parts.join('');
  const random = new Random(2);
  const note = (save: number): string => `This is ${stamp(save)}.\n\n`;
  await bench.plainSave(US, MB);
  await measureEach(bench, {
    '1 MB, edit in the middle': inMiddle(parts, note),
    '1 MB, edit at the end': (save) => whole + note(save),
    '1 MB, full rewrite': (save) => editsAtTop(plan(MB, save + 1))(save),
    '1 MB, sections reordered': (save) => editsAtTop(random.shuffled(parts).join(''))(save),
  });
}

/** A one-word edit in the middle of documents of awkward shapes. */
export async function shapes(bench: Bench): Promise<void> {
  const random = new Random(3);
  const rows = times(10_000, (row) => `| ${row} | ${sentence(random, 4)} |\n`);
  const items = times(20_000, () => `- ${sentence(random, 5)}\n`);
  const code = filled(MB, (line) => `let value_${line} = run(${random.below(9999)});\n`);
  const diagram = (number: number): string =>
    `\`\`\`mermaid\nflowchart LR\n  A${number} --> B --> C${number}\n\`\`\`\n\n`;
  const hanzi = (): string => String.fromCodePoint(...times(20, () => 0x4e00 + random.below(2000)));
  const alone = (save: number): string => `${stamp(save)}\n\n`;
  await measureEach(bench, {
    '10,000-row table': inMiddle(['| Row | Note |\n|---|---|\n', ...rows], (save) => `| x | ${stamp(save)} |\n`),
    '20,000-item list': inMiddle(items, (save) => `- ${stamp(save)}\n`),
    '1 MB code block': inMiddle(['```rust\n', ...code, '```\n'], (save) => `// ${stamp(save)}\n`),
    '1 MB line': inMiddle(
      filled(MB, () => `${sentence(random)} `),
      (save) => `${stamp(save)} `,
    ),
    '5,000 identical paragraphs': inMiddle(Array<string>(5000).fill(`${paragraph(random)}\n\n`), alone),
    '100 diagrams': inMiddle(times(100, diagram), alone),
    'Chinese, 500 KB': inMiddle(
      filled(500 * KB, () => `${times(5, hanzi).join('，')}。\n\n`),
      (save) => `第${stamp(save)}版。\n\n`,
    ),
  });
}

function inMiddle(parts: string[], stamped: Versions): Versions {
  const half = Math.floor(parts.length / 2);
  const [before, after] = [parts.slice(0, half).join(''), parts.slice(half).join('')];
  return (save) => before + stamped(save) + after;
}

async function measureEach(bench: Bench, cases: Record<string, Versions>): Promise<void> {
  for (const [name, versions] of Object.entries(cases)) {
    await bench
      .showing(US, versions(0), async (session) =>
        bench.reportSaves(name, US, await bench.timeSaves(session, versions, 9)),
      )
      .catch((error: unknown) => bench.report.failed(name, error));
  }
}
