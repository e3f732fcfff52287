import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, until, WirePage, type Sandbox } from '../support';
import { freePort } from './raw';

const fileOf = (sandbox: Sandbox) => join(sandbox.state, 'settings.json');

for (const [text, named] of [
  ['{\n"allowedRoots": ["/nowhere"],\n}', /line 3/],
  ['{"historyLimit": "many"}', /historyLimit/],
  ['{"allowedRoots": ["docs"]}', /allowedRoots: "docs"/],
] as const) {
  test(`unreadable settings are kept, named and admit no file: ${named.source}`, async ({ sandbox }) => {
    sandbox.writeSettings({});
    writeFileSync(fileOf(sandbox), text);
    const page = await WirePage.connect(sandbox);
    const path = sandbox.write('plan.md', '# Plan');
    await expect(page.scope(path)).rejects.toThrow(named);
    await expect(page.request({ type: 'saveSettings', settings: page.environment!.settings })).rejects.toThrow(named);
    expect(readFileSync(fileOf(sandbox), 'utf8')).toBe(text);

    sandbox.writeSettings({});
    await until('the notice to go', () => page.environment?.notices.length === 0);
    await until('the file to be admitted', () => page.scope(path).catch(() => false));
  });
}

test('allowedRoots goes by component, after symlinks, and outlasts a broken edit', async ({ sandbox }) => {
  sandbox.writeSettings({ allowedRoots: [sandbox.path('docs')] });
  const page = await WirePage.connect(sandbox);
  await page.scope(sandbox.write('docs/plan.md', '# Plan'));
  const outside = sandbox.write('docs-private/secret.md', '# Secret');
  symlinkSync(outside, sandbox.path('docs/link.md'));
  symlinkSync(sandbox.path('elsewhere'), sandbox.path('docs/dangling'));
  const denied = ['docs-private/secret.md', 'docs/link.md', 'docs/dangling/new.md', 'docs/missing/../../new.md'];
  for (const name of denied) await expect(page.scope(`${sandbox.work}/${name}`), name).rejects.toThrow(/allowedRoots/);

  writeFileSync(fileOf(sandbox), '{ broken');
  await until('a notice', () => page.environment?.notices.join().includes('line 1'));
  await expect(page.scope(outside)).rejects.toThrow(/outside/);
});

test('allowedRoots is checked on each read', async ({ sandbox }) => {
  sandbox.writeSettings({ allowedRoots: [sandbox.path('docs')] });
  const path = sandbox.write('docs/plan.md', '# Plan');
  const page = await WirePage.open(sandbox, path);
  await page.sees('Plan');
  rmSync(path);
  symlinkSync(sandbox.write('secret.md', '# Secret'), path);
  await until('the tab to be refused', () => page.tabs[0].state.type === 'unreadable');
  expect(page.shown.html).not.toContain('Secret');
});

test('a link that comes and goes in the middle of a read is never followed', async ({ sandbox }) => {
  sandbox.writeSettings({ allowedRoots: [sandbox.path('allowed')] });
  const [path, secret] = [sandbox.write('allowed/plan.md', '# Plan'), sandbox.write('secret.md', '# Secret')];
  const page = await WirePage.open(sandbox, path);
  await page.sees('Plan');
  const seen = new Set<string>();
  page.listeners.add(() => seen.add(page.shown.html));
  for (let swap = 0; swap < 5000; swap++) {
    rmSync(path);
    symlinkSync(secret, path);
  }
  rmSync(path);
  sandbox.write(path, '# Back');
  await page.sees('Back');
  expect([...seen].join()).not.toContain('Secret');
});

test('saving keeps unknown keys, refuses a bad host, and reaches every page', async ({ sandbox }) => {
  sandbox.writeSettings({ fromANewerVersion: 1 } as object);
  const [page, other] = [await WirePage.connect(sandbox), await WirePage.connect(sandbox)];
  const { settings } = await until('the environment', () => page.environment);
  const save = (change: object) => page.request({ type: 'saveSettings', settings: { ...settings, ...change } });
  await expect(save({ bindHost: 'my laptop' })).rejects.toThrow(/bindHost/);
  await save({ theme: 'dark', authorName: 'Reviewer One' });
  await until('the other page to hear', () => other.environment?.author === 'Reviewer One');
  expect(JSON.parse(readFileSync(fileOf(sandbox), 'utf8'))).toMatchObject({ theme: 'dark', fromANewerVersion: 1 });
});

test('a restart moves the hub to the saved port', async ({ sandbox, page: window }) => {
  const path = sandbox.write('plan.md', '# Moving plan');
  const page = await WirePage.open(sandbox, path);
  const old = await sandbox.hub();
  const preferredPort = await freePort(sandbox);
  await page.request({ type: 'saveSettings', settings: { ...page.environment!.settings, preferredPort } });
  await until('the offer to restart', () => page.environment?.restartNeeded);

  const { url } = (await page.request({ type: 'restart' })) as { url: string };
  expect([new URL(url).port, (await sandbox.hub()).port]).toEqual([`${preferredPort}`, preferredPort]);
  await expect(fetch(old.url)).rejects.toThrow();
  await window.goto(url);
  await expect(window.locator('#document')).toContainText('Moving plan');
});
