import {
  closeSync,
  linkSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, until, WirePage } from '../support';

test('every settled version appears, with nothing blank or deleted on the way', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'version 0');
  const page = await WirePage.open(sandbox, path);
  await page.sees('version 0');
  const seen = new Set<string>();
  page.listeners.add(() => seen.add(`${page.tabs[0].state.type}, ${page.shown.blocks.length} block`));

  for (const n of [1, 2, 3]) {
    renameSync(sandbox.write('.plan.md.tmp', `version ${n}`), path);
    await page.sees(`version ${n}`);
  }
  renameSync(path, `${path}~`);
  await sleep(30);
  sandbox.write(path, 'version 4');
  await page.sees('version 4');
  const file = openSync(path, 'w');
  await sleep(10);
  writeSync(file, 'version 5');
  closeSync(file);
  await page.sees('version 5');
  expect([...seen]).toEqual(['live, 1 block']);
});

test('a write the instant that scoping returns appears, though its folders were missing', async ({
  sandbox,
  agent,
}) => {
  await agent.scope(sandbox.path('first.md'));
  const page = await WirePage.connect(sandbox);
  for (const name of ['now.md', 'a/b/c/now.md', 'a/b/d/e/now.md']) {
    await agent.scope(sandbox.path(name));
    page.show(sandbox.write(name, `written ${name}`));
    await page.sees(`written ${name}`);
  }
});

test('with no display and no browser, scoping gives the URL and says so', async ({ sandbox }) => {
  delete sandbox.env.MARKDOWN_MCP_NO_BROWSER;
  const preview = sandbox.spawn([sandbox.write('plan.md', '# Plan')], { env: { PATH: sandbox.home } });
  await preview.printed(/no display/);
  const { port, url } = await sandbox.hub();
  expect(preview.stdout).toContain(url);
  expect(preview.stdout).toContain(`-L ${port}:127.0.0.1:${port}`);
});

test('appends to an open file paint while they go on', async ({ sandbox }) => {
  const file = openSync(sandbox.write('plan.md', 'start\n\n'), 'a');
  const page = await WirePage.open(sandbox, 'plan.md');
  await page.sees('start');
  let count = 0;
  const writer = setInterval(() => writeSync(file, `line ${++count}.\n\n`), 1);
  sandbox.defer(() => (clearInterval(writer), closeSync(file)));
  await until('a paint during the writes', () => page.shown.html.includes('line 50.'));
  clearInterval(writer);
  await page.sees(`line ${count}.`);
});

test('a save that keeps the size and the time stamp appears', async ({ sandbox }) => {
  const save = (text: string) => utimesSync(sandbox.write('plan.md', text), 1e9, 1e9);
  save('before');
  const page = await WirePage.open(sandbox, 'plan.md');
  await page.sees('before');
  save('behind');
  await page.sees('behind');
});

test('a deleted file keeps its text, and comes back', async ({ sandbox }) => {
  const page = await WirePage.open(sandbox, sandbox.write('plan.md', 'last words'));
  await page.sees('last words');
  rmSync(sandbox.path('plan.md'));
  await until('the notice', () => page.tabs[0].state.type === 'deleted');
  expect(page.shown.html).toContain('last words');
  sandbox.write('plan.md', 'back again');
  await page.sees('back again');
});

test('saves through a symlink, to its target and over it all appear in one tab', async ({ sandbox }) => {
  const [link, target] = [sandbox.path('link.md'), sandbox.write('real/plan.md', 'first')];
  symlinkSync(target, link);
  const page = await WirePage.open(sandbox, link);
  await page.scope(target);
  sandbox.write(link, 'through the link');
  await page.sees('through the link');
  renameSync(sandbox.write('real/.tmp', 'over the target'), target);
  await page.sees('over the target');
  renameSync(sandbox.write('.tmp', 'over the link'), link);
  await until('the tab to follow', () => page.tabs.map((tab) => tab.path).join() === link);
  page.show(link);
  await page.sees('over the link');
});

test('saves go on appearing after the folder, or one above it, is replaced', async ({ sandbox }) => {
  const page = await WirePage.open(sandbox, sandbox.write('a/b/c/plan.md', 'original'));
  await page.sees('original');
  const saveAndSee = async (text: string) => (sandbox.write('a/b/c/plan.md', text), page.sees(text));
  for (const [index, folder] of ['a/b/c', 'a/b', 'a'].entries()) {
    renameSync(sandbox.path(folder), sandbox.path(`old-${index}`));
    await saveAndSee(`swapped ${folder}.`);
    await saveAndSee(`saved in ${folder}.`);
    rmSync(sandbox.path(folder), { recursive: true });
    await saveAndSee(`remade ${folder}.`);
    await saveAndSee(`saved again in ${folder}.`);
  }
});

test("the poll finds a write that sends no event to the file's folder", async ({ sandbox }) => {
  const path = sandbox.write('a/b/plan.md', 'before');
  mkdirSync(sandbox.path('x'));
  linkSync(path, sandbox.path('x/other-name'));
  const page = await WirePage.open(sandbox, path);
  await page.sees('before');
  sandbox.write('x/other-name', 'by another name');
  await page.sees('by another name');
});

test('a page that stops reading is not sent every version, and catches up', async ({ sandbox }) => {
  const version = (n: number) => `version ${n}.\n\n${`${n} `.padEnd(500_000, `${n}x`)}`;
  const path = sandbox.write('plan.md', version(0));
  const [stalled, reading] = [await WirePage.open(sandbox, path), await WirePage.open(sandbox, path)];
  await stalled.sees('version 0.');
  const revisions = new Set();
  stalled.listeners.add(() => revisions.add(stalled.shown.revision));
  stalled.socket.pause();
  for (let n = 1; n <= 30; n++) {
    renameSync(sandbox.write('.tmp', version(n)), path);
    await until(`version ${n}`, () => reading.shown.blocks[1]?.html.startsWith(`<p>${n} `));
  }
  stalled.socket.resume();
  await until('the last version', () => stalled.shown.blocks[1]?.html.startsWith('<p>30 '));
  expect(revisions.size).toBeLessThan(30);
});
