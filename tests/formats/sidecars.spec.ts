import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { expect, test, WirePage } from '../support';
import { comment, copySamples, expectValid } from './reviewing';

const PLAN = '# Plan\n\n🚀 Retry three times.\n\n## Rollout\n\nShip on Friday.\n';
const SIDECAR = 'plan.annotations.yaml';
const TIME = '2026-05-01T09:30:00.000Z';
const QUOTE = { exact: 'three', prefix: '', suffix: '' };
const LOCATIONS = {
  v1: { selectors: { position: { startLine: 3, startColumn: 10, endLine: 3, endColumn: 15 }, quote: QUOTE } },
  v2: { range: { start: 17, end: 22 }, quote: QUOTE, anchor: { treePath: { headingText: 'Plan' } } },
};

function sidecar(generation: keyof typeof LOCATIONS): string {
  const first = { id: '12345678', comment: 'Too low.', tag: 'bug', status: 'open', author: 'A', created_at: TIME };
  const annotations = [{ ...first, ...LOCATIONS[generation], colour: 'red' }];
  return stringify({
    version: 1,
    schema_version: generation === 'v2' ? 2 : undefined,
    source: 'plan.md',
    team: 'ops',
    annotations,
  });
}

for (const generation of ['v1', 'v2'] as const) {
  test(`a ${generation} sidecar stays in step both ways, in its generation and with its keys`, async ({
    sandbox,
    agent,
  }) => {
    const path = sandbox.write('plan.md', PLAN);
    sandbox.write(SIDECAR, sidecar(generation));
    const page = await WirePage.open(sandbox, 'plan.md');
    await expect
      .poll(() => page.shown.threads)
      .toMatchObject([{ id: '12345678', anchor: { range: { start: 19, end: 24 } } }]);
    expect(sandbox.read(SIDECAR)).toBe(sidecar(generation));

    await agent.call('reply_to_comment', { path, thread_id: '12345678', reply_text: 'Raised.' });
    const id = await comment(page, path, 'Friday', 'Not Friday.');
    await page.act(path, { type: 'setSection', slug: 'rollout', status: 'approved', revision: null });
    const saved = parse(sandbox.read(SIDECAR));
    expect(saved).toMatchObject({
      team: 'ops',
      sections: [{ status: 'pending' }, { heading: 'Rollout', level: 2, status: 'approved' }],
      annotations: [
        { id: '12345678', colour: 'red', replies: [{ comment: 'Raised.' }] },
        { id, comment: 'Not Friday.' },
      ],
    });
    if (generation === 'v1') {
      expect([saved.schema_version, saved.annotations[1].range]).toEqual([undefined, undefined]);
      expect(saved.annotations[1].selectors.position).toEqual({
        startLine: 7,
        startColumn: 9,
        endLine: 7,
        endColumn: 15,
      });
    } else {
      expect(saved.annotations[0].anchor.treePath).toEqual({ headingText: 'Plan' });
      expect(saved.annotations[0].replies[0].id).toMatch(
        /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/,
      );
      expect(saved.annotations[1].selectors).toBeUndefined();
      expect(PLAN.slice(saved.annotations[1].range.start, saved.annotations[1].range.end)).toBe('Friday');
    }

    saved.annotations[0].status = 'resolved';
    saved.annotations[1].replies.push({ author: 'B', comment: 'Monday?', created_at: TIME });
    saved.sections[0].status = 'rejected';
    sandbox.write(SIDECAR, stringify(saved));
    await expect
      .poll(() => page.shown.threads)
      .toMatchObject([{ status: 'resolved' }, { replies: [{ comment: 'Monday?' }] }]);
    expect(page.shown.sections.map((section) => section.status)).toEqual(['rejected', 'approved']);
    expect(sandbox.read(SIDECAR)).toBe(stringify(saved));

    await page.act(path, { type: 'setStatus', thread: id, status: 'deleted' });
    expect(parse(sandbox.read(SIDECAR)).annotations).toHaveLength(1);
    await page.act(path, { type: 'setStatus', thread: id, status: 'open' });
    expect(parse(sandbox.read(SIDECAR)).annotations).toHaveLength(2);
  });
}

