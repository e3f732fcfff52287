import { readFileSync } from 'node:fs';
import { Agent, expect, sharedData, test, WirePage } from '../support';
import { copySamples, exported } from './reviewing';

const PLAN = '# Plan\n\nRetry three times, then wait 5 seconds.\n';
const path = 'plan.md';
const idIn = (text: string) => /<!--c:(\w+)s-->/.exec(text)![1]!;

test('ten agents edit one file at once, and no edit is lost', async ({ sandbox }) => {
  const numbers = [...Array(10).keys()];
  const text = (word: string) => numbers.map((n) => `Step ${n} is ${word}${n}, says note${n}.\r\n\r\n`).join('');
  sandbox.write(path, `\uFEFF${text('old')}`);
  const agents = await Promise.all(numbers.map(() => Agent.start(sandbox)));
  await Promise.all(
    agents.flatMap((agent, n) => [
      agent.call('request_changes', { path, search_string: `old${n}`, replacement_string: `new${n}` }),
      agent.call('write_comment', { path, search_string: `note${n}`, comment_text: `From ${n}` }),
    ]),
  );
  expect(await exported(sandbox, path, 'final')).toBe(`\uFEFF${text('new')}`);
  expect(await exported(sandbox, path, 'original')).toBe(`\uFEFF${text('old')}`);
  const { threads } = await sandbox.feedback(path);
  expect(threads.map((it) => [it.current, it.anchor, it.comment])).toEqual(
    numbers.map((n) => [`note${n}`, 'intact', `From ${n}`]),
  );
});

