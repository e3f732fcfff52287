import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client as FirstClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Agent, executable, expect, isAlive, REPOSITORY, test, WirePage } from '../support';
import { RawClient } from './raw-client';

const run = promisify(execFile);

for (const [version, mode] of [
  ['2025-11-25', 'legacy'],
  ['2026-07-28', 'auto'],
  ['2026-07-28', { pin: '2026-07-28' }],
] as const) {
  test(`the TypeScript client works in ${version}, asked for as ${JSON.stringify(mode)}`, async ({ sandbox }) => {
    const agent = await Agent.start(sandbox, { client: { versionNegotiation: { mode } } });
    const path = sandbox.write('plan.md', '# Plan\n');
    expect(agent.client.getNegotiatedProtocolVersion()).toBe(version);
    expect(agent.client.getInstructions()).toContain('review_markdown');
    expect((await agent.client.listTools()).tools).toHaveLength(9);
    expect(await agent.call('scope_markdown', { path })).toContain(path);
    expect(await agent.call('review_markdown', { path, wait_seconds: 0 })).toMatch(/^pending/);
  });
}

test('the first TypeScript SDK works', async ({ sandbox }) => {
  const client = new FirstClient({ name: 'test-agent', version: '1' });
  sandbox.defer(() => client.close());
  await client.connect(new StdioClientTransport({ command: executable('markdown-mcp'), env: sandbox.env }));
  expect((await client.listTools()).tools).toHaveLength(9);
  const result = await client.callTool({ name: 'scope_markdown', arguments: { path: sandbox.path('plan.md') } });
  expect(result.content).toEqual([{ type: 'text', text: expect.stringContaining('http://') }]);
});

test('the Python client works in both eras', async ({ sandbox }) => {
  test.slow();
  const python = await pythonWith('mcp==2.4.1');
  const script = join(REPOSITORY, 'tests/bridge/python_client.py');
  const scope = async (mode: string) => {
    const args = [script, executable('markdown-mcp'), mode, sandbox.path('plan.md')];
    return JSON.parse((await run(python, args, { env: sandbox.env })).stdout) as unknown;
  };
  const text = expect.stringContaining('http://');
  expect(await Promise.all([scope('legacy'), scope('auto')])).toEqual([
    { version: '2025-11-25', tools: 9, text },
    { version: '2026-07-28', tools: 9, text },
  ]);
});

test('a client that strips the environment shares the hub of one that does not', async ({ sandbox }) => {
  delete sandbox.env.MARKDOWN_MCP_HOME;
  sandbox.defer(() => sandbox.run(['stop']));
  const env = { XDG_CONFIG_HOME: join(sandbox.home, 'elsewhere'), TMPDIR: sandbox.work, XDG_RUNTIME_DIR: sandbox.work };
  const full = await Agent.start(sandbox, { env });
  await full.scope(sandbox.path('a.md'));
  const stripped = await Agent.start(sandbox, { cwd: '/' });
  await stripped.scope(sandbox.path('b.md'));
  const { stdout } = await sandbox.run(['status', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ running: true, files: [{}, {}] });
});

const stops: Record<string, (pid: number, client: RawClient) => void> = {
  'the end of its input': (_, client) => client.server.child.stdin.end(),
  SIGINT: (pid) => process.kill(pid, 'SIGINT'),
  SIGTERM: (pid) => process.kill(pid, 'SIGTERM'),
  'SIGTERM to its group': (pid) => process.kill(-pid, 'SIGTERM'),
  'SIGKILL to its group': (pid) => process.kill(-pid, 'SIGKILL'),
};

for (const [name, stop] of Object.entries(stops)) {
  test(`a waiting server ends on ${name}, and the hub that it started lives on`, async ({ sandbox }) => {
    const client = await RawClient.start(sandbox);
    await client.startWaiting(sandbox.write('plan.md', '# Plan\n'));
    const hub = await sandbox.hub();
    const page = await WirePage.open(sandbox, 'plan.md');
    stop(client.server.child.pid!, client);
    // This waits for the pipes to close as well, so the hub holds none of them.
    await client.server.finished;
    sandbox.write('plan.md', '# Still here\n');
    await page.sees('Still here');
    expect(isAlive(hub.pid)).toBe(true);
  });
}

test('the hub is no descendant of the server, so killing the tree spares it', async ({ sandbox, agent }) => {
  await agent.scope(sandbox.path('plan.md'));
  const ancestors: number[] = [];
  for (let { pid } = await sandbox.hub(); pid > 1; ancestors.push(pid)) {
    pid = Number((await run('ps', ['-o', 'ppid=', '-p', String(pid)])).stdout);
  }
  expect(ancestors).not.toContain(agent.transport.pid);
});

test('a call that is under way at the end of input is still answered', async ({ sandbox }) => {
  const client = await RawClient.start(sandbox);
  await client.call('scope_markdown', { path: 'first.md' });
  const scoped = client.call('scope_markdown', { path: 'plan.md' });
  client.server.child.stdin.end();
  expect(await scoped).toContain(sandbox.path('plan.md'));
  expect((await client.server.finished).code).toBe(0);
});

test('no input at all is no error', async ({ sandbox }) => {
  // A hub that is still starting would outlive the sandbox.
  await sandbox.startHub();
  expect(await sandbox.run([])).toEqual({ code: 0, stdout: '', stderr: '' });
});

async function pythonWith(requirement: string): Promise<string> {
  const venv = join(REPOSITORY, 'target/python-client');
  const python = join(venv, 'bin/python');
  const stamp = join(venv, requirement);
  if (!existsSync(stamp)) {
    await run('python3', ['-m', 'venv', '--clear', venv]);
    await run(python, ['-m', 'pip', 'install', '--quiet', requirement]);
    writeFileSync(stamp, '');
  }
  return python;
}
