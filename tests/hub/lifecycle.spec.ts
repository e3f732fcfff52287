import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, expect, isAlive, killProcess, test, until, WirePage, type Sandbox } from '../support';
import { localSocket, stranger } from './raw';

/** Longer than a hub stays up with no clients. */
const PAST_THE_GRACE_MS = 4000;

const status = async (sandbox: Sandbox) => JSON.parse((await sandbox.run(['status', '--json'])).stdout);
const startDetached = async (sandbox: Sandbox, env = {}) =>
  JSON.parse((await sandbox.run([], { executable: 'markdown-mcp-hub', env })).stdout);

test('of twenty hubs that start together, one serves', async ({ sandbox }) => {
  const reports = await Promise.all(Array.from({ length: 20 }, () => startDetached(sandbox)));
  expect(reports.map(({ type }) => type).sort()).toEqual([...Array(19).fill('alreadyRunning'), 'ready']);
});

test('five agents share one hub while a stranger holds the preferred port', async ({ sandbox }) => {
  const { port: taken } = await stranger(sandbox);
  sandbox.writeSettings({ preferredPort: taken });
  const paths = [1, 2, 3, 4, 5].map((n) => sandbox.write(`plan-${n}.md`, `# Plan ${n}`));
  const urls = await Promise.all(paths.map(async (path) => (await Agent.start(sandbox)).scope(path)));

  const { port } = await sandbox.hub();
  expect(port).toBeGreaterThan(61000);
  expect(urls.map((url) => new URL(url).port)).toEqual(Array(5).fill(String(port)));
  expect(await (await fetch(urls[0])).text()).toContain('MarkdownMCP');
  const { files, notices } = await status(sandbox);
  expect(files.map((tab: { path: string }) => tab.path).sort()).toEqual(paths);
  expect(notices.join()).toContain(`Port ${taken} is not free`);
  expect(JSON.parse(readFileSync(join(sandbox.state, 'settings.json'), 'utf8')).preferredPort).toBe(port);
});

test('after kill -9 the next hub has the same port and token', async ({ sandbox }) => {
  const first = await sandbox.startHub();
  await WirePage.connect(sandbox);
  const second = await sandbox.restartHub();
  expect(second.pid).not.toBe(first.pid);
  expect([second.port, second.token]).toEqual([first.port, first.token]);
});

