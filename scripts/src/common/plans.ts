import { Random, times } from './random';

export const KB = 1024;
export const MB = 1024 * KB;

const WORDS = `the a of to and in for with on each every when then before after must should can not is are
  cache queue worker index schema request reply token session backup replica region cluster node deploy
  migrate retry drain verify measure record publish reject accept batch stream budget latency timeout error
  owner team customer release rollback version config secret limit quota metric alert dashboard review test
  slowly first later safely twice daily old new stale warm empty shared private small large partial final`.split(/\s+/);

export function sentence(random: Random, words = 8 + random.below(10)): string {
  const text = times(words, () => random.pick(WORDS)).join(' ');
  return `${text[0]!.toUpperCase()}${text.slice(1)}.`;
}

export function paragraph(random: Random): string {
  return times(2 + random.below(3), () => sentence(random)).join(' ');
}

/** About 1 KB. It holds `ticket(number)` once, for tools to search for. */
export function section(random: Random, number: number): string {
  const short = (): string => sentence(random, 3 + random.below(4));
  const extras = [
    () => times(4, () => `- [${random.pick([' ', 'x'])}] ${short()}`).join('\n'),
    () =>
      `| Step | Owner | Note |\n|---|---|---|\n${times(3, (row) => `| ${row} | ${random.pick(WORDS)} | ${short()} |`).join('\n')}`,
    () =>
      `\`\`\`rust\n${times(4, (line) => `let ${random.pick(WORDS)}_${line} = run(${random.below(999)});`).join('\n')}\n\`\`\``,
  ];
  const blocks = [
    `## ${number}. ${short().slice(0, -1)}`,
    `${paragraph(random)} See ${ticket(number)} and \`${random.pick(WORDS)}.toml\`.`,
    times(3, () => `- **${random.pick(WORDS)}**: ${short()}`).join('\n'),
    paragraph(random),
    extras[number % extras.length]!(),
  ];
  return `${blocks.join('\n\n')}\n\n`;
}

export function ticket(number: number): string {
  return `ticket${number}x`;
}

/** Repeats `make` until the parts fill `bytes`. */
export function filled(bytes: number, make: (index: number) => string): string[] {
  const parts: string[] = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(parts.at(-1)!)) parts.push(make(parts.length));
  return parts;
}

export function sections(bytes: number, seed = 1): string[] {
  const random = new Random(seed);
  return filled(bytes, (number) => section(random, number));
}

export function plan(bytes: number, seed = 1): string {
  return sections(bytes, seed).join('');
}

export function sizeName(bytes: number): string {
  return bytes < MB ? `${bytes / KB} KB` : `${bytes / MB} MB`;
}
