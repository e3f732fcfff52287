// Clients that say exactly what a test tells them to, and a stranger that takes a port.

import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type Server } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Sandbox } from '../support';

/** Sends lines on the hub's local socket. */
export function localSocket(sandbox: Sandbox) {
  const socket = connect(join(sandbox.state, 'hub.sock'));
  sandbox.defer(() => socket.destroy());
  const lines = createInterface(socket);
  // The hub hangs up on a message that is too long while it is still being sent.
  lines.on('error', () => {});
  const messages: Record<string, unknown>[] = [];
  lines.on('line', (line) => messages.push(JSON.parse(line)));
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const send = (message: unknown) =>
    socket.write(`${typeof message === 'string' ? message : JSON.stringify(message)}\n`);
  return { send, messages, closed, hello: () => send({ type: 'hello', version: '0.0.1', desktop: {} }) };
}

/** Unlike `fetch`, this sends any `Host` and `Origin`, and can ask for an upgrade. */
export function rawGet(port: number, path: string, headers: Record<string, string> = {}): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path, headers, agent: false })
      .on('response', (response) => resolve(response.resume()))
      .on('upgrade', (response, socket) => (socket.destroy(), resolve(response)))
      .on('error', reject)
      .end();
  });
}

export const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'dGhlIHNhbXBsZSBub25jZQ==',
};

/** Another program, which answers 200 and `body` to everything. */
export async function stranger(sandbox: Sandbox, port = 0, body = 'ok'): Promise<{ server: Server; port: number }> {
  const server = createServer((_, response) => response.end(body)).listen(port, '127.0.0.1');
  sandbox.defer(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

export async function freePort(sandbox: Sandbox): Promise<number> {
  const { server, port } = await stranger(sandbox);
  await once(server.close(), 'close');
  return port;
}
