import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, truncateSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from '../../../tests/support/agent';
import type { Sandbox } from '../../../tests/support/sandbox';
import { WirePage } from '../../../tests/support/wire-page';
import { comment } from '../common/actions';
import { rounded, timed } from '../common/numbers';
import { KB, MB } from '../common/plans';
import { peakResidentMiB } from '../common/usage';
import { assertLive, openPlan, type Scenario } from './scenario';

const MOST_GROWTH_MIB = 150;

export const limits: Scenario = async ({ sandbox, short }) => {
  // The short form runs a debug build beside other tests, where only a hang is a fault.
  const mostMs = short ? 10_000 : 1000;
  const { page, path } = await openPlan(sandbox);
  const [{ pid }, agent] = [await sandbox.hub(), await Agent.start(sandbox)];
  const tool = (name: string, args: Record<string, unknown>) => async (): Promise<string> => {
    const { text, isError } = await agent.attempt(name, args);
    return isError ? text : 'accepted';
  };
  const scope = (file: string): (() => Promise<string>) => tool('scope_markdown', { path: file });
  const sparse = (name: string, bytes: number): string => {
    truncateSync(sandbox.write(name, ''), bytes);
    return name;
  };
  mkdirSync(sandbox.path('folder.md'));
  execFileSync('mkfifo', [sandbox.path('pipe.md')]);
  const tooLong = 'x'.repeat(100 * KB + 1);
  const tooLarge = 'x'.repeat(16 * MB + 1);

  const cases: [string, () => Promise<string>, RegExp][] = [
    ['a file just over 50 MB', scope(sparse('large.md', 50 * MB + 1)), /50 M/],
    ['a file of 4 GB', scope(sparse('huge.md', 4096 * MB)), /50 M/],
    ['a folder', scope('folder.md'), /folder|directory/i],
    ['a FIFO', scope('pipe.md'), /regular|pipe|FIFO/i],
    ['a file that is not Markdown', scope(sandbox.write('notes.txt', 'Notes')), /Markdown/],
    ['nested quotes', scope(sandbox.write('quotes.md', `${'>'.repeat(100_000)} deep`)), /nest/i],
    [
      'nested emphasis',
      scope(sandbox.write('emphasis.md', `${'*a '.repeat(50_000)}b${' a*'.repeat(50_000)}`)),
      /nest/i,
    ],
    ['a long comment', () => page.act(path, comment(tooLong)).then(() => 'accepted', String), /100 K/],
    [
      'a long comment by an agent',
      tool('write_comment', { path, search_string: 'Drain', comment_text: tooLong }),
      /100 K/,
    ],
    [
      'a large tool call',
      tool('request_changes', { path, search_string: 'Drain', replacement_string: tooLarge }),
      /16 M/,
    ],
    [
      'a large message from a page',
      async () => (await WirePage.connect(sandbox)).act(path, comment(tooLarge)).then(() => 'accepted', String),
      /16 M|closed/,
    ],
    ['a large message on the socket', () => replyOnSocket(sandbox, tooLarge), /16 M/],
    ['a malformed message on the socket', () => replyOnSocket(sandbox, '{not json\n'), /malformed|invalid|JSON/i],
  ];
  const before = peakResidentMiB(pid);
  const faults: string[] = [];
  let slowest = 0;
  for (const [name, attempt, cause] of cases) {
    let message = '';
    const took = await timed(async () => (message = await Promise.race([attempt(), sleep(mostMs, 'no answer')])));
    if (!cause.test(message) || took >= mostMs)
      faults.push(`${name}, after ${rounded(took)} ms: ${message.slice(0, 200)}`);
    slowest = Math.max(slowest, took);
  }
  assert.deepEqual(faults, []);
  await assertLive(sandbox, page);
  const peak = peakResidentMiB(pid);
  assert.ok(peak - before < MOST_GROWTH_MIB, `The hub grew to ${peak} MiB`);
  return `${cases.length} inputs refused, the slowest in ${rounded(slowest)} ms; the hub's peak was ${rounded(peak)} MiB`;
};

async function replyOnSocket(sandbox: Sandbox, message: string): Promise<string> {
  const socket = connect(join(sandbox.state, 'hub.sock'));
  let reply = '';
  socket.on('data', (data) => (reply += data)).end(message);
  // The hub may hang up before all is written.
  await once(socket, 'close').catch(() => {});
  return reply;
}