test('an approval in the sidecar does not survive a rewrite of its section', async ({ sandbox }) => {
  sandbox.write('plan.md', PLAN);
  sandbox.write(SIDECAR, stringify({ annotations: [], sections: [{ heading: 'Rollout', status: 'approved' }] }));
  expect((await sandbox.feedback('plan.md')).sections[1]!.status).toBe('approved');
  await sandbox.killHub();
  sandbox.write('plan.md', PLAN.replace('Friday', 'Sunday'));
  expect((await sandbox.feedback('plan.md')).sections[1]!.status).toBe('pending');
  expect(parse(sandbox.read(SIDECAR)).sections[1]).toEqual({ heading: 'Rollout', level: 2, status: 'pending' });
});

test('a thread that vanishes from the sidecar stays in the store, and is not written back', async ({ sandbox }) => {
  sandbox.write('plan.md', PLAN);
  sandbox.write(SIDECAR, sidecar('v2'));
  await sandbox.feedback('plan.md');
  sandbox.write(SIDECAR, 'annotations: []\n');
  expect((await sandbox.feedback('plan.md')).threads).toHaveLength(1);
  expect(sandbox.read(SIDECAR)).toBe('annotations: []\n');
  rmSync(sandbox.path(SIDECAR));
  expect((await sandbox.feedback('plan.md')).threads).toHaveLength(1);
  expect(readdirSync(sandbox.work)).toEqual(['plan.md']);
});

test('an unparsable sidecar is never overwritten, and catches up once it is mended', async ({ sandbox }) => {
  copySamples(sandbox, 'mdprobe/v1', 'invalid.annotations.yaml');
  const [path, broken] = [sandbox.write('invalid.markdown', PLAN), sandbox.read('invalid.annotations.yaml')];
  expect((await sandbox.feedback(path)).problems).toMatchObject([{ detail: expect.stringContaining('left as it is') }]);
  const page = await WirePage.open(sandbox, path);
  await comment(page, path, 'three', 'Kept.');
  await expect(page.act(path, { type: 'writeSidecar' })).rejects.toThrow('invalid.annotations.yaml');
  expect(sandbox.read('invalid.annotations.yaml')).toBe(broken);

  sandbox.write('invalid.annotations.yaml', 'annotations: []\n');
  await expect.poll(() => sandbox.read('invalid.annotations.yaml')).toContain('Kept.');
  await expect.poll(() => page.shown.status?.warnings).toEqual([]);
  expect(sandbox.read(path)).toBe(PLAN);
});

test("a link, or another document's sidecar, is left alone", async ({ sandbox }) => {
  sandbox.write('plan.md', PLAN);
  sandbox.write(SIDECAR, sidecar('v1'));
  symlinkSync(sandbox.write('settings.yaml', 'key: value\n'), sandbox.path('linked.annotations.yaml'));
  const page = await WirePage.connect(sandbox);
  for (const name of ['plan.markdown', 'linked.md']) await comment(page, sandbox.write(name, PLAN), 'three', 'Mine.');
  expect((await sandbox.feedback('plan.markdown')).threads).toHaveLength(1);
  expect([sandbox.read(SIDECAR), sandbox.read('settings.yaml')]).toEqual([sidecar('v1'), 'key: value\n']);
});

test('a sidecar keeps its byte order mark and line endings', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', PLAN);
  sandbox.write(SIDECAR, `\uFEFF${sidecar('v1').replaceAll('\n', '\r\n')}`);
  await agent.call('reply_to_comment', { path, thread_id: '12345678', reply_text: 'Raised\nto five.' });
  expect(sandbox.read(SIDECAR)).toMatch(/^\uFEFF(.*\r\n)+$/);
  expect(parse(sandbox.read(SIDECAR)).annotations[0].replies).toMatchObject([{ comment: 'Raised\nto five.' }]);
});

