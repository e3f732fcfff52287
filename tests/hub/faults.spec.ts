import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { executable, expect, Running, test, WirePage, type Sandbox } from '../support';

/** Namespaces of its own let a test mount and set limits without touching the machine's. */
const UNSHARE = ['--user', '--map-root-user', '--mount'];

function inNamespace(sandbox: Sandbox, setUp: string, command: string[]): Running {
  test.skip(
    spawnSync('unshare', [...UNSHARE, 'sh', '-c', setUp], { env: sandbox.env }).status !== 0,
    'No user namespaces',
  );
  const running = new Running('unshare', [...UNSHARE, 'sh', '-c', `${setUp} && exec "$@"`, 'sh', ...command], {
    env: sandbox.env,
  });
  sandbox.defer(() => running.kill());
  return running;
}

test('a deleted state directory is written again, with nothing lost', async ({ sandbox, agent }) => {
  sandbox.writeSettings({ allowedRoots: [sandbox.work] });
  const path = sandbox.write('plan.md', '# Plan');
  await agent.scope(path);
  await agent.call('write_comment', { path, search_string: 'Plan', comment_text: 'Keep me.', in_file: false });
  const before = await sandbox.hub();
  rmSync(sandbox.state, { recursive: true });
  expect(await sandbox.hub()).toEqual(before);

  await sandbox.killHub();
  expect((await sandbox.feedback(path)).threads).toMatchObject([{ comment: 'Keep me.' }]);
  expect(await sandbox.hub()).toMatchObject({ port: before.port, token: before.token });
  await expect(agent.scope(join(sandbox.home, 'outside.md'))).rejects.toThrow(/allowedRoots/);
});

test('a deleted socket comes back', async ({ sandbox, agent }) => {
  await agent.scope(sandbox.path('plan.md'));
  const { pid } = await sandbox.hub();
  rmSync(join(sandbox.state, 'hub.sock'));
  await sandbox.feedback(sandbox.write('plan.md', '# Plan'));
  expect((await sandbox.hub()).pid).toBe(pid);
});

test('a hub with no clients leaves when its state directory is deleted', async ({ sandbox }) => {
  const hub = sandbox.spawn(['--foreground'], { executable: 'markdown-mcp-hub' });
  await hub.printed(/listens/);
  rmSync(sandbox.state, { recursive: true });
  expect(await hub.finished).toMatchObject({ code: 2, stderr: expect.stringContaining('were deleted') });
  expect(existsSync(sandbox.state)).toBe(false);
});

test('a read-only state directory is named in the error', async ({ sandbox }) => {
  mkdirSync(sandbox.state, { mode: 0o700 });
  const readOnly = 'mount -t tmpfs -o ro,mode=700 none "$MARKDOWN_MCP_HOME"';
  const command = [executable('markdown-mcp'), sandbox.write('plan.md', '# Plan')];
  const { code, stderr } = await inNamespace(sandbox, readOnly, command).finished;
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`${sandbox.state}.*Read-only`));
});

for (const limit of ['max_inotify_watches', 'max_inotify_instances']) {
  test(`with ${limit} exhausted, saves still appear and the person is told`, async ({ sandbox }) => {
    inNamespace(sandbox, `echo 0 > /proc/sys/user/${limit}`, [executable('markdown-mcp-hub'), '--foreground']);
    await sandbox.hub();
    const page = await WirePage.open(sandbox, sandbox.write('plan.md', 'before'));
    await page.sees('before');
    sandbox.write('plan.md', 'after');
    await page.sees('after');
    expect(page.environment?.notices).toEqual([expect.stringContaining('fs.inotify')]);
  });
}

test('a save that an overflowing event queue dropped appears', async ({ sandbox }) => {
  test.skip(process.platform !== 'linux', "The queue is inotify's");
  const hub = sandbox.spawn(['--foreground'], { executable: 'markdown-mcp-hub' });
  await sandbox.hub();
  const page = await WirePage.open(sandbox, sandbox.write('plan.md', 'before'));
  await page.sees('before');

  hub.child.kill('SIGSTOP');
  // Two files, since the queue merges equal events that follow each other.
  const noise = ['a', 'b'].map((name) => openSync(sandbox.path(name), 'w'));
  const capacity = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  for (let n = 0; n < capacity + 2000; n++) writeSync(noise[n % 2], 'x');
  noise.forEach(closeSync);
  sandbox.write('plan.md', 'after');
  hub.child.kill('SIGCONT');
  await hub.printed(/dropped file events/);
  await page.sees('after');
});
