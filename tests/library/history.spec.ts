import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, WirePage } from '../support';
import { ask, commentOn, history } from './commands';

test('a burst of saves is one entry, and the history survives a crash', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'first\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  await page.sees('first');
  for (let save = 1; save <= 20; save++) {
    sandbox.write('plan.md', `save number ${save}\n`);
    await sleep(5);
  }
  await page.sees('number 20');
  expect(await history(page, path)).toEqual(['save number 20\n', 'first\n']);

  await sandbox.restartHub();
  expect(await history(await WirePage.connect(sandbox), path)).toEqual(['save number 20\n', 'first\n']);
});

test('pruning leaves the baseline and the revision that a comment is on', async ({ sandbox }) => {
  sandbox.writeSettings({ historyLimit: 2 });
  const path = sandbox.write('plan.md', 'version 0\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  await page.sees('version 0');
  for (let version = 1; version <= 5; version++) {
    sandbox.write('plan.md', `version ${version}\n`);
    await page.sees(`version ${version}`);
    if (version === 2) await page.act(path, commentOn('version 2\n', 'version'));
    await history(page, path);
  }
  expect(await history(page, path)).toEqual([5, 4, 2, 0].map((version) => `version ${version}\n`));
});

test('marks gather until the baseline moves, also across a restart', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'One apple.\n\nTwo pears.\n');
  let page = await WirePage.open(sandbox, 'plan.md');
  expect((await page.sees('apple')).marks).toEqual([]);
  sandbox.write('plan.md', 'One cherry.\n\nTwo pears.\n');
  await page.sees('cherry');
  await sandbox.killHub();
  sandbox.write('plan.md', 'One cherry.\n\nTwo lemons.\n');

  page = await WirePage.open(sandbox, 'plan.md');
  const shown = await page.sees('lemons');
  expect(shown.marks.map((mark) => mark.was)).toEqual(['apple', 'pears']);
  await expect.poll(() => page.tabs[0].unread).toBe(true);
  await page.act(path, { type: 'markRead', revision: shown.revision! });
  await expect.poll(() => [page.tabs[0].unread, shown.marks]).toEqual([false, []]);
});

test('a file that was deleted while no hub ran keeps its last text', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'Last words.\n');
  await (await WirePage.open(sandbox, 'plan.md')).sees('Last words');
  await sandbox.run(['stop']);
  rmSync(path);
  const page = await WirePage.connect(sandbox);
  page.show(path);
  await page.sees('Last words');
  await expect.poll(() => page.tabs[0].state).toEqual({ type: 'deleted' });
});

test('forget leaves no trace in the state directory', async ({ sandbox }) => {
  sandbox.writeSettings({ historyLimit: 1 });
  const path = sandbox.write('plan.md', 'hunter2 at first\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  await page.act(path, commentOn('hunter2 at first\n', 'hunter2'));
  for (const word of ['pruned', 'latest']) {
    sandbox.write('plan.md', `hunter2 ${word} `.repeat(2000));
    await page.sees(word);
    await history(page, path);
  }
  const holding = () =>
    readdirSync(sandbox.state, { withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(sandbox.state, entry.name)).includes('hunter2'))
      .map((entry) => entry.name);
  expect(holding()).not.toEqual([]);

  expect((await sandbox.run(['forget', path])).code).toBe(0);
  await expect.poll(() => page.tabs).toEqual([]);
  expect(holding()).toEqual([]);
  await sandbox.run(['stop']);
  expect(holding()).toEqual([]);
});

test('a forgotten file stays forgotten when its agent names it to the next hub', async ({ sandbox, agent }) => {
  const [forgotten, kept] = [sandbox.write('a.md', '# A\n'), sandbox.write('b.md', '# B\n')];
  const files = async () => JSON.parse((await sandbox.run(['status', '--json'])).stdout).files;
  for (const path of [forgotten, kept]) await agent.scope(path);
  await sandbox.run(['forget', forgotten]);
  await sandbox.killHub();
  await agent.scope(kept);
  expect(await files()).toMatchObject([{ path: kept }]);
  await agent.scope(forgotten);
  expect(await files()).toMatchObject([{ path: kept }, { path: forgotten }]);
});

test('a store from a newer version is refused untouched', async ({ sandbox }) => {
  sandbox.write('plan.md', 'Text.\n');
  await (await WirePage.open(sandbox, 'plan.md')).sees('Text');
  await sandbox.run(['stop']);
  const store = join(sandbox.state, 'store.sqlite');
  const bytes = readFileSync(store);
  bytes.writeUInt32BE(99, 60);
  for (const suffix of ['-wal', '-shm']) rmSync(store + suffix, { force: true });
  writeFileSync(store, bytes);

  const { code, stderr } = await sandbox.run(['feedback', 'plan.md']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('newer version')]);
  expect(readFileSync(store).equals(bytes)).toBe(true);
});

test('a corrupt store is set aside, and the person is told', async ({ sandbox }) => {
  sandbox.writeSettings({});
  writeFileSync(join(sandbox.state, 'store.sqlite'), 'not a database '.repeat(500));
  const path = sandbox.write('plan.md', 'Text.\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  await ask(page, path, commentOn('Text.\n', 'Text'), 'thread');
  expect(page.environment?.notices).toEqual([expect.stringContaining('corrupt')]);
  const aside = readdirSync(sandbox.state).find((name) => name.includes('corrupt'))!;
  expect(readFileSync(join(sandbox.state, aside), 'utf8')).toBe('not a database '.repeat(500));
});

test('a store that is deleted under the hub loses nothing', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'One two.\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  await page.act(path, commentOn('One two.\n', 'One'));
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(sandbox.state, `store.sqlite${suffix}`));
  await page.act(path, commentOn('One two.\n', 'two'));
  await sandbox.killHub();
  expect((await sandbox.feedback('plan.md')).threads.map((thread) => thread.quote)).toEqual(['One', 'two']);
});
