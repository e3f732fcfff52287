import { chmodSync, existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, expect, isAlive, Running, test, until, WirePage, type Sandbox } from '../support';
import { CHROMIUM_FLAGS, chromiumPath } from '../support/chromium';

test.skip(process.platform !== 'linux', 'The stand-ins are for a freedesktop system');

function script(sandbox: Sandbox, name: string, body: string): string {
  const path = sandbox.write(join(sandbox.home, 'bin', name), `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

/** Makes a stand-in the default browser. `launches` gives the arguments of each time it ran. */
function desktop(sandbox: Sandbox, name = 'chromium') {
  const log = join(sandbox.home, 'launches');
  const browser = script(sandbox, name, `echo "$@" >> ${log}`);
  script(sandbox, 'xdg-settings', 'echo chosen.desktop');
  sandbox.write(
    join(sandbox.home, '.local/share/applications/chosen.desktop'),
    `[Desktop Entry]\nExec=${browser} %U\n`,
  );
  delete sandbox.env.MARKDOWN_MCP_NO_BROWSER;
  Object.assign(sandbox.env, { PATH: join(sandbox.home, 'bin'), DISPLAY: 'stand-in' });
  const launches = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
  const opened = async (count: number) => {
    await until(`launch ${count}`, () => launches().length >= count && launches()[count - 1]);
    return launches().map((line) => line.split('/').at(-1));
  };
  return { launches, opened };
}

const pages = async (sandbox: Sandbox) => JSON.parse((await sandbox.run(['status', '--json'])).stdout).pages;

for (const [name, flags] of [
  ['google-chrome-stable', '--user-data-dir=PROFILE --no-first-run --no-default-browser-check '],
  ['firefox-esr', '--profile PROFILE '],
  ['epiphany', ''],
]) {
  test(`${name} is opened in its own way`, async ({ sandbox }) => {
    const { launches, opened } = desktop(sandbox, name);
    sandbox.spawn([sandbox.write('plan.md', '# Plan')]);
    await opened(1);
    const { url, token } = await sandbox.hub();
    expect(launches()[0].split('#code=')[0]).toBe(
      `${flags.replace('PROFILE', join(sandbox.state, 'browser-profile'))}${url}/`,
    );
    expect(launches()[0]).not.toContain(token);
  });
}

test('old and missing files open nothing, and their first writes open one window', async ({ sandbox }) => {
  const { opened } = desktop(sandbox);
  // The hub's own environment leads to no screen.
  await sandbox.startHub([], { env: { DISPLAY: undefined, PATH: '' } });
  const agent = await Agent.start(sandbox);
  utimesSync(sandbox.write('old.md', '# Old'), 1e9, 1e9);
  for (const name of ['old.md', 'missing.md', 'changed.md']) await agent.scope(sandbox.path(name));
  sandbox.write('changed.md', '# New');
  expect(await opened(1)).toEqual(['changed.md']);

  sandbox.write('missing.md', '# Written while the browser starts');
  await agent.scope(sandbox.write('also.md', '# Scoped while it starts'));
  const window = await WirePage.open(sandbox, 'missing.md');
  await window.sees('Written');
  await agent.scope(sandbox.write('later.md', '# Scoped while it is open'));
  window.close();
  await until('the window to close', async () => (await pages(sandbox)) === 0);

  sandbox.write('old.md', '# Changed after the window was closed');
  await agent.scope(sandbox.write('changed.md', '# Scoped again'));
  await agent.scope(sandbox.write('fresh.md', '# A new file'));
  expect(await opened(2)).toEqual(['changed.md', 'fresh.md']);
});

test('after a crash an open window is waited for, and a closed one stays closed', async ({ sandbox }) => {
  const { opened } = desktop(sandbox);
  await WirePage.connect(sandbox);
  const agent = await Agent.start(sandbox);
  await agent.scope(sandbox.path('missing.md'));
  await sandbox.killHub();
  await agent.scope(sandbox.write('during-reconnect.md', '# New'));
  const window = await WirePage.open(sandbox, 'during-reconnect.md');
  await window.sees('New');
  window.close();
  await until('the window to close', async () => (await pages(sandbox)) === 0);

  await sandbox.killHub();
  await agent.scope(sandbox.path('other-missing.md'));
  await agent.call('get_md_contents', { path: sandbox.write('missing.md', '# Written at last') });
  sandbox.spawn([sandbox.write('asked.md', '# Asked')]);
  expect(await opened(1)).toEqual(['asked.md']);
});

test('the setting stops writes from opening a window, but not a review', async ({ sandbox }) => {
  const { opened } = desktop(sandbox);
  sandbox.writeSettings({ openBrowserOnFirstFileEvent: false });
  const agent = await Agent.start(sandbox);
  await agent.scope(sandbox.write('quiet.md', '# Quiet'));
  await agent.call('review_markdown', { path: sandbox.write('review.md', '# Review'), wait_seconds: 0 });
  expect(await opened(1)).toEqual(['review.md']);
});

test('over SSH nothing opens, and the result holds the line that forwards the port', async ({ sandbox }) => {
  const { opened } = desktop(sandbox);
  const remote = await Agent.start(sandbox, { env: { SSH_CONNECTION: '192.0.2.1 50000 192.0.2.7 22' } });
  const result = await remote.call('scope_markdown', { path: sandbox.write('remote.md', '# Remote') });
  const { port } = await sandbox.hub();
  expect(result).toMatch(new RegExp(`ssh -N -L ${port}:127.0.0.1:${port} \\S*192.0.2.7`));
  sandbox.spawn([sandbox.write('local.md', '# Local')]);
  expect(await opened(1)).toEqual(['local.md']);
});

test('a browser that fails to start is reported', async ({ sandbox }) => {
  desktop(sandbox);
  sandbox.spawn([sandbox.write('plan.md', '# Plan')], { env: { BROWSER: script(sandbox, 'brave', 'exit 3') } });
  await until('a notice', async () => /did not open.*brave/.test((await sandbox.run(['status'])).stdout));
});

test('a real Chromium opens with the managed profile, and outlives the hub', async ({ sandbox }) => {
  const screen = new Running('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {});
  sandbox.defer(() => screen.kill('SIGTERM'));
  const [, display] = await screen.printed(/^(\d+)\n/);
  delete sandbox.env.MARKDOWN_MCP_NO_BROWSER;
  Object.assign(sandbox.env, { DISPLAY: `:${display}`, BROWSER: [chromiumPath(), ...CHROMIUM_FLAGS].join(' ') });

  const agent = await Agent.start(sandbox);
  await agent.scope(sandbox.write('plan.md', '# Plan'));
  const pidFile = join(sandbox.state, 'browser.pid');
  const pid = Number(await until('the browser', () => existsSync(pidFile) && readFileSync(pidFile, 'utf8')));
  sandbox.defer(() => (process.kill(pid), until('the browser to exit', () => !isAlive(pid))));
  await until('its page', async () => (await pages(sandbox)) === 1);
  expect(existsSync(join(sandbox.state, 'browser-profile/Default'))).toBe(true);

  await sandbox.run(['stop']);
  await agent.scope(sandbox.write('second.md', '# Second'));
  await until('the same page to come back', async () => (await pages(sandbox)) === 1);
  expect(isAlive(pid)).toBe(true);
});
