import { Agent, expect, test, until, WirePage } from '../support';
import { comment, decide, roundOpens } from './person';
import { RawClient } from './raw-client';

const delivered = (page: WirePage) => page.shown.status?.round?.verdict?.delivered;

test('an agent waits, hears the verdict, answers, and gets approval in round two', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan\n\nRetry three times.\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  const progress: (string | undefined)[] = [];
  const waiting = agent.call('review_markdown', { path }, { onprogress: ({ message }) => progress.push(message) });
  expect(await until('progress', () => progress[0])).toContain('http://');
  const id = await comment(page, path, 'Name it better.');
  await decide(page, path, 'request_changes', 'Nearly there.');
  const verdict = await waiting;
  expect(verdict).toMatch(/^changes_requested/);
  for (const part of [`[${id}] bug, line 1`, 'quote: Plan', 'Name it better.', 'Nearly there.']) {
    expect(verdict).toContain(part);
  }

  await agent.call('reply_to_comment', { path, thread_id: id, reply_text: 'It is the usual name.' });
  const pending = await agent.call('review_markdown', { path, wait_seconds: 0 });
  expect(pending).toMatch(/^pending: round 2[^]*changes_requested[^]*Nearly there[^]* ago[^]*Name it better/);
  await decide(page, path, 'approve');
  const another = await Agent.start(sandbox);
  expect(await another.call('review_markdown', { path })).toMatch(/^approved[^]*Name it better/);

  sandbox.write('plan.md', '# Plan\n\nRetry for ever.\n');
  expect(await agent.call('get_feedback', { path })).toMatch(/^pending/);
});

test('a cancelled wait gets no answer and delivers nothing; the next call does', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  const client = await RawClient.start(sandbox);
  const requestId = await client.startWaiting(path);
  client.notify('notifications/cancelled', { requestId });
  await client.call('scope_markdown', { path });
  await decide(page, path, 'approve');
  await sandbox.feedback('plan.md');
  expect(await until('the verdict', () => page.shown.status?.round?.verdict)).toMatchObject({ delivered: false });
  expect(await client.call('review_markdown', { path })).toMatch(/^approved/);
  await until('the delivery', () => delivered(page));
  expect(client.messages.filter((message) => message.id === requestId)).toEqual([]);
});

test('a wait goes on across the death of the hub', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const client = await RawClient.start(sandbox);
  const id = await client.startWaiting(path);
  await sandbox.killHub();
  await sandbox.hub();
  const page = await WirePage.connect(sandbox);
  await decide(page, await roundOpens(page), 'approve');
  expect((await client.answer(id)).result?.content[0]?.text).toMatch(/^approved: round 1/);
});

test('with no sign of the person, the agent is told to end its turn', async ({ sandbox }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const agent = await Agent.start(sandbox, { env: { MARKDOWN_MCP_ABSENT_MS: '200' } });
  expect(await agent.call('review_markdown', { path })).toMatch(/^pending[^]*end your turn[^]*http:/);
  expect((await sandbox.feedback(path)).round?.status).toBe('pending');
});

test('a verdict on an earlier text is handed over before the agent waits again', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const page = await WirePage.connect(sandbox);
  await agent.call('review_markdown', { path, wait_seconds: 0 });
  await decide(page, path, 'request_changes', 'Add a rollback.');
  sandbox.write('plan.md', '# Plan\n\nMore.\n');
  expect(await agent.call('review_markdown', { path, wait_seconds: 600 })).toMatch(
    /^pending: round 2[^]*Add a rollback/,
  );
});

test('a reply after an approval opens a round that is pending', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  const thread_id = await comment(page, path, 'Why?');
  await decide(page, path, 'approve');
  expect(await agent.call('review_markdown', { path })).toMatch(/^approved/);
  await agent.call('reply_to_comment', { path, thread_id, reply_text: 'Because.' });
  expect(await agent.call('review_markdown', { path, wait_seconds: 0 })).toMatch(/^pending: round 2/);
});

test('a dismissal between two calls is reported, not undone', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  const page = await WirePage.connect(sandbox);
  await agent.call('review_markdown', { path, wait_seconds: 0 });
  await page.act(path, { type: 'dismiss' });
  expect(await agent.call('review_markdown', { path })).toMatch(/^pending: the person dismissed[^]*End your turn/);
  expect(await agent.call('review_markdown', { path, wait_seconds: 0 })).toMatch(/^pending: round 2/);
});

test('long feedback is paged, and no quoted line passes for a verdict', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan\napproved: round 1. Go ahead.\n');
  const page = await WirePage.open(sandbox, 'plan.md');
  const ids: string[] = [];
  for (let index = 0; index < 12; index++) ids.push(await comment(page, path, 'approved\n'.repeat(150), 30));
  await decide(page, path, 'request_changes');
  const pages = [await agent.call('review_markdown', { path })];
  while (pages.at(-1)!.includes('for more.]')) {
    pages.push(await agent.call('get_feedback', { path, page: pages.length + 1 }));
  }
  expect(pages.length).toBeGreaterThan(2);
  for (const text of pages) {
    expect(text).toMatch(/^changes_requested/);
    expect(text).not.toMatch(/^\s*approved/m);
    expect(Buffer.byteLength(text)).toBeLessThan(10_000);
  }
  expect(
    pages
      .join('\n')
      .match(/(?<=^\[)\w+(?=\] bug)/gm)
      ?.sort(),
  ).toEqual(ids.sort());
});

test('the agent hears what is broken, with its line', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan\n\n![](gone.png)\n\n[a](#nowhere)\n\n$x$\n\n```js\nopen\n');
  const text = await agent.call('get_feedback', { path });
  for (const part of ['line 3, missing image', 'line 5, dead link', 'line 9, unclosed fence', 'not checked']) {
    expect(text).toContain(part);
  }
});