test('a batch applies wholly or not at all', async ({ sandbox, agent }) => {
  sandbox.write(path, PLAN);
  const good = { search: 'wait 5 seconds', replace: 'wait 9 seconds' };
  const refused = await agent.attempt('replace_multiple', {
    path,
    edits: [good, { search: 'Retry 3 times', replace: 'x' }],
  });
  expect(refused).toEqual({ isError: true, text: expect.stringMatching(/Edit #2.*line 3.*Retry three times/) });
  expect(sandbox.read(path)).toBe(PLAN);
  await agent.call('replace_multiple', { path, edits: [good] });
  expect(sandbox.read(path)).toBe(PLAN.replace('5', '{~~5~>9~~}'));
});

test("a thread's life is kept in the file, and deleting it restores the bytes", async ({ sandbox, agent }) => {
  const file = sandbox.write(path, PLAN);
  const page = await WirePage.open(sandbox, path);
  await page.act(file, { type: 'setSection', slug: 'plan', status: 'approved', revision: null });
  await page.act(file, { type: 'verdict', outcome: 'approve', note: null, revision: null, draft: null });
  await agent.call('write_comment', { path, search_string: 'wait', comment_text: 'Under review' });
  expect(sandbox.read(path)).toBe(PLAN);

  await agent.call('write_comment', { path, search_string: 'three times', comment_text: 'Why --> so?', in_file: true });
  const thread = idIn(sandbox.read(path));
  await agent.call('reply_to_comment', { path, thread_id: `${thread}s`, reply_text: 'Habit.' });
  await page.act(file, { type: 'setStatus', thread, status: 'resolved' });
  const written = sandbox.read(path);
  expect(JSON.parse(/<!--c:\w+ (.*?)-->/.exec(written)![1]!)).toEqual({
    resolved: true,
    thread: ['Why --> so?', 'Habit.'].map((text) => ({
      author: 'AI AGENT',
      ts: expect.stringMatching(/\.\d{3}Z$/),
      text,
    })),
  });
  expect(await sandbox.feedback(path)).toMatchObject({ approved: true, sections: [{ status: 'approved' }] });
  expect((await page.sees('three times')).marks).toEqual([]);
  const contents = await agent.call('get_md_contents', { path });
  expect(contents).toContain(`Thread [${thread}] (RESOLVED):\n  - AI AGENT: Why --> so?\n  - AI AGENT: Habit.`);
  expect(contents).not.toContain('"resolved"');

  await page.act(file, { type: 'setStatus', thread, status: 'deleted' });
  expect(sandbox.read(path)).toBe(PLAN);
  await page.act(file, { type: 'setStatus', thread, status: 'resolved' });
  expect(sandbox.read(path)).toBe(written);
});

test('a thread follows its payload and its anchors, and outlives its markup', async ({ sandbox, agent }) => {
  sandbox.write(path, PLAN);
  await agent.call('write_comment', { path, search_string: 'three', comment_text: 'Why?' });
  const thread_id = idIn(sandbox.read(path));
  const page = await WirePage.open(sandbox, path);
  sandbox.write(
    path,
    sandbox.read(path).replace('}]', '},{"author":"B","ts":"2026-05-01T09:30:00Z","text":"Habit."}]'),
  );
  await expect.poll(() => page.shown.threads[0]?.replies).toMatchObject([{ author: 'B', comment: 'Habit.' }]);

  const payload = sandbox.read(path).split('\n').at(-2);
  sandbox.write(
    path,
    `Uploads get <!--c:${thread_id}s-->five attempts<!--c:${thread_id}e-->.\n\n# Plan\n\n${payload}\n`,
  );
  expect((await sandbox.feedback(path)).threads).toMatchObject([
    { quote: 'three', current: 'five attempts', anchor: 'changed' },
  ]);

  sandbox.write(path, PLAN);
  await agent.call('reply_to_comment', { path, thread_id, reply_text: 'I see.' });
  expect(sandbox.read(path)).toBe(PLAN);
  expect((await sandbox.feedback(path)).threads).toMatchObject([{ current: 'three', replies: [{}, {}] }]);
});

test('reviewer.max_lines truncates reading and refuses comments beyond it', async ({ sandbox, agent }) => {
  sandbox.write(path, '---\nreviewer:\n  max_lines: 2\n---\none\ntwo\nthree\n');
  expect(await agent.call('get_md_contents', { path })).toMatch(/^one\ntwo\n\n\[Truncated.*first 2 lines\.\]\s*$/);
  const refused = await agent.attempt('write_comment', { path, search_string: 'three', comment_text: 'x' });
  expect(refused).toEqual({ isError: true, text: expect.stringContaining('max_lines') });
});

test("Monoleaf's samples open with their threads and changes, and no byte changes", async ({ sandbox }) => {
  copySamples(sandbox, 'monoleaf', 'comments-sample.md', 'tracked-sample.md');
  const shown = await (await WirePage.open(sandbox, 'comments-sample.md')).sees('<em>emphasis</em>');
  expect(shown.html).not.toContain('c:');
  expect((await sandbox.feedback('comments-sample.md')).threads).toMatchObject([
    {
      id: 'dk4q',
      author: 'Martin',
      current: 'was sub-nanomolar',
      comment: expect.stringContaining(' -- '),
      replies: [],
    },
    { id: '6j4r', current: 'emphasis', replies: [{ comment: expect.stringContaining('Italic reads better') }] },
  ]);
  expect(sandbox.read('comments-sample.md')).toBe(readFileSync(sharedData('spec/monoleaf/comments-sample.md'), 'utf8'));

  const { tracked } = await (await WirePage.open(sandbox, 'tracked-sample.md')).sees('20 mg');
  expect(tracked.map((change) => [change.old, change.new])).toEqual([
    ['10 mg', '20 mg'],
    ['', 'twice '],
    ['preliminary ', ''],
    ['', ' that a reviewer suggested'],
  ]);
});

test("MultiMarkdown's sample resolves to MultiMarkdown's results", async ({ sandbox }) => {
  copySamples(sandbox, 'criticmarkup', 'multi-paragraph.md');
  const paragraphs = (html: string) => html.match(/<p>.*?<\/p>/gs)!;
  for (const [format, result] of [
    ['final', 'accepted'],
    ['original', 'rejected'],
  ] as const) {
    sandbox.write(`${format}.md`, await exported(sandbox, 'multi-paragraph.md', format));
    const { html } = await (await WirePage.open(sandbox, `${format}.md`)).sees('between them');
    const expected = readFileSync(sharedData(`spec/criticmarkup/multi-paragraph.${result}.html`), 'utf8');
    // The first paragraph is MultiMarkdown's metadata.
    expect(paragraphs(html).slice(1)).toEqual(paragraphs(expected));
  }
});
