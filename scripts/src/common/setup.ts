import { chromium, type Browser } from '@playwright/test';
import { chromiumOptions } from '../../../tests/support/chromium';
import { Sandbox } from '../../../tests/support/sandbox';
import type { Answer } from '../../../web/src/wire';

export async function inSandbox<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandbox = new Sandbox();
  sandbox.writeSettings({ firstRunCompleted: true });
  try {
    return await work(sandbox);
  } finally {
    await sandbox.dispose();
  }
}

export function launchChromium(): Promise<Browser> {
  const options = chromiumOptions();
  // Real documents name remote images, which the peers would load.
  const offline = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ ...options, args: [...(options.args ?? []), ...offline] });
}

export function answerOf<Type extends Answer['type']>(type: Type, answer: Answer): Extract<Answer, { type: Type }> {
  if (answer.type !== type) throw new Error(`Expected a ${type} answer, not ${JSON.stringify(answer)}`);
  return answer as Extract<Answer, { type: Type }>;
}

/** The entries that the command line names, or all of them. */
export function chosen<T>(all: Record<string, T>, names: string[]): [string, T][] {
  const unknown = names.filter((name) => !(name in all));
  if (unknown.length > 0) {
    console.error(`Unknown: ${unknown.join(', ')}. Choose from ${Object.keys(all).join(', ')}.`);
    process.exit(2);
  }
  return Object.entries(all).filter(([name]) => names.length === 0 || names.includes(name));
}
