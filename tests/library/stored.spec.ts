import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, WirePage } from '../support';
import { ask, history } from './commands';

const FIRST = '# Plan\n\nRetry three times.\n\n## Cache\n\n- Keep it for **an hour**.\n- Drop `stale` keys.\n';

test('a store in format 1 opens whole', async ({ sandbox }) => {
  const text = FIRST.replace('three', 'five');
  const path = sandbox.write('plan.md', text);
  sandbox.writeSettings({});
  const dump = readFileSync(join(import.meta.dirname, 'store-format-1.sql'), 'utf8');
  const load = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())';
  execFileSync('python3', ['-c', load, join(sandbox.state, 'store.sqlite')], {
    input: dump.replaceAll('{path}', path),
  });

  expect(await sandbox.feedback('plan.md')).toMatchObject({
    approved: true,
    round: { number: 1, status: 'approved', note: 'My note.' },
    threads: [
      { quote: 'Retry', anchor: 'intact', addressed: true, replies: [{ comment: 'Done.' }] },
      { quote: 'three', current: 'five', status: 'resolved', applied: true },
    ],
    sections: [{ status: 'pending' }, { heading: 'Cache', status: 'approved' }],
    decisions: [{ old: 'three', new: 'five', undone: false }],
  });
  const page = await WirePage.open(sandbox, 'plan.md');
  expect((await page.sees('five')).drafts).toMatchObject([{ text: 'Half a' }]);
  expect(await history(page, path)).toEqual([text, FIRST]);
  expect((await ask(page, path, { type: 'log' }, 'log')).entries).toHaveLength(7);
});
