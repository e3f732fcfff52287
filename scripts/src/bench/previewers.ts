import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Running } from '../../../tests/support/process';
import { REPOSITORY } from '../../../tests/support/repository';
import type { Sandbox } from '../../../tests/support/sandbox';
import { now } from '../common/numbers';

export interface Previewer {
  name: string;
  /** Peers are slow to sample, and get fewer samples. */
  isPeer?: boolean;
  /** Runs its command on `file`, until that prints a URL. */
  start(sandbox: Sandbox, file: string): Promise<Serving>;
}

export interface Serving {
  url: string;
  startedAt: number;
  /** The process that watches and serves. */
  pid: number;
}

export const US: Previewer = {
  name: 'markdown-mcp',
  async start(sandbox, file) {
    const serving = await serve(sandbox, () => sandbox.spawn([file, '--no-open']));
    return { ...serving, pid: (await sandbox.hub()).pid };
  },
};

export const FLOOR: Previewer = {
  name: 'floor',
  start(sandbox, file) {
    const args = ['--import', 'tsx', fileURLToPath(new URL('floor.ts', import.meta.url)), file];
    return serve(sandbox, () => new Running(process.execPath, args, { cwd: REPOSITORY }));
  },
};

export const MDSERVE = peer('mdserve', '1.1.0');
export const PEERS = [MDSERVE, peer('mdrvserve', '267.8.0')];

/** The lowest of the peers' figures, measured one after the other. */
export async function fasterPeer(measure: (peer: Previewer) => Promise<number>): Promise<number> {
  const figures: number[] = [];
  for (const one of PEERS) figures.push(await measure(one));
  return Math.min(...figures.filter(Number.isFinite));
}

function peer(name: string, version: string): Previewer {
  const root = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'markdown-mcp/peers');
  const command = join(root, 'bin', name);
  return {
    name,
    isPeer: true,
    async start(sandbox, file) {
      if (!existsSync(command)) {
        execFileSync('cargo', ['install', '--locked', '--root', root, `${name}@${version}`], { stdio: 'inherit' });
      }
      const args = [file, '--port', String(await freePort())];
      return serve(sandbox, () => new Running(command, args, { env: sandbox.env }));
    },
  };
}

function serve(sandbox: Sandbox, spawn: () => Running): Promise<Serving> {
  const startedAt = now();
  const running = spawn();
  sandbox.defer(() => running.kill());
  // `Running.printed` polls, which would add to the time.
  return new Promise((resolve, reject) => {
    const look = (): void => {
      const url = /http:\/\/127\.0\.0\.1:[^\s"\p{Cc}]+(?=[\s"\p{Cc}])/u.exec(running.stdout + running.stderr)?.[0];
      if (url) resolve({ url, startedAt, pid: running.child.pid! });
    };
    running.child.stdout.on('data', look);
    running.child.stderr.on('data', look);
    running.finished.then(({ stderr }) => reject(new Error(`It ended without a URL: ${stderr}`)), reject);
  });
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
