import { once } from 'node:events';
import { copyFileSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Agent, executable, expect, isAlive, Running, test, until, WirePage } from '../support';

test('after each crash the bridge starts a hub and registers its files, uncalled', async ({ sandbox, agent }) => {
  await agent.scope(sandbox.path('plan.md'));
  for (let crash = 0; crash < 2; crash++) {
    const dead = await sandbox.killHub();
    expect((await sandbox.hub()).pid).not.toBe(dead.pid);
    const page = await WirePage.connect(sandbox);
    await until('the tab', () => page.tabs.some((tab) => tab.path === sandbox.path('plan.md')));
  }
});

test('after `stop` the bridge waits for the next call', async ({ sandbox, agent }) => {
  await agent.scope(sandbox.path('plan.md'));
  expect((await sandbox.run(['stop'])).stdout).toContain('Stopped');
  // Several times what a bridge takes to replace a crashed hub.
  await new Promise((resolve) => setTimeout(resolve, 600));
  expect(JSON.parse((await sandbox.run(['status', '--json'])).stdout)).toEqual({ running: false });
  await agent.scope(sandbox.path('plan.md'));
  expect((await sandbox.run(['status'])).stdout).toContain(sandbox.path('plan.md'));
});

test('a paused hub delays no listing, fails a call clearly, and serves again once resumed', async ({
  sandbox,
  agent,
}) => {
  await agent.scope(sandbox.path('plan.md'));
  const { pid } = await sandbox.hub();
  process.kill(pid, 'SIGSTOP');
  const late = await Agent.start(sandbox);
  expect((await late.client.listTools()).tools).toHaveLength(9);
  const failed = { isError: true, text: expect.stringContaining(`(process ${pid}) is not responding`) };
  const scope = (caller: Agent) => caller.attempt('scope_markdown', { path: 'plan.md' });
  expect(await Promise.all([scope(agent), scope(late)])).toEqual([failed, failed]);
  process.kill(pid, 'SIGCONT');
  expect(await Promise.all([scope(agent), scope(late)])).toMatchObject([{ isError: false }, { isError: false }]);
});

test('an older hub is asked to yield, and ours takes over', async ({ sandbox }) => {
  mkdirSync(sandbox.state, { mode: 0o700 });
  const heard: string[] = [];
  const older = createServer((socket) => {
    createInterface(socket).on('line', (line) => {
      const { type } = JSON.parse(line) as { type: string };
      heard.push(type);
      if (type === 'hello') return socket.write('{"type":"welcome","version":"0.0.1","pid":1}\n');
      older.close();
      socket.end();
    });
  });
  await once(older.listen(join(sandbox.state, 'hub.sock')), 'listening');
  await (await Agent.start(sandbox)).scope(sandbox.path('plan.md'));
  expect(heard).toEqual(['hello', 'yield']);
  expect(isAlive((await sandbox.hub()).pid)).toBe(true);
});

test('the reason why a hub cannot start reaches the agent', async ({ sandbox }) => {
  mkdirSync(join(sandbox.state, 'hub.lock'), { recursive: true });
  const agent = await Agent.start(sandbox);
  const text = expect.stringMatching(/could not start.*hub\.lock/);
  expect(await agent.attempt('scope_markdown', { path: 'plan.md' })).toEqual({ isError: true, text });
});

test('a missing hub executable is named', async ({ sandbox }) => {
  copyFileSync(executable('markdown-mcp'), sandbox.path('markdown-mcp'));
  const { code, stderr } = await new Running(sandbox.path('markdown-mcp'), ['plan.md'], { env: sandbox.env }).finished;
  expect(code).toBe(2);
  expect(stderr).toContain(sandbox.path('markdown-mcp-hub'));
});
