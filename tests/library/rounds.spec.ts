import { Agent, expect, test, WirePage } from '../support';
import type { Sandbox } from '../support/sandbox';
import { ask, commentOn, verdict } from './commands';

const PLAN = '# Plan\n\nRetry three times.\n\n## Cache\n\nKeep it for an hour.\n\n## Rollout\n\nShip on Monday.\n';

async function reviewing(sandbox: Sandbox, text = PLAN) {
  const path = sandbox.write('plan.md', text);
  const page = await WirePage.open(sandbox, 'plan.md');
  const agent = await Agent.start(sandbox);
  const review = (wait_seconds = 0) => agent.call('review_markdown', { path, wait_seconds });
  const check = async () => (await sandbox.run(['check', path])).code;
  return { path, page, agent, review, check };
}

test('a verdict belongs to its text', async ({ sandbox }) => {
  const { path, page, review, check } = await reviewing(sandbox);
  expect(await review()).toMatch(/^pending/);
  await page.act(path, verdict('approve'));
  expect([await review(), await review(), await check()]).toEqual([
    expect.stringMatching(/^approved/),
    expect.stringMatching(/^approved/),
    0,
  ]);

  sandbox.write('plan.md', `${PLAN}\nDrop the table.\n`);
  expect(await check()).toBe(1);
  expect(await review()).toMatch(/^pending[^]*My note/);
  expect((await sandbox.feedback('plan.md')).round).toMatchObject({ number: 2, status: 'pending' });

  sandbox.write('plan.md', PLAN);
  expect([await review(), await check()]).toEqual([expect.stringMatching(/^approved/), 0]);

  sandbox.write('plan.md', `${PLAN}\nKeep the table.\n`);
  await review();
  const { entries } = await ask(page, path, { type: 'log' }, 'log');
  expect(entries.flatMap(({ event }) => (event.type === 'roundOpened' ? [event.round] : []))).toEqual([1, 2, 3]);
});

test('an approval of the text on screen never covers a later one', async ({ sandbox }) => {
  const { path, page, review, check } = await reviewing(sandbox);
  const seen = (await page.sees('Monday')).revision!;
  const waiting = review(30);
  await expect.poll(() => page.shown.status?.agentWaiting).toBe(true);
  sandbox.write('plan.md', `${PLAN}\nDrop the table.\n`);
  await page.act(path, verdict('approve', seen));
  expect([await waiting, await check()]).toEqual([expect.stringMatching(/^pending/), 1]);
});

test('a reply opens the next round only once the verdict was received', async ({ sandbox }) => {
  const { path, page, agent, review } = await reviewing(sandbox);
  const { id } = await ask(page, path, commentOn(PLAN, 'three times'), 'thread');
  await page.act(path, verdict('request_changes'));
  const reply = () => agent.call('reply_to_comment', { path, thread_id: id, reply_text: 'Three is enough.' });
  await reply();
  expect(await review()).toMatch(/^changes_requested/);
  await expect.poll(() => page.shown.status?.round?.verdict?.delivered).toBe(true);
  await reply();
  expect(await review()).toMatch(/^pending[^]*About three times/);
});

test('a second verdict does not swallow the note of one that no agent has heard', async ({ sandbox }) => {
  const { path, page, review } = await reviewing(sandbox);
  for (const note of ['Add a rollback.', 'And a canary.']) {
    await page.act(path, { type: 'verdict', outcome: 'request_changes', note, revision: null, draft: null });
  }
  expect(await review()).toMatch(
    /^changes_requested: round 2[^]*And a canary[^]*round 1, changes_requested: Add a rollback/,
  );
  await expect.poll(review).not.toContain('rollback');
});

test('a dismissal ends the wait and archives the threads', async ({ sandbox }) => {
  const { path, page, review } = await reviewing(sandbox);
  await page.act(path, commentOn(PLAN, 'three times'));
  const waiting = review(30);
  await expect.poll(() => page.shown.status?.agentWaiting).toBe(true);
  await page.act(path, { type: 'dismiss' });
  expect(await waiting).toMatch(/^pending[^]*dismissed/);
  expect(await sandbox.feedback('plan.md')).toMatchObject({ round: { status: 'dismissed' }, threads: [] });
});

