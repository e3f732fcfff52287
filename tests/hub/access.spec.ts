import { symlinkSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { WebSocketServer } from 'ws';
import type { Command, Fault, HubMessage, Response } from '../../web/src/wire';
import { expect, test, until, WirePage } from '../support';
import { rawGet, stranger, UPGRADE } from './raw';

const keyOf = (page: Page) => page.evaluate(() => JSON.parse(localStorage.getItem('key') ?? 'null'));

test('data routes and the socket need the token, the right Host and the right Origin', async ({ sandbox }) => {
  const { port, token, host } = await sandbox.startHub();
  const code = async (path: string, headers = {}) => (await rawGet(port, path, headers)).statusCode;
  const bearer = { authorization: `Bearer ${token}` };
  expect(host).toBe('127.0.0.1');
  for (const path of ['/ws', '/ws?nonce=1&proof=00', '/image?doc=/a.md&src=a.png', '/api/annotations?path=a.md']) {
    expect(await code(path, UPGRADE), path).toBe(401);
    expect(await code(path, { ...UPGRADE, authorization: `Bearer ${token}x` }), path).toBe(401);
  }
  const upgrade = (headers: object) => code('/ws', { ...UPGRADE, ...bearer, ...headers });
  expect(await upgrade({})).toBe(101);
  expect(await upgrade({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(101);
  for (const origin of ['http://site.example', `http://127.0.0.1:${port - 1}`, 'null']) {
    expect(await upgrade({ origin }), origin).toBe(403);
  }
  for (const name of ['site.example', '127.0.0.1.site.example', 'localhost.site.example']) {
    expect(await code('/', { host: `${name}:${port}` }), name).toBe(403);
  }

  const { headers } = await rawGet(port, '/');
  expect(headers['content-security-policy']).toMatch(
    /^default-src 'none';.*frame-ancestors 'none'; script-src 'self'( 'sha256-\S+')?$/,
  );
  expect(Object.keys(headers).filter((name) => name.startsWith('access-control'))).toEqual([]);
});

test("a link's code outlasts a restart, and is traded for a key that does too", async ({ sandbox, page }) => {
  const { url } = await (await WirePage.connect(sandbox)).scope(sandbox.write('my plans/計画 #1.md', '# First'));
  expect(url).not.toContain((await sandbox.hub()).token);
  await sandbox.run(['stop']);
  const { token } = await sandbox.startHub();

  await page.goto(url);
  await expect(page.locator('#document')).toContainText('First');
  await expect(page).not.toHaveURL(/code=/);
  expect(await keyOf(page)).not.toContain(token);

  await page.waitForLoadState('networkidle');
  await sandbox.killHub();
  sandbox.write('my plans/計画 #1.md', '# Second');
  await sandbox.startHub();
  await expect(page.locator('#document')).toContainText('Second');
  await page.goto('about:blank');
  await page.goto(url.replace(/code=\d+/, 'code=1'));
  await expect(page.locator('#document')).toContainText('Second');
});

test('a wrong code shows nothing until a good link is pasted', async ({ sandbox, page }) => {
  const { url } = await (await WirePage.connect(sandbox)).scope(sandbox.write('plan.md', '# Private plan'));
  await page.goto(url.replace(/code=\d/, 'code=9'));
  await expect(page.getByText('markdown-mcp status').first()).toBeVisible();
  await expect(page.locator('body')).not.toContainText('Private plan');
  await page.goto(url);
  await expect(page.locator('#document')).toContainText('Private plan');
});

test('a stranger on the old port learns nothing and shows nothing', async ({ sandbox, open }) => {
  sandbox.write('plan.md', '# Real plan');
  const page = await open('plan.md');
  await expect(page.locator('#document')).toContainText('Real plan');
  await page.waitForLoadState('networkidle');
  const key = await keyOf(page);
  const { port, token } = await sandbox.hub();
  const challenge = await (await sandbox.http('/challenge')).text();
  await sandbox.killHub();

  const { server } = await stranger(sandbox, port, challenge);
  const upgrades: string[] = [];
  const heard: string[] = [];
  let hungUp = false;
  server.on('request', (request) => heard.push(JSON.stringify([request.url, request.headers])));
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    upgrades.push(request.url!);
    heard.push(JSON.stringify([request.url, request.headers]));
    socket.on('message', (data: Buffer) => heard.push(`message ${data}`));
    socket.on('close', () => (hungUp = true));
    const proof = new URLSearchParams(request.url!.split('?')[1]).get('proof');
    socket.send(JSON.stringify({ type: 'welcome', version: '0.1.0', proof, imageKey: '', key: 'planted' }));
  });
  await until('the page to hang up', () => hungUp);
  expect(heard.join()).not.toMatch(new RegExp(`${key}|${token}|message |plan\\.md`));
  expect(await keyOf(page)).toBe(key);

  server.close().closeAllConnections();
  expect((await sandbox.startHub()).port).toBe(port);
  expect((await rawGet(port, upgrades[0], UPGRADE)).statusCode).toBe(401);
});

test('a page reaches only what was opened for it, and cannot stop the hub', async ({ sandbox, page }) => {
  const admin = await WirePage.connect(sandbox);
  const closed = sandbox.write('closed.md', '# Closed');
  await admin.scope(closed);
  await admin.request({ type: 'closeTab', path: closed });
  const inFolder = sandbox.write('docs/a.md', '# A');
  await admin.request({ type: 'openFolder', path: sandbox.path('docs'), open: 'never' });
  const other = sandbox.write('other.md', '# Other');

  const responses = new Map<string, Response>();
  let viewFault: Fault | undefined;
  let send = (text: string): void => void text;
  await page.routeWebSocket(/\/ws/, (socket) => {
    const hub = socket.connectToServer();
    send = (text) => hub.send(text);
    hub.onMessage((text) => {
      const message = JSON.parse(text.toString()) as HubMessage;
      if (message.type === 'viewFailed') viewFault = message.fault;
      if (message.type === 'response' && message.response.id.startsWith('test'))
        responses.set(message.response.id, message.response);
      else socket.send(text);
    });
  });
  await page.goto((await admin.scope(sandbox.write('plan.md', '# Plan'))).url);
  await expect(page.locator('#document')).toContainText('Plan');
  const outcome = async (command: Command) => {
    const id = `test-${responses.size}`;
    send(JSON.stringify({ type: 'request', request: { id, command } }));
    return (await until('a response', () => responses.get(id))).type;
  };

  expect(await outcome({ type: 'scope', path: closed, open: 'never' })).toBe('answered');
  expect(await outcome({ type: 'scope', path: inFolder, open: 'never' })).toBe('answered');
  expect(await outcome({ type: 'scope', path: other, open: 'never' })).toBe('refused');
  expect(await outcome({ type: 'document', path: other, action: { type: 'source', revision: null } })).toBe('refused');
  expect(await outcome({ type: 'openFolder', path: sandbox.work, open: 'never' })).toBe('refused');
  expect(await outcome({ type: 'stop' })).toBe('refused');
  const view = { path: other, revision: null, against: { type: 'lastLook' }, tracked: 'marked' };
  send(JSON.stringify({ type: 'show', serial: 1000, view, near: null }));
  expect(await until('the view to fail', () => viewFault)).toMatchObject({ kind: 'denied' });
});

test('only images that the document refers to are served, and never as active content', async ({ sandbox }) => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  for (const name of ['docs/shown.svg', 'docs/unnamed.svg', 'outside.svg', 'docs/notes.txt']) sandbox.write(name, svg);
  symlinkSync('notes.txt', sandbox.path('docs/disguised.svg'));
  sandbox.writeSettings({ allowedRoots: [sandbox.path('docs')] });
  const doc = sandbox.write('docs/plan.md', '![](shown.svg) ![](../outside.svg) ![](notes.txt) ![](disguised.svg)');
  await WirePage.open(sandbox, doc);
  const image = (src: string) => sandbox.http(`/image?${new URLSearchParams({ doc, src })}`);

  const shown = await image('shown.svg');
  expect(await shown.text()).toBe(svg);
  expect(shown.headers.get('content-type')).toBe('image/svg+xml');
  expect(shown.headers.get('content-security-policy')).toContain("sandbox; default-src 'none'");
  for (const src of ['unnamed.svg', '../outside.svg', 'notes.txt', 'disguised.svg']) {
    expect([400, 403, 404], src).toContain((await image(src)).status);
  }
});

test('the content security policy lets the page draw, and stops an inline script', async ({ sandbox, page, open }) => {
  const violations: string[] = [];
  await page.exposeFunction('violated', (directive: string) => violations.push(directive));
  await page.addInitScript('addEventListener("securitypolicyviolation", (event) => violated(event.violatedDirective))');
  sandbox.write('plan.md', '$n^2$\n\n```mermaid\ngraph LR\nA-->Drawn\n```\n\n```js\nconst a = 1;\n```\n');
  const worker = page.waitForEvent('worker');
  await open('plan.md');
  await expect(page.locator('#document .katex')).toBeVisible();
  await expect(page.locator('#document svg').getByText('Drawn')).toBeVisible();
  await worker;
  expect(violations).toEqual([]);

  await page.evaluate(() => document.body.append(Object.assign(document.createElement('script'), { text: 'ran = 1' })));
  await expect.poll(() => violations).toEqual(['script-src-elem']);
  expect(await page.evaluate('typeof ran')).toBe('undefined');
});
