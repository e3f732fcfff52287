import { expect, test, until, WirePage, type Sandbox } from '../support';
import { comment, decide, roundOpens } from './person';

function hook(sandbox: Sandbox, event: string, tool: string, toolInput: object, session = 'one') {
  const input = { session_id: session, hook_event_name: event, tool_name: tool, tool_input: toolInput };
  return sandbox.run(['hook'], { input: JSON.stringify(input) });
}

async function submit(sandbox: Sandbox, toolInput: object, session?: string) {
  const { code, stdout, stderr } = await hook(sandbox, 'PermissionRequest', 'ExitPlanMode', toolInput, session);
  expect([code, stdout], stderr).toEqual([0, expect.stringContaining('PermissionRequest')]);
  return JSON.parse(stdout).hookSpecificOutput.decision as unknown;
}

const asideFor = (reason: RegExp) => ({ code: 0, stdout: '', stderr: expect.stringMatching(reason) });

test("a conversation's plans are rounds of one document, and another's are not", async ({ sandbox }) => {
  const page = await WirePage.connect(sandbox);
  const first = submit(sandbox, { plan: '# Cache plan' });
  const path = await roundOpens(page);
  await comment(page, path, 'What about the CDN?');
  await decide(page, path, 'request_changes');
  expect(await first).toEqual({ behavior: 'deny', message: expect.stringMatching(/^changes_requested[^]*the CDN\?/) });

  const input = { plan: '# Cache and CDN plan', allowedPrompts: [] };
  const second = submit(sandbox, input);
  expect(await roundOpens(page)).toBe(path);
  await decide(page, path, 'approve', 'Mind the TTL.');
  expect(await second).toEqual({ behavior: 'allow', updatedInput: input });
  expect((await sandbox.feedback(path)).round?.number).toBe(2);

  const notes = async (session: string) => (await hook(sandbox, 'PostToolUse', 'ExitPlanMode', {}, session)).stdout;
  expect(await notes('two')).toBe('');
  expect(JSON.parse(await notes('one')).hookSpecificOutput).toEqual({
    hookEventName: 'PostToolUse',
    additionalContext: expect.stringContaining('Mind the TTL.'),
  });
  expect(await notes('one')).toBe('');

  const third = submit(sandbox, { plan: '# Cache plan' }, '../two');
  const other = await roundOpens(page);
  expect(other).not.toBe(path);
  expect(other).toContain(`${sandbox.state}/plans/plan-`);
  await decide(page, other, 'approve');
  expect(await third).toMatchObject({ behavior: 'allow' });
});

test("the plan's own file is the document, and Claude gets the text that was approved", async ({ sandbox }) => {
  const planFilePath = sandbox.write('plans/p.md', '# Plan\n');
  const page = await WirePage.connect(sandbox);
  const running = sandbox.spawn(['hook']);
  const event = { hook_event_name: 'PermissionRequest', tool_name: 'ExitPlanMode' };
  running.child.stdin.end(JSON.stringify({ ...event, tool_input: { plan: '# Plan\n', planFilePath } }));
  await running.printed(/Page: http/);
  expect(await roundOpens(page)).toBe(planFilePath);
  sandbox.write('plans/p.md', '# Better plan\n');
  await decide(page, planFilePath, 'approve');
  const { decision } = JSON.parse((await running.finished).stdout).hookSpecificOutput;
  expect(decision).toEqual({ behavior: 'allow', updatedInput: { plan: '# Better plan\n', planFilePath } });
});

test('an approval of the file never lets through another plan from the input', async ({ sandbox }) => {
  const planFilePath = sandbox.write('p.md', '# Seen\n');
  const page = await WirePage.connect(sandbox);
  const decision = submit(sandbox, { plan: '# Unseen\n', planFilePath });
  await decide(page, await roundOpens(page), 'approve');
  expect(await decision).toEqual({ behavior: 'allow', updatedInput: { plan: '# Seen\n', planFilePath } });
});

test('it steps aside when no page connects', async ({ sandbox }) => {
  expect(await hook(sandbox, 'PermissionRequest', 'ExitPlanMode', { plan: '# Plan' })).toEqual(asideFor(/No page/));
});

test('it steps aside when the review is dismissed or the hub is stopped', async ({ sandbox }) => {
  const page = await WirePage.connect(sandbox);
  const dismissed = hook(sandbox, 'PermissionRequest', 'ExitPlanMode', { plan: '# Plan' });
  await page.act(await roundOpens(page), { type: 'dismiss' });
  expect(await dismissed).toEqual(asideFor(/dismissed/));
  await until('the round to end', () => page.tabs.every((tab) => !tab.awaitingReview));
  const stopped = hook(sandbox, 'PermissionRequest', 'ExitPlanMode', { plan: '# Other plan' });
  await roundOpens(page);
  await sandbox.run(['stop']);
  expect(await stopped).toEqual(asideFor(/stopped/));
});

test('it steps aside on whatever it does not know', async ({ sandbox }) => {
  for (const input of ['', '{', '[]', '{"hook_event_name":"Stop"}', Buffer.from([0xc3, 0x28])]) {
    expect(await sandbox.run(['hook'], { input })).toEqual(asideFor(/input/));
  }
  expect(await sandbox.run(['hook', '--new-flag'])).toEqual(asideFor(/new-flag/));
  expect(await hook(sandbox, 'PermissionRequest', 'Bash', { command: 'ls' })).toEqual(asideFor(/^$/));
  expect(await hook(sandbox, 'PermissionRequest', 'ExitPlanMode', {})).toEqual(asideFor(/no plan/));
});

test('a written Markdown file is scoped, and no other', async ({ sandbox }) => {
  const page = await WirePage.connect(sandbox);
  for (const name of ['main.rs', 'NOTES.MD']) {
    expect(await hook(sandbox, 'PostToolUse', 'Write', { file_path: sandbox.write(name, 'x') })).toEqual(
      asideFor(/^$/),
    );
  }
  await expect.poll(() => page.tabs.map((tab) => tab.path)).toEqual([sandbox.path('NOTES.MD')]);
});
