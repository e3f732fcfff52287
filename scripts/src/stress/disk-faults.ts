import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent } from '../../../tests/support/agent';
import { Refusal, WirePage } from '../../../tests/support/wire-page';
import { comment } from '../common/actions';
import { KB, MB, plan, ticket } from '../common/plans';
import { assertComments, assertLive, openPlan, withOwnMounts, type Scenario } from './scenario';

/** The documents' disk fills up, and then the state directory's. */
export const fullDisk: Scenario = withOwnMounts('full-disk', async ({ sandbox }) => {
  for (const folder of [sandbox.work, sandbox.state]) {
    mount('-t', 'tmpfs', '-o', 'size=8m,mode=700', 'tmpfs', folder);
    sandbox.defer(() => execFileSync('umount', ['--lazy', folder]));
  }
  const { page, path } = await openPlan(sandbox);
  const text = plan(100 * KB);
  const large = sandbox.write('large.md', text);
  const agent = await Agent.start(sandbox);
  const edit = { path: large, search_string: ticket(3), replacement_string: 'another' };

  let empty = fill(sandbox.work);
  const refused = await agent.attempt('request_changes', edit);
  assert.ok(refused.isError, refused.text);
  assert.match(refused.text, /space|full/i);
  assert.ok(sandbox.read(large) === text, 'the file did not stay whole');
  empty();
  assert.deepEqual(readdirSync(sandbox.work).sort(), ['large.md', 'plan.md']);
  await agent.call('request_changes', edit);

  empty = fill(sandbox.state);
  const kept: string[] = [];
  let refusal: unknown;
  while (!refusal && kept.length < 200) {
    const note = `${kept.length} ${'long '.repeat(10_000)}`.trim();
    await page.act(path, comment(note)).then(
      () => kept.push(note),
      (error: unknown) => (refusal = error),
    );
  }
  assert.ok(refusal instanceof Refusal, `No comment was refused: ${refusal}`);
  assert.match(refusal.message, /space|full/i);
  await assertLive(sandbox, page);
  empty();
  await page.act(path, comment('With room again'));
  await sandbox.killHub();
  await assertComments(sandbox, [...kept, 'With room again']);
  return `recovered after: ${refusal.message}`;
});

/** Permissions would not stop root, so the directory is mounted read-only. */
export const readOnlyState: Scenario = withOwnMounts('read-only-state', async ({ sandbox }) => {
  const { page, path } = await openPlan(sandbox);
  await page.act(path, comment('Before'));
  await sandbox.killHub();
  mount('--bind', '-o', 'ro', sandbox.state, sandbox.state);
  const agent = await Agent.start(sandbox);
  const refused = await agent
    .attempt('scope_markdown', { path })
    .finally(() => execFileSync('umount', ['--lazy', sandbox.state]));
  assert.ok(refused.isError, refused.text);
  assert.match(refused.text, /read-only/i);
  assert.ok(refused.text.includes(sandbox.state), refused.text);

  await agent.scope(path);
  await assertLive(sandbox, await WirePage.open(sandbox, path));
  await assertComments(sandbox, ['Before']);
  return `recovered after: ${refused.text}`;
});

function mount(...args: string[]): void {
  mkdirSync(args.at(-1)!, { recursive: true });
  execFileSync('mount', args);
}

/** Returns the function that makes room again. */
function fill(folder: string): () => void {
  const ballast = join(folder, 'ballast');
  assert.throws(() => writeFileSync(ballast, Buffer.alloc(9 * MB)), { code: 'ENOSPC' });
  return () => rmSync(ballast);
}
