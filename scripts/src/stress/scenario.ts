import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { Running } from '../../../tests/support/process';
import type { Sandbox } from '../../../tests/support/sandbox';
import { WirePage } from '../../../tests/support/wire-page';
import type { Random } from '../common/random';

/** Throws if the product misbehaves, and otherwise says what it saw. */
export type Scenario = (run: { sandbox: Sandbox; random: Random; short: boolean }) => Promise<string>;

/** Arguments of `unshare` for a process whose mounts and limits are its own, and end with it. */
export const OWN_NAMESPACES = ['--user', '--map-root-user', '--mount'];

/** For a scenario that needs namespaces, which some containers forbid. */
export function withNamespaces(scenario: Scenario): Scenario {
  return async (run) => {
    const { status, stderr, error } = spawnSync('unshare', [...OWN_NAMESPACES, 'true'], { encoding: 'utf8' });
    return status === 0 ? scenario(run) : `SKIPPED: ${error?.message ?? stderr.trim()}`;
  };
}

/** Runs the scenario of this name in a copy of this script, whose mounts no other process sees. */
export function withOwnMounts(name: string, scenario: Scenario): Scenario {
  if (process.env.STRESS_OWN_MOUNTS) return scenario;
  return withNamespaces(async () => {
    const command = [process.execPath, ...process.execArgv, process.argv[1]!, name];
    const env = { ...process.env, STRESS_OWN_MOUNTS: '1' };
    const { code, stdout, stderr } = await new Running('unshare', [...OWN_NAMESPACES, ...command], { env }).finished;
    assert.ok(code === 0, stdout + stderr);
    return stdout.replace(/^.*? s {2}/, '').trim();
  });
}

/** A page on a small plan, and that plan's path. */
export async function openPlan(sandbox: Sandbox): Promise<{ page: WirePage; path: string }> {
  const path = sandbox.write('plan.md', '# Plan\n\nDrain the node.\n');
  const page = await WirePage.open(sandbox, path);
  await page.sees('Drain the node.');
  return { page, path };
}

let saves = 0;

export async function assertLive(sandbox: Sandbox, page: WirePage): Promise<void> {
  const note = `Save number ${++saves}.`;
  sandbox.write('plan.md', `# Plan\n\nDrain the node.\n\n${note}\n`);
  await page.sees(note);
}

export async function assertComments(sandbox: Sandbox, expected: string[]): Promise<void> {
  const { threads } = await sandbox.feedback('plan.md');
  assert.deepEqual(threads.map((thread) => thread.comment).sort(), expected.toSorted());
}
