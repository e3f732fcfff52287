import { expect, test } from '../support';

const PLAN = '# Plan\n\n🚀 Retry three times.\n\n## Step\n\nOne.\n\n## Step\n\nTwo.\n';

test('annotations are added and changed by every action', async ({ sandbox, agent }) => {
  await agent.scope(sandbox.write('docs/plan.md', PLAN));
  const act = async (action: string, data: object) => {
    const response = await sandbox.http('/api/annotations', { file: 'plan.md', action, data });
    const body = await response.json();
    expect(response.status, body.error).toBe(200);
    return body.annotations[0];
  };
  const added = await act('add', {
    selectors: { range: { start: 17, end: 22 } },
    comment: 'Low.',
    tag: 'bug',
    author: 'A',
  });
  expect(added).toMatchObject({ author: 'A', status: 'open', quote: { exact: 'three' } });
  const { id } = added;
  const [{ id: replyId }] = (await act('reply', { id, author: 'B', comment: 'Yes.' })).replies;
  expect((await act('editReply', { id, replyId, comment: 'No.' })).replies).toMatchObject([
    { author: 'B', comment: 'No.' },
  ]);
  expect((await act('deleteReply', { id, replyId })).replies).toEqual([]);
  expect(await act('update', { id, tag: 'nitpick' })).toMatchObject({ comment: 'Low.', tag: 'nitpick' });
  expect((await act('resolve', { id })).status).toBe('resolved');
  expect((await act('reopen', { id })).status).toBe('open');

  sandbox.write('docs/plan.md', PLAN.replace('three', 'five'));
  const listed = await (await sandbox.http('/api/annotations?path=docs/plan.md')).json();
  expect(listed.annotations).toMatchObject([{ quote: { exact: 'three' }, range: { start: 17, end: 21 } }]);
  expect((await act('acceptDrift', { id, range: { start: 17, end: 27 } })).quote.exact).toBe('five times');
  expect(await act('delete', { id })).toBeUndefined();
});

test('sections cascade, and equal headings are told apart by slug', async ({ sandbox, agent }) => {
  const file = sandbox.write('plan.md', PLAN);
  await agent.scope(file);
  const set = async (request: object): Promise<string[]> => {
    const { sections } = await (await sandbox.http('/api/sections', { file, ...request })).json();
    return sections.map((section: { computed: string }) => section.computed);
  };
  expect(await set({ action: 'approve', heading: 'Plan' })).toEqual(['approved', 'approved', 'approved']);
  expect(await set({ action: 'reject', slug: 'step-1' })).toEqual(['indeterminate', 'approved', 'rejected']);
  expect(await set({ action: 'reset', heading: 'Step' })).toEqual(['indeterminate', 'pending', 'rejected']);
  expect(await set({ action: 'clearAll' })).toEqual(['pending', 'pending', 'pending']);
  expect(await set({ action: 'approveAll' })).toEqual(['approved', 'approved', 'approved']);
});

test('a verdict by HTTP says so, and the file can be read in every form', async ({ sandbox, agent }) => {
  await agent.scope(sandbox.write('plan.md', PLAN));
  await sandbox.http('/api/review', { file: 'plan.md', outcome: 'approve', note: 'Go.' });
  expect((await sandbox.feedback('plan.md')).round).toMatchObject({ status: 'approved', note: 'Go.', channel: 'http' });
  expect(await (await sandbox.http('/api/source')).text()).toBe(PLAN);
  expect((await (await sandbox.http('/api/file?path=plan.md')).json()).html).toContain('<h1>Plan</h1>');
  expect(await (await sandbox.http('/api/export?path=plan.md&format=report')).text()).toContain('- Round 1: approved');
});

test('mistakes get a status and an error', async ({ sandbox, agent }) => {
  const file = sandbox.write('a/plan.md', PLAN);
  for (const path of [file, sandbox.write('b/plan.md', PLAN)]) await agent.scope(path);
  for (const [route, body, status, cause] of [
    ['/api/annotations?path=other.md', undefined, 404, 'other.md'],
    [`/api/source?path=${sandbox.path('gone.md')}`, undefined, 404, 'gone.md'],
    ['/api/annotations?path=plan.md', undefined, 400, 'b/plan.md'],
    ['/api/export?path=a/plan.md&format=pdf', undefined, 400, 'sarif'],
    ['/api/annotations', { file, action: 'shout', data: {} }, 400, 'shout'],
    ['/api/annotations', { file, action: 'resolve', data: { id: 'nope' } }, 404, 'nope'],
    [
      '/api/annotations',
      { file, action: 'add', data: { comment: 'x', selectors: { quote: { exact: 'seven' } } } },
      400,
      'selectors',
    ],
    ['/api/sections', { file, action: 'approve', heading: 'Nowhere' }, 404, 'Nowhere'],
    ['/api/review', { file, outcome: 'maybe' }, 400, 'request_changes'],
    ['/api/review', undefined, 405, 'GET'],
  ] as const) {
    const response = await sandbox.http(route, body);
    expect([response.status, await response.json()], route).toEqual([
      status,
      { error: expect.stringContaining(cause) },
    ]);
  }
  expect((await fetch(`http://127.0.0.1:${(await sandbox.hub()).port}/api/source?path=${file}`)).status).toBe(401);
});

test('a file in an open folder is known by its name', async ({ sandbox }) => {
  sandbox.write('docs/deep/plan.md', PLAN);
  await sandbox.spawn(['docs', '--no-open']).printed(/http:/);
  expect(await (await sandbox.http('/api/source?path=deep/plan.md')).text()).toBe(PLAN);
});
