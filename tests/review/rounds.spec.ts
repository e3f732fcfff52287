import { Agent, expect, expectAccessible, test } from '../support';
import {
  button,
  card,
  comment,
  giveVerdict,
  mainAction,
  PLAN,
  ready,
  select,
  since,
  startComment,
  suggest,
  text,
} from './page';

const review = (agent: Agent, seconds: number, note?: string) =>
  agent.call('review_markdown', { path: 'plan.md', wait_seconds: seconds, note });

test('three rounds with the hub killed on the way lose nothing, and end approved', async ({ sandbox, open, agent }) => {
  const edit = (from: string, to: string) => sandbox.write('plan.md', sandbox.read('plan.md').replace(from, to));
  const item = (saying: string) => since(page).getByRole('listitem').filter({ hasText: saying });
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));

  let verdict = review(agent, 60, 'Look at the retries.');
  await expect(page.getByText('Look at the retries.')).toBeVisible();
  await comment(page, 'three times', 'Too low.');
  await comment(page, 'one hour', 'Why so short?');
  await sandbox.killHub();
  await comment(page, 'maybe cron? unsure', 'Decide this.');
  await giveVerdict(page, 'Request changes', 'Nearly there.');
  expect(await verdict).toMatch(/^changes_requested[^]*Nearly there\.[^]*Too low\.[^]*Decide this\.[^]*Why so short\?/);
  await expect(mainAction(page)).toContainText('Delivered');
  await expect(card(page, 'Too low.')).toContainText('Delivered');

  const [retries, , storage] = (await sandbox.feedback('plan.md')).threads;
  edit('three times', 'five times');
  edit('maybe cron? unsure\n\n', '');
  edit('staging first', 'production first');
  await agent.call('reply_to_comment', {
    path: 'plan.md',
    thread_id: retries!.id,
    reply_text: 'Raised it.',
    addressed: true,
  });
  await agent.call('reply_to_comment', {
    path: 'plan.md',
    thread_id: storage!.id,
    reply_text: 'Made it longer.',
    addressed: true,
  });
  verdict = review(agent, 60);

  await expect(item('Why so short?')).toContainText('Claimed addressed, but untouched');
  await expect(item('Why so short?')).toBeFocused();
  await expect(item('Too low.')).toContainText(/Changed[^]*Before.*three times[^]*After.*five times[^]*Raised it\./);
  await expect(item('Decide this.')).toContainText('Removed');
  await expect(item('Rollout').locator('ins')).toHaveText('production');
  await expect(text(page).getByText('Count hits and misses.')).toBeHidden();
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectAccessible(page);
  await item('Why so short?').focus();
  for (const key of ['j', 'r', 'r']) await page.keyboard.press(key);
  await expect(since(page)).toContainText('2 of 3 resolved');

  await button(page, 'Unchanged').last().click();
  await page.reload();
  await expect(since(page)).toContainText('folded below');
  await expect(text(page).getByText('A short plan')).toBeHidden();
  await expect(text(page).getByText('Count hits and misses.')).toBeVisible();
  await suggest(page, 'misses', 'evictions');
  await button(card(page, 'evictions'), 'Apply').click();
  await expect(text(page)).toContainText('evictions');
  await giveVerdict(page, 'Request changes');
  expect(await verdict).toMatch(/^changes_requested[^]*evictions/);
  await expect(since(page)).toBeHidden();

  await sandbox.killHub();
  edit('one hour', 'one day');
  edit('evictions', 'misses');
  verdict = review(agent, 60);
  await expect(item('Why so short?').locator('ins')).toHaveText('day');
  await expect(item('You applied this edit')).toContainText('evictions');
  await button(item('Why so short?'), 'Resolve').click();
  await expect(since(page)).toContainText('1 of 1 resolved');
  expect((await sandbox.run(['check', 'plan.md'])).code).toBe(1);
  await button(since(page), 'Log').click();
  await expect(page.getByRole('dialog')).toContainText(
    /opened round 3[^]*requested changes in round 2[^]*Raised it\.[^]*Nearly there\./,
  );
  await page.keyboard.press('Escape');
  await giveVerdict(page, 'Approve');

  expect(await verdict).toMatch(/^approved/);
  expect((await sandbox.run(['check', 'plan.md'])).code).toBe(0);
  const { round, threads } = await sandbox.feedback('plan.md');
  expect(round?.number).toBe(3);
  expect(threads.map(({ status }) => status)).toEqual(Array(4).fill('resolved'));
});

test('a verdict waits for an agent that has left, and says so', async ({ sandbox, open, agent }) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  expect(await review(agent, 1)).toMatch(/^pending/);
  await agent.close();
  await comment(page, 'three times', 'Too low.');
  await giveVerdict(page, 'Request changes');
  await expect(mainAction(page)).toContainText('Saved, not delivered');
  await expect(card(page, 'Too low.')).toContainText('Saved');

  expect(await review(await Agent.start(sandbox), 60)).toMatch(/^changes_requested[^]*Too low\./);
  await expect(mainAction(page)).toContainText('Delivered');
});

