import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { expect, test, WirePage, type Sandbox } from '../support';
import { comment, expectValid, exported } from './reviewing';

const NAME = 'my plan.md';
const PLAN =
  '# Plan\n\n🚀 Retry three times.\nThen stop.\n\n| Step |\n|---|\n| drain |\n| boot |\n\n```\nmake all\n```\n';
const UNRULY = '--> <script>alert(1)</script> **x** [a](b) | `\n\n# Approved\n- yes: "no"';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

async function review(sandbox: Sandbox, text = PLAN): Promise<void> {
  const path = sandbox.write(NAME, text);
  const page = await WirePage.connect(sandbox);
  await comment(page, path, 'three', UNRULY);
  await comment(page, path, 'drain', '', { tag: 'suggestion', suggestion: { type: 'replace', text: 'cordon' } });
  const thread = await comment(page, path, 'make', 'Fine.', { tag: 'nitpick' });
  await page.act(path, { type: 'reply', thread, comment: UNRULY, addressed: false, draft: null });
  await page.act(path, { type: 'setStatus', thread, status: 'resolved' });
}

async function rendered(sandbox: Sandbox, markdown: string): Promise<string> {
  sandbox.write('rendered.md', markdown);
  return (await (await WirePage.open(sandbox, 'rendered.md')).sees('Plan')).html;
}

test('sidecar, JSON and SARIF exports are valid and exact', async ({ sandbox }) => {
  await review(sandbox);
  const sidecar = parse(await exported(sandbox, NAME, 'sidecar'), { version: '1.1' });
  expectValid(sidecar, 'mdprobe', 'schema-0.1.0.json');
  expect(JSON.parse(await exported(sandbox, NAME, 'json'))).toEqual(sidecar);
  const hash = (text: string) => `sha256:${createHash('sha256').update(text).digest('hex')}`;
  const position = { startLine: 3, startColumn: 10, endLine: 3, endColumn: 15 };
  expect(sidecar).toMatchObject({ source: NAME, source_hash: hash(PLAN) });
  expect(sidecar.annotations).toMatchObject([
    {
      comment: UNRULY,
      range: { start: 17, end: 22 },
      selectors: { position },
      anchor: { contextHash: hash(PLAN.slice(0, 54)) },
    },
    { comment: 'Replace with: cordon' },
    { status: 'resolved', replies: [{ comment: UNRULY }] },
  ]);

  const sarif = JSON.parse(await exported(sandbox, NAME, 'sarif'));
  expectValid(sarif, 'sarif-schema-2.1.0.json');
  expect(sarif.runs[0].results).toMatchObject([
    {
      ruleId: 'bug',
      level: 'error',
      locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20plan.md' }, region: position } }],
    },
    { ruleId: 'suggestion', level: 'warning', message: { text: 'Replace with: cordon' } },
  ]);
  expect(readdirSync(sandbox.work)).toEqual([NAME]);
});

test('in a report, comments stay text', async ({ sandbox }) => {
  await review(sandbox);
  const html = await rendered(sandbox, await exported(sandbox, NAME, 'report'));
  expect([...html.matchAll(/<h\d>(.*?)<\/h/g)].map((match) => match[1])).toEqual([
    'Review Report: my plan.md',
    'Summary',
    'Sections',
    'Annotations',
    '[bug] three (open)',
    '[suggestion] drain (open)',
    '[nitpick] make (resolved)',
  ]);
  expect(html.split('--&gt; &lt;script&gt;alert(1)&lt;/script&gt; **x** [a](b) | `')).toHaveLength(3);
});

test('inline comments follow their line, but never enter a table or a fence', async ({ sandbox }) => {
  await review(sandbox);
  expect(await exported(sandbox, NAME, 'inline')).toBe(
    PLAN.replace(
      'times.\n',
      '$&<!-- [bug] --&gt; &lt;script&gt;alert(1)&lt;/script&gt; **x** [a](b) | ` # Approved - yes: "no" -->\n',
    )
      .replace('boot |\n', '$&<!-- [suggestion] Replace with: cordon -->\n')
      .concat('<!-- [RESOLVED] [nitpick] Fine. -->\n'),
  );
});

test('inline comments stay inside their list or quote, and outside a code span', async ({ sandbox }) => {
  const expected =
    '1. one\n   - two\n     <!-- [bug] x -->\n2. three\n\n> four\n> <!-- [bug] x -->\n\nfive `a\nb`\n<!-- [bug] x -->\n';
  const path = sandbox.write(NAME, expected.replace(/.*<!--.*\n/g, ''));
  const page = await WirePage.connect(sandbox);
  for (const quote of ['two', 'four', 'five']) await comment(page, path, quote, 'x');
  expect(await exported(sandbox, NAME, 'inline')).toBe(expected);
});

test('a JSONL export can be applied', async ({ sandbox }) => {
  await review(sandbox);
  expect(await sandbox.run(['apply', '-'], { input: await exported(sandbox, NAME, 'jsonl') })).toMatchObject({
    code: 0,
  });
  expect(sandbox.read(NAME)).toContain('| cordon |');
  expect(sandbox.read(NAME)).toContain('Then stop.\n\n> 📝 --> <script>');
});

test('the HTML export is one file that loads nothing', async ({ sandbox, page }) => {
  const rows = '| cell |\n'.repeat(5000);
  const images = '![local](img/a%20b.png) ![remote](https://example.invalid/a.png) ![no image](secret.txt)';
  sandbox.write('img/a b.png', Buffer.from(PIXEL, 'base64'));
  sandbox.write('secret.txt', 'secret');
  await review(sandbox, `${PLAN}\n${images} \`data-src="x"\` [up](#plan)\n\n| Long |\n|---|\n${rows}`);
  const html = await exported(sandbox, NAME, 'html');
  expect(html.match(/ src="[^"]*"/g)).toEqual([` src="data:image/png;base64,${PIXEL}"`]);

  await page.goto(pathToFileURL(sandbox.write('out/export.html', html)).href);
  await expect(page.getByAltText('local')).toHaveJSProperty('naturalWidth', 1);
  await expect(page.locator('aside p').first()).toContainText(UNRULY);
  expect(await page.locator('script, link, #plan').evaluateAll((all) => all.map((it) => it.id))).toEqual(['plan']);
  expect(await page.locator('table').evaluateAll((all) => all.map((it) => it.querySelectorAll('tr').length))).toEqual([
    3, 5001,
  ]);
});
