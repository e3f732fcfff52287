import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { Refusal, WirePage } from '../../../tests/support/wire-page';
import type { Action, Answer, Command, ExportFormat } from '../../../web/src/wire';
import { comment } from '../common/actions';
import { times, type Random } from '../common/random';
import type { Scenario } from './scenario';

const SCRAPS = [
  ...'retry|the node|停机|🚀|e\u0301|\uFEFF|\0| | |\t|\n|\n|\n\n|\n\n|\r\n|\r|# |- |1. |> |- [x] |    '.split('|'),
  ...'**|_|~~|`|```|$|$$|\\|&amp;|&#10;|---\n|key: value\n|[a](b.md#c)|![i](i.png)|[^1]|[^1]: |[r]: x\n|[r]'.split('|'),
  ...'<details>|</details>|<b|<pre>|<!--|-->|> [!NOTE]\n|{++|++}|{--|--}|{~~|~>|~~}|{==|==}|{>>|<<}'.split('|'),
  '| a | b |\n|-|-|\n',
  '|',
  '<!--c:ab1s-->',
  '<!--c:ab1e-->',
  '<!--c:ab1 {"resolved":false,"thread":[{"author":"A","ts":"2026-05-01T09:30:00.000Z","text":"Why?"}]}-->',
];
const EXPORTS: ExportFormat[] = [
  'report',
  'inline',
  'json',
  'sarif',
  'sidecar',
  'jsonl',
  'html',
  'final',
  'original',
  'prompt',
];

/** Feeds the hub's own parsers broken Markdown, review markup, sidecars and edit batches. */
export const fuzz: Scenario = async ({ sandbox, random, short }) => {
  const hub = sandbox.spawn(['--foreground'], { executable: 'markdown-mcp-hub' });
  await sandbox.hub();
  const page = await WirePage.connect(sandbox);
  const rounds = short ? 60 : 5000;
  const counts = { answered: 0, refused: 0 };
  for (let round = 0; round < rounds; round++) {
    const path = sandbox.write(`fuzz${round}.md`, scraps(random, 40));
    const steps: unknown[] = [];
    const attempt = async (command: Command): Promise<Answer | undefined> => {
      steps.push({ file: sandbox.read(path), command });
      let error: unknown;
      const answer = await page.request(command).catch((thrown: unknown) => void (error = thrown));
      const isRefused = error instanceof Refusal && error.fault.kind !== 'failed';
      const isSound = (error === undefined || isRefused) && !hub.stderr.includes('panicked');
      assert.ok(
        isSound,
        `Round ${round}: ${error}\n${hub.stderr.slice(-400)}\n${steps.map((it) => JSON.stringify(it)).join('\n')}`,
      );
      counts[isRefused ? 'refused' : 'answered']++;
      return answer;
    };
    await attempt({ type: 'scope', path, open: 'never' });
    page.show(path);
    const sidecar = sandbox.path(`fuzz${round}.annotations.yaml`);
    for (let step = 0; step < 6; step++) {
      await attempt(command(random, path, sandbox.read(path), sandbox.work));
      sandbox.write(path, mutated(random, sandbox.read(path)));
      if (random.below(6) === 0) {
        const answer = await attempt({ type: 'document', path, action: { type: 'export', format: 'sidecar' } });
        if (answer?.type === 'text')
          steps.push({ sidecar: sandbox.read(sandbox.write(sidecar, mutated(random, answer.text))) });
      }
    }
    await attempt({ type: 'forget', path });
    for (const file of [path, sidecar]) rmSync(file, { force: true });
  }
  return `${rounds} documents: ${counts.answered} commands answered, ${counts.refused} refused, no panic`;
};

function scraps(random: Random, most: number): string {
  return times(random.below(most + 1), () => random.pick(SCRAPS)).join('');
}

function mutated(random: Random, text: string): string {
  const characters = [...text];
  characters.splice(random.below(characters.length + 1), random.below(8), scraps(random, 3));
  return characters.join('');
}

function command(random: Random, path: string, text: string, root: string): Command {
  const characters = [...text];
  const at = random.below(characters.length + 1);
  const [before, search] = [characters.slice(0, at).join(''), characters.slice(at, at + 1 + random.below(12)).join('')];
  const edit = { search, replacement: scraps(random, 4) };
  if (random.below(6) === 0) {
    const type = random.pick(['insert', 'delete', 'replace', 'comment']);
    const [content, replacement] = [edit.replacement, edit.replacement];
    const line = JSON.stringify({
      file: path,
      type,
      selected: search,
      cursor: before.length,
      content,
      replacement,
      comment: content,
    });
    // The path is left whole, so that no batch can name another file.
    const cut = line.indexOf(',"type"');
    const batch = random.below(2) ? line : line.slice(0, cut) + mutated(random, line.slice(cut));
    return { type: 'apply', batch, root, dryRun: false };
  }
  const start = Buffer.byteLength(before);
  const actions: Action[] = [
    comment('Why?', { start, end: start + Buffer.byteLength(search) + random.below(2) }),
    { type: 'commentOnMatch', search, comment: scraps(random, 4), tag: 'bug', inFile: true },
    { type: 'propose', edits: [edit] },
    { type: 'proposeAll', edit },
    { type: 'export', format: random.pick(EXPORTS) },
    { type: 'verdict', outcome: 'request_changes', note: null, revision: null, draft: null },
    { type: random.pick(['feedback', 'contents', 'sinceReview'] as const) },
  ];
  return { type: 'document', path, action: random.pick(actions) };
}
