import { expect, expectAccessible, test } from '../support';
import { button, card, field, highlighted, PLAN, ready, text } from './page';

test('some tracked changes are accepted and the rest rejected, to the exact bytes', async ({
  sandbox,
  open,
  agent,
}) => {
  const plan = PLAN.replaceAll('\n', '\r\n');
  const edits = [
    ['three times', 'five times'],
    ['maybe cron? unsure', 'maybe cron?'],
    ['Redis', 'Valkey'],
    ['one hour', 'one day'],
    ['staging first', 'staging first, then production'],
    ['hits', 'reads'],
  ] as const;
  sandbox.write('plan.md', plan);
  const page = await ready(open('plan.md'));
  const bar = page.getByRole('group', { name: 'Tracked changes' });
  await agent.call('replace_multiple', {
    path: 'plan.md',
    edits: edits.map(([search, replace]) => ({ search, replace })),
  });
  await expect(bar).toContainText('6 tracked changes');
  const marked = sandbox.read('plan.md');

  await bar.getByRole('radio', { name: 'Final' }).check();
  await expect(text(page)).toContainText('Entries live in Valkey for one day.');
  await expect(button(page, 'Approve')).toBeDisabled();
  await bar.getByRole('radio', { name: 'Original' }).check();
  await expect(text(page)).toContainText('Entries live in Redis for one hour.');
  await bar.getByRole('radio', { name: 'Marked' }).check();

  await text(page).locator('ins', { hasText: 'five' }).hover();
  await expectAccessible(page);
  await button(page.getByRole('group', { name: 'Tracked change', exact: true }), 'Reject').click();
  await button(page, 'Undo').click();
  await expect.poll(() => sandbox.read('plan.md')).toBe(marked);
  await expect(bar).toContainText('6 tracked changes');

  for (const key of ['}', 'a', 'x']) await page.keyboard.press(key);
  await expect(bar).toContainText('4 tracked changes');
  await text(page).getByRole('heading', { name: 'Storage' }).hover();
  await button(page, 'Section actions').click();
  await page.getByRole('menuitem', { name: 'Accept 2 tracked changes' }).click();
  await expect(bar).toContainText('2 tracked changes');
  await button(bar, 'Accept or reject all').click();
  await page.getByRole('menuitem', { name: 'Reject all' }).click();

  await expect(bar).toBeHidden();
  expect(sandbox.read('plan.md')).toBe(plan.replace('three', 'five').replace('Redis', 'Valkey').replace('hour', 'day'));
  const { decisions } = await sandbox.feedback('plan.md');
  expect(decisions.map(({ kind }) => kind).sort()).toEqual([
    ...Array(3).fill('accepted'),
    ...Array(3).fill('rejected'),
  ]);
});

test('a thread in the file is shown, and is answered and resolved there', async ({ sandbox, open }) => {
  const payload = {
    resolved: false,
    thread: [{ author: 'Reviewer', ts: '2026-05-01T09:30:00.000Z', text: 'Why not more?' }],
  };
  sandbox.write(
    'plan.md',
    `<!--c:k7q2s-->Retry **three** times<!--c:k7q2e--> at most.\n\n<!--c:k7q2 ${JSON.stringify(payload)}-->\n`,
  );
  const page = await ready(open('plan.md'));
  await expect(card(page, 'Why not more?')).toContainText('In the file');
  await expect.poll(() => highlighted(page)).toBe('Retrythreetimes');

  await button(card(page, 'Why not more?'), 'Reply').click();
  await field(page, 'Reply').fill('Three is the limit.');
  await page.keyboard.press('Control+Enter');
  await button(card(page, 'Three is the limit.'), 'Resolve').click();
  await expect.poll(() => sandbox.read('plan.md')).toMatch(/"resolved":true.*Three is the limit\./);
});

test('a sidecar written for another text shows its threads and warns', async ({ sandbox, open }) => {
  sandbox.write('plan.md', PLAN);
  const annotation = {
    id: 'a1b2c3d4',
    comment: 'From elsewhere.',
    tag: 'question',
    status: 'open',
    author: 'Reviewer',
    created_at: '2026-05-01T09:30:00.000Z',
    range: { start: 0, end: 5 },
    quote: { exact: 'Redis', prefix: 'live in ', suffix: ' for one' },
  };
  const sidecar = {
    version: 1,
    schema_version: 2,
    source: 'plan.md',
    source_hash: `sha256:${'0'.repeat(64)}`,
    annotations: [annotation],
  };
  sandbox.write('plan.annotations.yaml', JSON.stringify(sidecar));
  const page = await ready(open('plan.md'));

  await expect(card(page, 'From elsewhere.')).toContainText('In the sidecar');
  await expect.poll(() => highlighted(page)).toBe('Redis');
  await expect(page.getByRole('main').getByRole('status')).toContainText('plan.annotations.yaml');
});

test('a tracked paragraph break can be seen, and decided on by pointer', async ({ sandbox, open }) => {
  sandbox.write('plan.md', 'Split here.{++\n\n++}Then go on.\n\nJoin this {--\n\n--}to that.\n');
  const page = await ready(open('plan.md'));
  await expect(page.getByRole('img', { name: 'Paragraph break inserted' })).toBeVisible();
  await page.getByRole('img', { name: 'Paragraph break deleted' }).hover();
  await button(page.getByRole('group', { name: 'Tracked change', exact: true }), 'Accept').click();
  await expect(text(page)).toContainText('Join this to that.');
});
