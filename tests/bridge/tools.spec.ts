import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Agent, expect, test } from '../support';

test('the tool lists are small, and avoid what breaks clients', async ({ sandbox }) => {
  await sandbox.startHub();
  const list = async (set: string) => (await Agent.start(sandbox, { args: ['--tools', set] })).client.listTools();
  const [preview, review, all] = await Promise.all([list('preview'), list('review'), list('all')]);
  expect(preview.tools.map((tool) => tool.name)).toEqual(['scope_markdown']);
  expect(review.tools).toHaveLength(5);
  expect(JSON.stringify(preview).length).toBeLessThan(700);
  expect(JSON.stringify(all).length).toBeLessThan(5000);
  const schemas = JSON.stringify(all.tools.map((tool) => tool.inputSchema));
  expect(schemas).not.toMatch(/anyOf|oneOf|allOf|\$ref|\$schema|"format"|"type":\[|additionalProperties/);
  const readOnly = all.tools.filter((tool) => tool.annotations?.readOnlyHint).map((tool) => tool.name);
  expect(readOnly).toEqual(['scope_markdown', 'get_feedback', 'get_md_contents']);
});

test('a tool outside the chosen set is unknown', async ({ sandbox }) => {
  const agent = await Agent.start(sandbox, { args: ['--tools', 'preview'] });
  await agent.scope('plan.md');
  await expect(agent.attempt('get_feedback', { path: 'plan.md' })).rejects.toThrow(/Unknown tool/);
});

test('paths come in every spelling', async ({ sandbox, agent }) => {
  const path = sandbox.path('my plans/計画.md');
  for (const args of [{ path }, { filepath: path }, { path: 'my plans/計画.md' }, { path: pathToFileURL(path).href }]) {
    expect(await agent.call('scope_markdown', { ...args, wait_for_previous: true })).toContain(`Previewing ${path} `);
  }
  expect(await agent.call('scope_markdown', { path: '~/a.md' })).toContain(join(sandbox.home, 'a.md'));
  const inProject = await Agent.start(sandbox, { cwd: '/', env: { CLAUDE_PROJECT_DIR: sandbox.work } });
  expect(await inProject.call('scope_markdown', { path: 'b.md' })).toContain(sandbox.path('b.md'));
});

test('a bad argument is an error result that names it', async ({ sandbox, agent }) => {
  const path = sandbox.write('plan.md', '# Plan\n');
  for (const [tool, args, message] of [
    ['scope_markdown', {}, /`path` is missing/],
    ['scope_markdown', { path: ' ' }, /empty/],
    ['scope_markdown', { path: 7 }, /`path` is wrong/],
    ['scope_markdown', { path: 'notes.txt' }, /Markdown/],
    ['review_markdown', { path, wait_seconds: -1 }, /wait_seconds/],
    ['get_feedback', { path, page: 2 }, /no page 2/],
    ['write_comment', { path, search_string: 'Plan', comment_text: 'Why?', tag: 'rant' }, /`tag`.*nitpick/],
    ['replace_multiple', { path, edits: [{ search: 'Plan', replace: 'Map' }, { search: 'x' }] }, /Edit #2/],
    ['request_changes', { path, search_string: 'Plan', replacement_string: 'x'.repeat(17 << 20) }, /16 MB/],
  ] as const) {
    expect(await agent.attempt(tool, args)).toEqual({ isError: true, text: expect.stringMatching(message) });
  }
  expect(sandbox.read('plan.md')).toBe('# Plan\n');
});

test('the editing tools work on a file that was never scoped', async ({ sandbox, agent }) => {
  const filepath = sandbox.write('plan.md', 'Wait 5 seconds.\n\nUse cron, then cron again.\n\nShip on Friday.\n');
  await agent.call('request_changes', { filepath, search_string: 'Wait 5', replacement_string: 'Wait 9' });
  const all = await agent.call('replace_all', { filepath, search_string: 'cron', replacement_string: 'queue' });
  expect(all).toContain('2 tracked changes');
  await agent.call('replace_multiple', { filepath, edits: [{ search: 'Friday', replace: 'Monday' }] });
  const started = await agent.call('write_comment', { filepath, search_string: 'Ship', comment_text: 'Who does?' });
  const id = /\[(\w+)\]/.exec(started)![1];
  for (const thread_id of [id, `[${id}]`, `c:${id}`, `${id}s`, `<!--c:${id}e-->`]) {
    expect(await agent.call('reply_to_comment', { filepath, thread_id, reply_text: 'Ops.' })).toContain(`[${id}]`);
  }
  const contents = await agent.call('get_md_contents', { filepath });
  for (const part of ['{~~5~>9~~}', '{~~cron~>queue~~}', '~>Monday', `Thread [${id}] (OPEN)`, 'Ops.']) {
    expect(contents).toContain(part);
  }
});

test('a long document comes in pages that lose nothing', async ({ sandbox, agent }) => {
  const body = Array.from({ length: 700 }, (_, index) => `段落 ${index} of the plan.`).join('\n\n');
  const path = sandbox.write('plan.md', body);
  let joined = '';
  for (let page = 1, more = true; more; page++) {
    const text = await agent.call('get_md_contents', { path, page });
    expect(Buffer.byteLength(text)).toBeLessThan(10_000);
    more = text.includes(`page=${page + 1}`);
    joined += text.replace(/\n\[Page .*$/, '');
  }
  expect(joined).toContain(body);
});