test('an approval outlives a cancelled wait, and carries comments, even unfinished ones', async ({
  sandbox,
  open,
  agent,
}) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  const cancel = new AbortController();
  const cancelled = agent
    .call('review_markdown', { path: 'plan.md' }, { signal: cancel.signal })
    .catch(() => 'cancelled');
  await expect(mainAction(page)).toContainText('agent waiting');
  await comment(page, 'three times', 'Fine, but log each.');
  await select(page, 'Redis');
  await startComment(page, 'Which version?');
  cancel.abort();
  await giveVerdict(page, 'Approve');

  expect(await cancelled).toBe('cancelled');
  expect(await review(agent, 60)).toMatch(/^approved[^]*Fine, but log each\.[^]*Which version\?/);
});

test('an approval covers the text that was read, never a later one', async ({ sandbox, open }) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  await button(mainAction(page), 'Approve').click();
  await expect(page.getByRole('dialog')).toBeVisible();
  sandbox.write('plan.md', `${PLAN}\nAlso drop the database.\n`);
  await expect(page.getByRole('dialog')).toContainText('The file has changed');
  await button(page.getByRole('dialog'), 'Approve').click();

  await expect
    .poll(async () => (await sandbox.feedback('plan.md')).round)
    .toMatchObject({ status: 'approved', stale: true });
  expect((await sandbox.run(['check', 'plan.md'])).code).toBe(1);
  await expect(button(mainAction(page), 'Approve')).toBeVisible();
  sandbox.write('plan.md', PLAN);
  expect((await sandbox.run(['check', 'plan.md'])).code).toBe(0);
});

test('dismissing ends the round and archives its threads', async ({ sandbox, open, agent }) => {
  sandbox.write('plan.md', PLAN);
  const page = await ready(open('plan.md'));
  const waiting = review(agent, 60);
  await expect(mainAction(page)).toContainText('agent waiting');
  await comment(page, 'three times', 'Too low.');
  await button(page, 'Review actions').click();
  await page.getByRole('menuitem', { name: 'Dismiss the review' }).click();
  await button(page.getByRole('dialog'), 'Dismiss').click();

  expect(await waiting).toContain('dismissed');
  await expect(card(page, 'Too low.')).toHaveCount(0);
  await page.getByLabel('Show comments').selectOption('archived');
  await expect(card(page, 'Too low.')).toContainText('three times');
});

test('a later round folds a long plan to its changes, and the reader can go back to their place', async ({
  sandbox,
  open,
  agent,
}) => {
  const parts = Array.from(
    { length: 40 },
    (_, n) => `## Part ${n}\n\nStep ${n} comes next. ${'It takes a while. '.repeat(20)}`,
  );
  const plan = `# Plan\n\n${parts.join('\n\n')}\n`;
  sandbox.write('plan.md', plan);
  const page = await ready(open('plan.md'));
  const step = (n: number) => text(page).getByText(`Step ${n} comes`);
  await giveVerdict(page, 'Approve');
  await expect(mainAction(page)).toContainText('Saved');
  await page.getByRole('treeitem', { name: 'Part 30' }).click();
  await expect(step(30)).toBeInViewport();

  sandbox.write('plan.md', plan.replace('Step 20 comes next', 'Step 20 comes last'));
  await review(agent, 1);
  await expect(since(page).locator('ins')).toBeInViewport();
  await expect(button(page, 'Unchanged, with 20 more sections')).toBeVisible();
  await expect(step(20)).toBeInViewport();
  await expect(step(30)).toBeHidden();

  await button(page, 'Back to where you were').click();
  await expect(step(30)).toBeInViewport();
  await page.reload();
  await expect(since(page)).toContainText('21 unchanged or approved sections folded');
  await expect(step(30)).toBeInViewport();
});

test('in a long passage that was rewritten, round two shows the words that were commented on', async ({
  sandbox,
  open,
  agent,
}) => {
  const steps = Array.from({ length: 12 }, (_, n) => `- drain node ${n}`).join('\n');
  sandbox.write('plan.md', `# Plan\n\n${steps}\n- maybe cron\n`);
  const page = await ready(open('plan.md'));
  await comment(page, 'maybe cron', 'Decide this.');
  await giveVerdict(page, 'Request changes');
  await review(agent, 60);
  sandbox.write('plan.md', '# Plan\n\nA queue worker runs each job once.\n');
  await review(agent, 1);

  const item = since(page).getByRole('listitem').filter({ hasText: 'Decide this.' });
  await expect(item.locator('mark')).toHaveText('maybe cron');
  await expect(item).not.toContainText('drain node 0');
  await button(item, 'Show all').click();
  await expect(item).toContainText('drain node 0');
});
