import { spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, WirePage, type Sandbox } from '../support';

const PLAN = '# Plan\n\nRetry **three** times.\n';
const STATUS = '.working/.status.json';
const LOCK = '.working/.lock';

const batch = (...lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const replace = (file: string, selected = 'three') => ({
  file,
  type: 'replace',
  selected,
  cursor: 16,
  replacement: 'five',
});
const apply = (sandbox: Sandbox, input: string, ...args: string[]) => sandbox.run(['apply', '-', ...args], { input });

function task(sandbox: Sandbox, status: string): string {
  sandbox.write(STATUS, JSON.stringify({ title: 'T', status, phase: 'x', updated: 'long ago' }));
  for (const name of ['.target.md', '.summary.md', '.test/a-criteria.md']) sandbox.write(`.working/${name}`, PLAN);
  return sandbox.write('.working/.plan.md', PLAN);
}

test('a batch in a task updates its status, and reports what is left to do', async ({ sandbox }) => {
  const file = task(sandbox, 'executing');
  const question = { file, type: 'comment', selected: 'Plan', cursor: 2, comment: 'Why this plan?' };
  const input = `/task-ai:annotate\n${batch(replace(file, 'three times'), replace(file, 'seven'), question)}`;
  const untouched = sandbox.read(STATUS);
  expect((await apply(sandbox, input, '--dry-run')).stdout).toContain('re-planning (was executing)');
  expect([sandbox.read(file), sandbox.read(STATUS)]).toEqual([PLAN, untouched]);

  const { code, stdout } = await apply(sandbox, input);
  expect(code).toBe(1);
  expect(sandbox.read(file)).toBe('# Plan\n\nRetry five.\n');
  expect(JSON.parse(sandbox.read(STATUS))).toEqual({
    title: 'T',
    status: 're-planning',
    phase: 'needs-check',
    updated: expect.stringMatching(/^\d{4}-.*Z$/),
  });
  expect(stdout).toMatch(
    /Applied \(1\).*not be located \(1\).*batch line 3.*💬.*Why this plan\?.*lower layers \(2\).*criteria.*Grade.*Commit/s,
  );
  expect(readdirSync(sandbox.path('.working')).sort()).toEqual([
    '.plan.md',
    '.status.json',
    '.summary.md',
    '.target.md',
    '.test',
  ]);
});

test('a status file that Windows saved is read, and stays in its style', async ({ sandbox }) => {
  const file = task(sandbox, 'draft');
  sandbox.write(STATUS, '\uFEFF{\r\n  "status": "draft"\r\n}\r\n');
  expect((await apply(sandbox, batch(replace(file)))).code).toBe(0);
  expect(sandbox.read(STATUS)).toMatch(/^\uFEFF\{\r\n {2}"status": "planning",\r\n/);
});

test('a note never changes the status', async ({ sandbox }) => {
  const file = task(sandbox, 'review');
  await apply(sandbox, batch({ file, type: 'comment', selected: 'three', cursor: 16, comment: 'Agreed.' }));
  expect(sandbox.read(file)).toBe(`${PLAN}\n> 📝 Agreed.\n`);
  expect(JSON.parse(sandbox.read(STATUS))).toMatchObject({ status: 'review', phase: 'x' });
});

test("a held lock or a cancelled task refuses the batch, but a dead holder's lock does not", async ({ sandbox }) => {
  const file = task(sandbox, 'cancelled');
  expect(await apply(sandbox, batch(replace(file)))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cancelled'),
  });
  task(sandbox, 'draft');
  sandbox.write(LOCK, JSON.stringify({ session: 's', pid: process.pid }));
  expect(await apply(sandbox, batch(replace(file)))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`process ${process.pid}`),
  });
  expect([sandbox.read(file), JSON.parse(sandbox.read(LOCK)).session]).toEqual([PLAN, 's']);

  sandbox.write(LOCK, JSON.stringify({ session: 's', pid: spawnSync('true').pid }));
  expect(await apply(sandbox, batch(replace(file)))).toMatchObject({ code: 0 });
  expect(JSON.parse(sandbox.read(STATUS))).toMatchObject({ status: 'planning', phase: '' });
});

test('one bad line leaves every file alone', async ({ sandbox }) => {
  const [first, second] = [sandbox.write('a.md', PLAN), sandbox.write('b.md', PLAN)];
  symlinkSync(sandbox.write(join(sandbox.root, 'outside.md'), PLAN), sandbox.path('link.md'));
  for (const [rest, cause] of [
    ['{"file":\n', 'not valid JSON'],
    [batch(replace('b.md')), 'absolute'],
    [batch(replace(sandbox.path('link.md'))), 'outside the root'],
    [batch(replace(sandbox.path('missing.md'))), 'missing.md'],
    [batch(replace(second), replace(second, 'thr')), 'overlaps'],
  ] as const) {
    const { code, stderr } = await apply(sandbox, batch(replace(first)) + rest);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(new RegExp(`line [23]: .*${cause}`)) });
  }
  expect([sandbox.read(first), sandbox.read(second)]).toEqual([PLAN, PLAN]);
  expect(await apply(sandbox, batch(replace(sandbox.path('link.md'))), '--root', sandbox.root)).toMatchObject({
    code: 0,
  });
});

test('a batch that is sent again after a lost reply is applied once', async ({ sandbox }) => {
  const file = sandbox.write('plan.md', PLAN);
  const client = await WirePage.connect(sandbox);
  const edits = batch({ file, type: 'insert', selected: 'Plan', cursor: 2, content: ' B' });
  const send = () => client.request({ type: 'apply', batch: edits, root: sandbox.work, dryRun: false }, 'same');
  expect(await send()).toEqual(await send());
  expect(sandbox.read(file)).toBe(PLAN.replace('Plan', 'Plan B'));
});
