import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from '../../../tests/support/sandbox';
import { Refusal, WirePage } from '../../../tests/support/wire-page';
import type { Action } from '../../../web/src/wire';
import { comment, requestChanges } from '../common/actions';
import { KB, plan } from '../common/plans';
import { times } from '../common/random';
import { answerOf } from '../common/setup';
import type { Scenario } from './scenario';

const KINDS = ['comment', 'reply', 'verdict', 'write'] as const;
type Kind = (typeof KINDS)[number];
const WRITES_PER_LIFE = 10;

/** One change. Like the page, we send it again under the same id until it is answered. */
interface Attempt {
  kind: Kind;
  id: string;
  /** Found once in the hub's records if the change took effect. */
  token: string;
  path: string;
  action: Action;
  outcome?: 'acknowledged' | 'refused';
}

export const crashes: Scenario = async ({ sandbox, random, short }) => {
  const kills = short ? 20 : 200;
  const slots = times(kills * WRITES_PER_LIFE, (slot) => `slot${slot}x\n\n`).join('');
  const original = plan(50 * KB) + slots;
  const edited = sandbox.write('edited.md', original);
  const reviewed = sandbox.write('plan.md', plan(10 * KB));
  let page = await WirePage.connect(sandbox);
  await Promise.all([page.scope(edited), page.scope(reviewed)]);
  const thread = answerOf('thread', await page.act(reviewed, comment('Replies go here.'))).id;

  const attempts: Attempt[] = [];
  const create = (kind: Kind): Attempt => {
    const number = attempts.filter((attempt) => attempt.kind === kind).length;
    const token = `${kind}${number}x`;
    const actions: Record<Kind, Action> = {
      comment: comment(token, { start: 3, end: 12 }),
      reply: { type: 'reply', thread, comment: token, addressed: false, draft: null },
      verdict: requestChanges(token),
      write: { type: 'propose', edits: [{ search: `slot${number}x`, replacement: token }] },
    };
    attempts.push({ kind, id: randomUUID(), token, path: kind === 'write' ? edited : reviewed, action: actions[kind] });
    return attempts.at(-1)!;
  };

  let interrupted = 0;
  for (let life = 0; life < kills; life++) {
    const work = KINDS.map(async (kind) => {
      let attempt = attempts.find((it) => it.kind === kind && !it.outcome);
      for (let count = 0; kind !== 'write' || count < WRITES_PER_LIFE; count++) {
        if (!(await send(page, attempt ?? create(kind)))) return interrupted++;
        attempt = undefined;
      }
    });
    await sleep(random.below(short ? 150 : 80));
    await sandbox.killHub();
    await Promise.all(work);
    const rejected = sandbox.read(edited).replace(/\{~~(slot\d+x)~>write\d+x~~\}/g, '$1');
    assert.ok(rejected === original, `The file was torn by kill ${life + 1}`);
    page = await WirePage.connect(sandbox);
  }
  for (const attempt of attempts.filter((it) => !it.outcome)) assert.ok(await send(page, attempt));

  const counts = await recorded(sandbox, page, reviewed, edited);
  const wrong = attempts.filter((it) => (counts.get(it.token) ?? 0) !== Number(it.outcome === 'acknowledged'));
  assert.deepEqual(
    wrong.map((it) => `${it.token} was ${it.outcome}, and is there ${counts.get(it.token) ?? 0} times`),
    [],
  );
  const done = KINDS.map((kind) => attempts.filter((it) => it.kind === kind && it.outcome === 'acknowledged').length);
  assert.ok(
    done.every((count) => count > 0),
    `Some kind was never acknowledged: ${done}`,
  );
  const kinds = KINDS.map((kind, index) => `${done[index]} × ${kind}`).join(', ');
  return `${kills} kills cut ${interrupted} requests short; each there exactly once: ${kinds}`;
};

/** False if the hub died before it answered. */
async function send(page: WirePage, attempt: Attempt): Promise<boolean> {
  try {
    await page.act(attempt.path, attempt.action, attempt.id);
    attempt.outcome = 'acknowledged';
  } catch (error) {
    if (error instanceof Refusal) attempt.outcome = 'refused';
  }
  return attempt.outcome !== undefined;
}

async function recorded(
  sandbox: Sandbox,
  page: WirePage,
  reviewed: string,
  edited: string,
): Promise<Map<string, number>> {
  const { threads } = answerOf('feedback', await page.act(reviewed, { type: 'feedback' })).feedback;
  const { entries } = answerOf('log', await page.act(reviewed, { type: 'log' }));
  const tokens = [
    ...threads.flatMap((thread) => [thread, ...thread.replies].map((it) => it.comment)),
    ...entries.flatMap(({ event }) => (event.type === 'verdict' ? [event.note ?? ''] : [])),
    ...(sandbox.read(edited).match(/write\d+x/g) ?? []),
  ];
  const counts = new Map<string, number>();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return counts;
}