test('finishing a review overrules no verdict', async ({ sandbox, agent }) => {
  const file = sandbox.write('plan.md', PLAN);
  await agent.scope(file);
  await sandbox.http('/api/review', { file, outcome: 'approve' });
  expect(await (await sandbox.http('/api/review/finish', { file })).json()).toMatchObject({
    yamlPaths: [sandbox.path(SIDECAR)],
  });
  expect((await sandbox.feedback('plan.md')).round).toMatchObject({ number: 1, status: 'approved' });
});

test('--once creates a valid sidecar when the review is finished', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', PLAN);
  const once = sandbox.spawn(['plan.md', '--once', '--no-open']);
  await once.printed(/http:/);
  await sandbox.http('/api/annotations', {
    file: path,
    action: 'add',
    data: { ...LOCATIONS.v1, comment: 'Too low.', tag: 'bug' },
  });
  expect(existsSync(sandbox.path(SIDECAR))).toBe(false);
  expect(await (await sandbox.http('/api/review/finish', {})).json()).toEqual({
    status: 'finished',
    yamlPaths: [sandbox.path(SIDECAR)],
  });
  expect(await once.finished).toMatchObject({ code: 0, stdout: expect.stringContaining(sandbox.path(SIDECAR)) });
  expect((await sandbox.feedback('plan.md')).round?.status).toBe('changes_requested');
  expectValid(parse(sandbox.read(SIDECAR)), 'mdprobe', 'schema-0.7.2.json');
});

for (const generation of ['v1', 'v2']) {
  test(`mdprobe's ${generation} sample is placed by its quotes, and shows drift`, async ({ sandbox }) => {
    copySamples(sandbox, `mdprobe/${generation}`, 'sample.md', 'sample.annotations.yaml');
    const before = sandbox.read('sample.annotations.yaml');
    const { threads, sections, problems } = await sandbox.feedback('sample.md');
    expect(threads.map((it) => [it.id, it.line, it.anchor, it.status, it.replies.length])).toEqual([
      ['a1b2c3', 5, 'intact', 'open', 1],
      ['d4e5f6', 6, 'intact', 'open', 0],
      ['g7h8i9', 13, 'intact', 'resolved', 0],
    ]);
    expect(sections.map((section) => section.status)).toEqual(['pending', 'approved', 'pending', 'pending']);
    expect(problems).toMatchObject([{ detail: expect.stringContaining('drifted') }]);
    expect(sandbox.read('sample.annotations.yaml')).toBe(before);
  });
}

test("the rendered quotes of mdprobe's page are found in the source", async ({ sandbox }) => {
  copySamples(sandbox, 'mdprobe/v1', 'complex.md', 'complex.annotations.yaml');
  const { threads, problems } = await sandbox.feedback('complex.md');
  expect(threads.map((thread) => thread.current)).toEqual([
    'nted tables\n- [x] Implemented task lists\n- [ ] Implement strikethr',
    'Hello, {name}!")\n    return {"greeting": f',
  ]);
  expect(JSON.stringify(problems)).not.toContain('drifted');
});

test("in mdprobe's edited demo only the rewritten sentence has drifted", async ({ sandbox }) => {
  copySamples(sandbox, 'mdprobe/v2', 'demo.md', 'demo-edited.md', 'demo.annotations.yaml');
  sandbox.write('demo-edited.annotations.yaml', sandbox.read('demo.annotations.yaml'));
  const original = await sandbox.feedback('demo.md');
  expect(original.threads.map((thread) => thread.anchor)).toEqual(Array(6).fill('intact'));
  expect(JSON.stringify(original.problems)).toContain('f6a7b8c9');
  const { threads } = await sandbox.feedback('demo-edited.md');
  expect(threads.filter((thread) => thread.anchor !== 'intact')).toMatchObject([
    { id: 'f6a7b8c9', anchor: 'changed', line: 95, quote: expect.stringContaining('Task velocity') },
  ]);
});