test("the hub outlives its starter's process group and holds none of its pipes", async ({ sandbox }) => {
  const starter = sandbox.spawn([sandbox.write('plan.md', '# Plan')], { detached: true });
  await starter.printed(/http:/);
  const { pid } = await sandbox.hub();
  const other = localSocket(sandbox);
  other.hello();
  process.kill(-starter.child.pid!, 'SIGKILL');
  // This needs every copy of the starter's pipes to be closed.
  await starter.finished;

  expect((await status(sandbox)).pid).toBe(pid);
  if (process.platform === 'linux') {
    expect([0, 1, 2].map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`))).toEqual(Array(3).fill('/dev/null'));
  }
});

test('a page in use keeps the hub; an idle page and status calls do not', async ({ sandbox, agent }) => {
  await agent.scope(sandbox.write('plan.md', '# Plan'));
  const { pid } = await sandbox.hub();
  const [used, hidden] = [await WirePage.connect(sandbox), await WirePage.connect(sandbox)];
  used.send({ type: 'presence', visible: true, idleMs: 0 });
  hidden.send({ type: 'presence', visible: false, idleMs: 0 });
  await agent.close();
  await sleep(PAST_THE_GRACE_MS);
  expect(isAlive(pid)).toBe(true);

  used.send({ type: 'presence', visible: true, idleMs: 10 * 60_000 - 100 });
  await until('the hub to exit', async () => (await sandbox.run(['status'])) && !isAlive(pid));
  expect(readdirSync(sandbox.state)).not.toContain('hub.json');
  expect(readdirSync(sandbox.state)).toContain('hub.lock');
});

test('an idle page with an unanswered review keeps the hub', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan');
  await agent.call('review_markdown', { path, wait_seconds: 0 });
  const { pid } = await sandbox.hub();
  const page = await WirePage.connect(sandbox);
  page.send({ type: 'presence', visible: false, idleMs: 3_600_000 });
  await agent.close();
  await sleep(PAST_THE_GRACE_MS);
  expect(await page.request({ type: 'status' })).toMatchObject({ status: { pid, files: [{ awaitingReview: true }] } });
});

test('a client that arrives during shutdown gets a working hub', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', '# Plan');
  const { pid } = await sandbox.startHub();
  const agent = await Agent.start(sandbox);
  process.kill(pid, 'SIGTERM');
  await agent.scope(path);
  await until('a new hub with the file', async () => {
    const now = sandbox.liveHub();
    return now && now.pid !== pid && (await status(sandbox)).files?.length === 1;
  });
});

test('bridges are told of a stop, but not of a yield', async ({ sandbox }) => {
  const endings = [{ type: 'request', request: { id: '1', command: { type: 'stop' } } }, { type: 'yield' }];
  const heard = [];
  for (const ending of endings) {
    const { pid } = await sandbox.startHub();
    const [asking, other] = [localSocket(sandbox), localSocket(sandbox)];
    other.hello();
    await until('a welcome', () => other.messages.length);
    asking.hello();
    asking.send(ending);
    await Promise.all([asking.closed, other.closed, until('the hub to exit', () => !isAlive(pid))]);
    expect(existsSync(join(sandbox.state, 'hub.json'))).toBe(false);
    heard.push([asking, other].map(({ messages }) => messages.map(({ type }) => type).join()));
  }
  expect(heard).toEqual([
    ['welcome,response,stopped', 'welcome,stopped'],
    ['welcome', 'welcome'],
  ]);
});

test('a second hub in the foreground, or one on a taken port, says why it cannot run', async ({ sandbox }) => {
  const { port } = await stranger(sandbox);
  const foreground = (...args: string[]) => sandbox.run(['--foreground', ...args], { executable: 'markdown-mcp-hub' });
  expect(await foreground('--port', `${port}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(`:${port}`) });
  await sandbox.startHub();
  expect(await foreground()).toMatchObject({ code: 2, stderr: expect.stringContaining('already running') });
});

test('processes agree on the state directory although one lacks XDG_CONFIG_HOME', async ({ sandbox }) => {
  test.skip(process.platform !== 'linux', 'Only Linux reads the variable');
  // Also too long for a socket's path.
  const config = join(sandbox.home, 'c'.repeat(120));
  const usual = { MARKDOWN_MCP_HOME: undefined };
  expect(await startDetached(sandbox, { ...usual, XDG_CONFIG_HOME: config })).toEqual({ type: 'ready' });
  const { pid } = JSON.parse(readFileSync(join(config, 'markdown-mcp/hub.json'), 'utf8'));
  sandbox.defer(() => killProcess(pid));
  expect(await startDetached(sandbox, usual)).toEqual({ type: 'alreadyRunning' });
  expect((await sandbox.run(['stop'], { env: usual })).code).toBe(0);
});

test('the state directory is private, and a full log starts afresh', async ({ sandbox }) => {
  mkdirSync(sandbox.state, { mode: 0o755 });
  const log = join(sandbox.state, 'hub.log');
  writeFileSync(log, 'old\n'.repeat(200_000));
  await startDetached(sandbox);
  const mode = (name: string) => statSync(join(sandbox.state, name)).mode & 0o777;
  expect([mode('.'), mode('hub.json'), mode('token')]).toEqual([0o700, 0o600, 0o600]);
  await until('a new log', () => existsSync(log) && /^[^\n]*listens on/.test(readFileSync(log, 'utf8')));
});
