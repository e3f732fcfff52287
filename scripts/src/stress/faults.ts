import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from '../../../tests/support/agent';
import { killProcess, Running } from '../../../tests/support/process';
import { executable } from '../../../tests/support/repository';
import { until } from '../../../tests/support/until';
import type { WirePage } from '../../../tests/support/wire-page';
import { comment } from '../common/actions';
import { times } from '../common/random';
import { assertComments, assertLive, openPlan, OWN_NAMESPACES, withNamespaces, type Scenario } from './scenario';

export const deletedState: Scenario = async ({ sandbox }) => {
  const { page, path } = await openPlan(sandbox);
  const { pid } = await sandbox.hub();
  await page.act(path, comment('Before'));
  rmSync(sandbox.state, { recursive: true, maxRetries: 5 });
  await assertLive(sandbox, page);
  await page.act(path, comment('After'));
  await (await Agent.start(sandbox)).scope(path);
  await assertComments(sandbox, ['Before', 'After']);
  await killProcess(pid);
  await assertComments(sandbox, ['Before', 'After']);
  return 'the preview went on, a new agent was served, and no comment was lost';
};

export const corruptStore: Scenario = async ({ sandbox, random }) => {
  const first = await openPlan(sandbox);
  await first.page.act(first.path, comment('Lost with the store'));
  await sandbox.killHub();
  for (const name of readdirSync(sandbox.state).filter((it) => it.startsWith('store.'))) {
    const file = join(sandbox.state, name);
    writeFileSync(file, Buffer.from(times(statSync(file).size, () => random.below(256))));
  }
  const { page, path } = await openPlan(sandbox);
  const notice = await noticeOn(page, /corrupt/);
  assert.ok(
    readdirSync(sandbox.state).some((name) => name.includes('corrupt')),
    'the store was not set aside',
  );
  await page.act(path, comment('Afresh'));
  await assertComments(sandbox, ['Afresh']);
  return notice;
};

export const stolenPort: Scenario = async ({ sandbox }) => {
  await sandbox.startHub();
  const { port, token } = await sandbox.killHub();
  const heard: string[] = [];
  const stranger = createServer((request, response) => {
    heard.push(`${request.url} ${request.rawHeaders}`);
    response.end('OK');
  });
  sandbox.defer(() => stranger.close());
  await once(stranger.listen(port, '127.0.0.1'), 'listening');

  const url = new URL(await (await Agent.start(sandbox)).scope(sandbox.path('plan.md')));
  assert.notEqual(Number(url.port), port);
  assert.equal(JSON.parse(readFileSync(join(sandbox.state, 'settings.json'), 'utf8')).preferredPort, Number(url.port));
  await assertLive(sandbox, (await openPlan(sandbox)).page);
  assert.ok(!heard.join().includes(token), 'the stranger was given the token');
  return 'the hub moved to another port, and kept it';
};

export const exhaustedWatches: Scenario = withNamespaces(async ({ sandbox }) => {
  // This limit belongs to the new user namespace, and so to this hub alone.
  const script = 'echo 0 > /proc/sys/user/max_inotify_watches && exec "$0" --foreground';
  const hub = new Running('unshare', [...OWN_NAMESPACES, 'sh', '-c', script, executable('markdown-mcp-hub')], {
    env: sandbox.env,
  });
  sandbox.defer(() => hub.kill());
  await until('the hub to start', () => sandbox.liveHub() ?? hub.child.exitCode !== null);
  if (/max_inotify_watches/.test(hub.stderr) && !sandbox.liveHub()) return `SKIPPED: ${hub.stderr.trim()}`;
  assert.equal(sandbox.liveHub()?.pid, hub.child.pid, hub.stderr);

  const { page } = await openPlan(sandbox);
  for (let save = 0; save < 3; save++) await assertLive(sandbox, page);
  return noticeOn(page, /watch/);
});

export const overflowedQueue: Scenario = async ({ sandbox }) => {
  const { page } = await openPlan(sandbox);
  const { pid } = await sandbox.hub();
  const capacity = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  // Two files in turn, since the system merges an event with an equal one before it.
  const others = [sandbox.write('a.txt', ''), sandbox.write('b.txt', '')];
  process.kill(pid, 'SIGSTOP');
  for (let event = 0; event < capacity + 1000; event++) utimesSync(others[event % 2]!, event, event);
  const seen = assertLive(sandbox, page);
  process.kill(pid, 'SIGCONT');
  await seen;
  await assertLive(sandbox, page);
  return `a save behind ${capacity + 1000} other events appeared, and so did the next`;
};

export const pausedHub: Scenario = async ({ sandbox, short }) => {
  const { page, path } = await openPlan(sandbox);
  const [{ pid }, agent] = [await sandbox.hub(), await Agent.start(sandbox)];
  await agent.scope(path);
  sandbox.defer(() => killProcess(pid));
  process.kill(pid, 'SIGSTOP');
  const waiting = Promise.all([assertLive(sandbox, page), page.act(path, comment('Meanwhile'))]);
  const calls = [agent, await Agent.start(sandbox)].map((it) => it.attempt('get_feedback', { path }));
  await sleep(short ? 1500 : 15_000);
  process.kill(pid, 'SIGCONT');

  await waiting;
  const errors = (await Promise.all(calls)).filter((result) => result.isError).map((result) => result.text);
  for (const error of errors) assert.match(error, /hub/i);
  await agent.scope(path);
  assert.equal(sandbox.liveHub()?.pid, pid, 'a second hub took over');
  await assertComments(sandbox, ['Meanwhile']);
  return `all caught up${errors.length > 0 ? `; a call meanwhile got: ${errors[0]}` : ''}`;
};

function noticeOn(page: WirePage, pattern: RegExp): Promise<string> {
  return until(`a notice like ${pattern}`, () => page.environment?.notices.find((notice) => pattern.test(notice)));
}
