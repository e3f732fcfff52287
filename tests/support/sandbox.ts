import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Feedback, Settings } from '../../web/src/wire';
import { isAlive, killProcess, Running, type Finished } from './process';
import { executable, type Executable } from './repository';
import { until } from './until';

/** The contents of `hub.json`. */
export interface HubInfo {
  url: string;
  host: string;
  port: number;
  pid: number;
  startedAt: string;
  token: string;
}

export interface RunOptions {
  /** Laid over the sandbox's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  executable?: Executable;
  detached?: boolean;
}

/** One user's machine: a home, a state directory with its own hub, and a folder to work in. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'mdmcp-')));
  readonly home = join(this.root, 'home');
  readonly state = join(this.root, 'state');
  readonly work = join(this.root, 'work');
  readonly env: Record<string, string> = {
    PATH: process.env.PATH ?? '',
    HOME: this.home,
    MARKDOWN_MCP_HOME: this.state,
    MARKDOWN_MCP_NO_BROWSER: '1',
  };
  private readonly cleanups: (() => unknown)[] = [];

  constructor() {
    mkdirSync(this.home);
    mkdirSync(this.work);
  }

  path(name: string): string {
    return resolve(this.work, name);
  }

  /** Writes in place, makes the parents, and returns the absolute path. */
  write(name: string, contents: string | Uint8Array): string {
    const path = this.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    return path;
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  /** Replaces `settings.json`. Call it before the hub starts. */
  writeSettings(settings: Partial<Settings>): void {
    mkdirSync(this.state, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.state, 'settings.json'), JSON.stringify(settings));
  }

  /** Starts `markdown-mcp`, and leaves its input open. */
  spawn(args: string[], options: RunOptions = {}): Running {
    const running = new Running(executable(options.executable ?? 'markdown-mcp'), args, {
      cwd: options.cwd ?? this.work,
      env: { ...this.env, ...options.env },
      detached: options.detached,
    });
    this.defer(() => running.kill());
    return running;
  }

  /** Runs `markdown-mcp` to its end. */
  run(args: string[], options: RunOptions & { input?: string | Uint8Array } = {}): Promise<Finished> {
    const running = this.spawn(args, options);
    running.child.stdin.end(options.input);
    return running.finished;
  }

  async feedback(name: string): Promise<Feedback> {
    const { code, stdout, stderr } = await this.run(['feedback', this.path(name), '--json']);
    if (code !== 0) throw new Error(`feedback exited with ${code}: ${stderr}`);
    return JSON.parse(stdout) as Feedback;
  }

  /** `hub.json`, if the hub that wrote it is alive. */
  liveHub(): HubInfo | undefined {
    try {
      const info = JSON.parse(readFileSync(join(this.state, 'hub.json'), 'utf8')) as HubInfo;
      return isAlive(info.pid) ? info : undefined;
    } catch {
      return undefined;
    }
  }

  /** Waits for a hub, whoever starts it. */
  hub(): Promise<HubInfo> {
    return until('a live hub', () => this.liveHub());
  }

  /** Starts a hub that stays up with no clients. If a bridge starts one first, that one is returned. */
  async startHub(args: string[] = [], options: RunOptions = {}): Promise<HubInfo> {
    const running = this.spawn(['--foreground', ...args], { ...options, executable: 'markdown-mcp-hub' });
    return until(
      () => `the hub to start:\n${running.stderr}`,
      () => this.liveHub(),
    );
  }

  /** `kill -9`. A connected agent will start another by itself. */
  async killHub(): Promise<HubInfo> {
    const hub = await this.hub();
    await killProcess(hub.pid);
    return hub;
  }

  async restartHub(): Promise<HubInfo> {
    await this.killHub();
    return this.startHub();
  }

  /** A request with the token: a GET, or a POST of `body` as JSON. */
  async http(route: string, body?: unknown): Promise<Response> {
    const { port, token } = await this.hub();
    return fetch(`http://127.0.0.1:${port}${route}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
  }

  /** Runs `cleanup` on disposal, latest first. */
  defer(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  /** The clients go before the hub, or they would start it again. */
  async dispose(): Promise<void> {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup();
    const hub = this.liveHub();
    if (hub) await killProcess(hub.pid);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
