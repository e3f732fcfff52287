import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test, WirePage } from '../support';
import { localSocket } from './raw';

test('what cannot be shown is refused with its cause, and the hub carries on', async ({ sandbox, agent }) => {
  sandbox.writeSettings({ allowedRoots: [sandbox.work] });
  mkdirSync(sandbox.path('folder.md'));
  execFileSync('mkfifo', [sandbox.path('pipe.md')]);
  sandbox.write('notes.txt', 'text');
  truncateSync(sandbox.write('huge.md', ''), 50 * 1024 * 1024 + 1);
  sandbox.write('deep.md', `${'>'.repeat(100_000)} deep`);
  symlinkSync('loop.md', sandbox.path('loop.md'));
  const causes = {
    'folder.md': /folder\.md.*folder/,
    'pipe.md': /pipe\.md.*(regular|FIFO|pipe)/,
    'notes.txt': /Markdown/,
    'huge.md': /50 M/,
    '../outside.md': /allowedRoots/,
    'deep.md': /nest/,
    'loop.md': /links/,
  };

  await agent.scope(sandbox.write('plan.md', '# Plan'));
  const { pid } = await sandbox.hub();
  for (const [name, cause] of Object.entries(causes)) {
    const result = await agent.attempt('scope_markdown', { path: sandbox.path(name) });
    expect(result, name).toEqual({ isError: true, text: expect.stringMatching(cause) });
  }
  const answer = await (await WirePage.connect(sandbox)).request({ type: 'status' });
  expect(answer).toMatchObject({ status: { pid, files: [{ path: sandbox.path('plan.md') }] } });
});

test('a malformed socket message ends only its own connection', async ({ sandbox }) => {
  const page = await WirePage.connect(sandbox);
  const cases: [string, RegExp][] = [
    ['not json', /malformed.*column/],
    ['{"type":"dance"}', /dance/],
    ['{"type":"yield"}', /hello/],
    [`{"desktop":${'['.repeat(100_000)}`, /recursion/],
    ['x'.repeat(16 * 1024 * 1024), /16 MB/],
  ];
  for (const [line, reason] of cases) {
    const client = localSocket(sandbox);
    client.send(line);
    await client.closed;
    expect(client.messages).toEqual([{ type: 'malformed', reason: expect.stringMatching(reason) }]);
  }
  const other = await WirePage.connect(sandbox);
  other.socket.send('not json');
  await new Promise((resolve) => other.socket.on('close', resolve));
  expect((await page.request({ type: 'status' })).type).toBe('status');
});
