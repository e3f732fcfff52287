import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { until } from './until';

export interface Finished {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A child process whose output is collected as it comes. */
export class Running {
  readonly child: ChildProcessWithoutNullStreams;
  readonly finished: Promise<Finished>;
  stdout = '';
  stderr = '';

  constructor(command: string, args: string[], options: SpawnOptionsWithoutStdio) {
    this.child = spawn(command, args, options);
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    // A command may exit without reading its input.
    this.child.stdin.on('error', () => {});
    this.finished = new Promise((resolve, reject) => {
      this.child.on('error', reject);
      this.child.on('close', (code) => resolve({ code, stdout: this.stdout, stderr: this.stderr }));
    });
  }

  /** Waits for `pattern` on either stream. */
  printed(pattern: RegExp): Promise<RegExpMatchArray> {
    return until(
      () => `${pattern} in:\n${this.stdout}${this.stderr}`,
      () => this.stdout.match(pattern) ?? this.stderr.match(pattern),
    );
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<Finished> {
    this.child.kill(signal);
    return this.finished;
  }
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nothing may reap a daemon that has exited. Its files close with its last thread.
    return (
      process.platform !== 'linux' ||
      !/^State:\s+Z[^]*^Threads:\s+1$/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'))
    );
  } catch {
    return false;
  }
}

export async function killProcess(pid: number): Promise<void> {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
  await until(`process ${pid} to end`, () => !isAlive(pid));
}
