import { existsSync } from 'node:fs';
import { expect, test, WirePage } from '../support';
import { comment, decide, roundOpens } from './person';

test('PATH… previews files and folders until Ctrl+C', async ({ sandbox }) => {
  sandbox.write('docs/a.md', '# A\n');
  const running = sandbox.spawn([sandbox.write('plan.md', '# Plan\n'), 'docs', '--no-open']);
  await running.printed(/Ctrl\+C/);
  expect(running.stdout).toMatch(/plan\.md\nPage: http:[^]*docs\nPage: http:/);
  expect((await sandbox.run(['status'])).stdout).toContain(sandbox.path('plan.md'));
  expect((await running.kill('SIGINT')).code).toBe(0);
});

test('a mistyped command is called one, and starts no hub', async ({ sandbox }) => {
  expect(await sandbox.run(['stauts'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/stauts is no command/),
  });
  expect(sandbox.liveHub()).toBeUndefined();
});

test('`stop` ends a preview too', async ({ sandbox }) => {
  const running = sandbox.spawn(['plan.md']);
  await running.printed(/Ctrl\+C/);
  await sandbox.run(['stop']);
  expect((await running.finished).code).toBe(0);
  expect(await sandbox.run(['stop'])).toMatchObject({ code: 0, stdout: 'The hub is not running.\n' });
});

test('`review` and `check` exit 0 only for an approval of this very text', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const page = await WirePage.connect(sandbox);
  const check = async () => (await sandbox.run(['check', 'plan.md'])).code;
  const first = sandbox.run(['review', 'plan.md']);
  await comment(page, await roundOpens(page), 'Too short.');
  await decide(page, path, 'request_changes');
  expect(await first).toMatchObject({ code: 1, stdout: expect.stringMatching(/^changes_requested[^]*Too short/) });
  expect(await check()).toBe(1);

  sandbox.write('plan.md', '# Plan\n\nMore.\n');
  const second = sandbox.run(['review', 'plan.md', '--json']);
  await decide(page, await roundOpens(page), 'approve', 'Good.');
  const { code, stdout } = await second;
  expect([code, JSON.parse(stdout).round]).toMatchObject([0, { number: 2, status: 'approved', note: 'Good.' }]);
  expect(await check()).toBe(0);
  sandbox.write('plan.md', '# Plan\n\nLess.\n');
  expect(await check()).toBe(1);

  expect((await sandbox.run(['forget', 'plan.md'])).code).toBe(0);
  expect(await sandbox.feedback('plan.md')).toMatchObject({ round: null, threads: [] });
});

test('--once waits for every file, then prints the sidecars', async ({ sandbox }) => {
  const files = [sandbox.write('plan.md', '# Plan\n'), sandbox.write('docs/deep/spec.md', '# Spec\n')];
  const page = await WirePage.connect(sandbox);
  const running = sandbox.spawn(['plan.md', 'docs', '--once']);
  await running.printed(/verdict on 2 files/);
  await decide(page, files[0]!, 'approve');
  await decide(page, files[1]!, 'request_changes');
  const { code, stdout } = await running.finished;
  const sidecars = files.map((file) => file.replace(/md$/, 'annotations.yaml'));
  expect([code, stdout.trim().split('\n').slice(-2)]).toEqual([0, sidecars]);
  expect(sidecars.filter(existsSync)).toEqual(sidecars);
});

test('`apply` reads a pipe or a file in any encoding, and `export` prints', async ({ sandbox }) => {
  const file = sandbox.write('plan.md', 'Retry three times.\n');
  const edit = (selected: string) => JSON.stringify({ file, type: 'replace', selected, cursor: 6, replacement: '五' });
  expect((await sandbox.run(['apply', '-', '--dry-run'], { input: edit('three') })).code).toBe(0);
  expect((await sandbox.run(['apply', '-'], { input: edit('seven') })).code).toBe(1);
  expect((await sandbox.run(['apply', '-', '--root', sandbox.home], { input: edit('three') })).code).toBe(2);
  expect(sandbox.read('plan.md')).toBe('Retry three times.\n');
  sandbox.write('edits.jsonl', Buffer.from(`\ufeff${edit('three')}\r\n`, 'utf16le'));
  expect((await sandbox.run(['apply', 'edits.jsonl'])).code).toBe(0);
  expect((await sandbox.run(['export', 'plan.md', '--format', 'final'])).stdout).toBe('Retry 五 times.\n');
});

test('mistakes exit 2 and name their cause', async ({ sandbox }) => {
  for (const [args, cause] of [
    [['check', 'missing.md'], /missing\.md/],
    [['review', 'missing.md'], /missing\.md/],
    [['export', 'plan.md', '--format', 'pdf'], /sarif/],
    [['apply', 'missing.jsonl'], /missing\.jsonl/],
    [['stauts'], /stauts/],
    [['--once'], /PATH/],
  ] as const) {
    expect(await sandbox.run([...args]), args.join(' ')).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });
  }
});

test('help has examples, and completions know the commands', async ({ sandbox }) => {
  expect((await sandbox.run(['--help'])).stdout).toContain('markdown-mcp review plan.md');
  expect((await sandbox.run(['completions', 'bash'])).stdout).toContain('--auto-preview');
});