test('with no sign of the person the agent is told to end its turn, and the round stays open', async ({ sandbox }) => {
  await sandbox.startHub([], { env: { MARKDOWN_MCP_ABSENT_MS: '200' } });
  const { review } = await reviewing(sandbox);
  expect(await review(30)).toMatch(/^pending[^]*end your turn/i);
  expect((await sandbox.feedback('plan.md')).round).toMatchObject({ number: 1, status: 'pending' });
});

test('an approval cascades, stays with its twin, and is withdrawn by an edit', async ({ sandbox }) => {
  const twins = '# A\n\nFirst part.\n\n## Notes\n\nNone.\n\n# B\n\nSecond part.\n\n## Notes\n\nNone.\n';
  const { path, page } = await reviewing(sandbox, twins);
  const statuses = async () => (await sandbox.feedback('plan.md')).sections.map((section) => section.status);
  await page.act(path, { type: 'setSection', slug: 'a', status: 'approved', revision: null });
  expect(await statuses()).toEqual(['approved', 'approved', 'pending', 'pending']);

  sandbox.write('plan.md', `# New\n\n## Notes\n\nNone.\n\n${twins}`);
  expect(await statuses()).toEqual(['pending', 'pending', 'approved', 'approved', 'pending', 'pending']);
  sandbox.write('plan.md', twins.replace('None.', 'Some more.'));
  expect(await statuses()).toEqual(['approved', 'pending', 'pending', 'pending']);
});

test('round two tells the fate of each comment, and lists apart what nobody asked for', async ({ sandbox }) => {
  const { path, page } = await reviewing(sandbox);
  for (const quote of ['three', 'an hour']) await page.act(path, commentOn(PLAN, quote));
  await page.act(path, verdict('request_changes'));
  sandbox.write('plan.md', PLAN.replace('three', 'seven').replace('Monday', 'Friday'));
  await page.sees('Friday');

  const { since } = await ask(page, path, { type: 'sinceReview' }, 'sinceReview');
  expect(since?.threads).toMatchObject([
    { fate: 'changed', before: expect.stringContaining('three'), after: expect.stringContaining('seven') },
    { fate: 'untouched' },
  ]);
  expect(since?.unrequested).toMatchObject([{ heading: 'Rollout', after: expect.stringContaining('Friday') }]);
  expect(page.shown.sections.map((section) => section.changedSinceReview)).toEqual([true, false, true]);
});

test('round two tells what became of each rejected section', async ({ sandbox }) => {
  const { path, page } = await reviewing(sandbox);
  for (const slug of ['cache', 'rollout'])
    await page.act(path, { type: 'setSection', slug, status: 'rejected', revision: null });
  await page.act(path, verdict('request_changes'));
  sandbox.write('plan.md', PLAN.replace('an hour.', 'an hour.\n\nEvict the oldest.'));
  await page.sees('Evict');

  const { since } = await ask(page, path, { type: 'sinceReview' }, 'sinceReview');
  expect(since?.rejected).toMatchObject([
    { heading: 'Cache', fate: 'changed', after: expect.stringContaining('Evict') },
    { heading: 'Rollout', fate: 'untouched' },
  ]);
  expect(since?.unrequested).toEqual([]);
});

test('the agent hears what the person would see broken', async ({ sandbox }) => {
  sandbox.write('other.md', '# 結果\n');
  sandbox.write('there.png', '');
  const lines = [
    '# Top of it',
    '[a](#top-of-it) [b](other.md#結果) [c](https://example.com/x) ![d](there.png)',
    '[e](#nowhere)',
    '[f](other.md#nowhere)',
    '[g](gone.md)',
    '![h](gone.png)',
    '```mermaid\ngraph TD',
  ];
  sandbox.write('plan.md', lines.join('\n\n'));
  const { problems, uncheckedFigures } = await sandbox.feedback('plan.md');
  expect(problems.map(({ line, kind }) => `${line} ${kind}`)).toEqual([
    '5 dead_link',
    '7 dead_link',
    '9 dead_link',
    '11 missing_image',
    '13 unclosed_fence',
  ]);
  expect(uncheckedFigures).toBe(1);
});
