import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test, WirePage } from '../support';
import { ask, commentOn, history } from './commands';

const host = { type: 'replace', text: 'host\nor pod' } as const;

const savedAs = {
  'UTF-8 with a BOM and CRLF': (text: string) => Buffer.from(text),
  'UTF-16 LE': (text: string) => Buffer.from(text, 'utf16le'),
  'UTF-16 BE': (text: string) => Buffer.from(text, 'utf16le').swap16(),
};
for (const [name, encode] of Object.entries(savedAs)) {
  test(`a write keeps ${name}, the permissions and the symlink`, async ({ sandbox }) => {
    const text = '\uFEFF# 手順\r\n\r\nDrain the node.';
    const path = sandbox.write('real.md', encode(text));
    chmodSync(path, 0o640);
    symlinkSync(path, sandbox.path('link.md'));
    const page = await WirePage.open(sandbox, 'link.md');
    const { id } = await ask(page, path, commentOn(text, 'node', host), 'thread');
    await page.act(sandbox.path('link.md'), { type: 'applySuggestion', thread: id });

    expect(readFileSync(path)).toEqual(encode(text.replace('node', 'host\r\nor pod')));
    expect(statSync(path).mode & 0o777).toBe(0o640);
    expect(lstatSync(sandbox.path('link.md')).isSymbolicLink()).toBe(true);
    expect(readdirSync(sandbox.work).sort()).toEqual(['link.md', 'real.md']);
  });
}

test('a suggestion is refused on changed text and on a read-only file', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'Drain the node.\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  const { id } = await ask(page, path, commentOn('Drain the node.\n', 'node', host), 'thread');
  const apply = () => page.act(path, { type: 'applySuggestion', thread: id });

  sandbox.write('plan.md', 'Drain the cluster.\n');
  await expect(apply()).rejects.toThrow('has changed');
  sandbox.write('plan.md', 'Now drain the node.\n');
  chmodSync(path, 0o444);
  await expect(apply()).rejects.toThrow('read-only');
  expect(sandbox.read('plan.md')).toBe('Now drain the node.\n');
  expect((await sandbox.feedback('plan.md')).threads).toMatchObject([{ status: 'open', applied: false }]);
});

test('a retried command is carried out once, also by the next hub', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'Drain the node.\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  const comment = commentOn('Drain the node.\n', 'node', { type: 'insert', text: ' pool' });
  const started = await page.act(path, comment, 'request-1');
  const apply = { type: 'applySuggestion', thread: (started as { id: string }).id } as const;
  const written = await page.act(path, apply, 'request-2');

  await sandbox.restartHub();
  const next = await WirePage.connect(sandbox);
  expect(await next.act(path, comment, 'request-1')).toEqual(started);
  expect(await next.act(path, apply, 'request-2')).toEqual(written);
  expect(sandbox.read('plan.md')).toBe('Drain the node pool.\n');
  expect((await sandbox.feedback('plan.md')).threads).toHaveLength(1);
});

test('restoring keeps the text that it replaces, and never overwrites an unseen one', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', 'Old text.\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  const old = (await page.sees('Old')).revision!;
  sandbox.write('plan.md', 'Newer text.\n');
  const newer = (await page.sees('Newer')).revision!;
  await expect(page.act(path, { type: 'restore', revision: old, over: old })).rejects.toThrow('has changed');

  await page.act(path, { type: 'restore', revision: old, over: newer });
  expect(sandbox.read('plan.md')).toBe('Old text.\n');
  expect(await history(page, path)).toEqual(['Old text.\n', 'Newer text.\n']);
});

for (const suggestion of [
  { type: 'delete' },
  { type: 'replace', text: 'fresh ' },
  { type: 'insert', text: 'big ' },
] as const) {
  test(`the agent hears of an applied ${suggestion.type}, and of undoing it`, async ({ sandbox }) => {
    const text = '# Plan\n\nDrain the stale node first.\n';
    const path = sandbox.write('plan.md', text);
    const page = await WirePage.open(sandbox, 'plan.md');
    const { id } = await ask(page, path, commentOn(text, 'stale ', suggestion), 'thread');
    await page.act(path, { type: 'applySuggestion', thread: id });
    sandbox.write('plan.md', `Intro.\n\n${sandbox.read('plan.md')}`);
    expect((await sandbox.feedback('plan.md')).decisions).toMatchObject([{ kind: 'applied', undone: false }]);
    sandbox.write('plan.md', `A longer intro.\n\n${text}`);
    expect((await sandbox.feedback('plan.md')).decisions).toMatchObject([{ kind: 'applied', undone: true }]);
  });
}
