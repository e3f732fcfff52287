import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { giveVerdict } from '../review/page';
import { expect, Running, test, until, urlIn } from '../support';

test('in an empty home, setup leads to a reviewed plan through the tool and through the hook', async ({
  sandbox,
  page,
}) => {
  delete sandbox.env.MARKDOWN_MCP_HOME;
  sandbox.defer(() => sandbox.run(['stop']));
  await sandbox.run(['setup', 'claude-code']);
  const { command, args } = JSON.parse(sandbox.read('../home/.claude.json')).mcpServers['markdown-mcp'];
  const [handler] = JSON.parse(sandbox.read('../home/.claude/settings.json')).hooks.PermissionRequest[0].hooks;

  const client = new Client({ name: 'claude-code', version: '1' });
  sandbox.defer(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, env: sandbox.env }));
  let progress: string | undefined;
  const path = sandbox.write('plan.md', '# Tool plan\n');
  const reviewed = client.callTool(
    { name: 'review_markdown', arguments: { path } },
    { onprogress: ({ message }) => (progress = message) },
  );
  await page.goto(urlIn(await until('the link', () => progress)));
  await expect(page.getByRole('heading', { name: 'Tool plan' })).toBeVisible();
  await giveVerdict(page, 'Approve');
  expect((await reviewed).content).toMatchObject([{ text: expect.stringMatching(/^approved/) }]);

  const hook = new Running(handler.command, handler.args, { env: sandbox.env });
  sandbox.defer(() => hook.kill());
  const event = { session_id: 'one', hook_event_name: 'PermissionRequest', tool_name: 'ExitPlanMode' };
  hook.child.stdin.end(JSON.stringify({ ...event, tool_input: { plan: '# Hook plan\n' } }));
  await page.goto(urlIn((await hook.printed(/Page: .*\n/))[0]));
  await expect(page.getByRole('heading', { name: 'Hook plan' })).toBeVisible();
  await giveVerdict(page, 'Approve');
  expect((await hook.finished).stdout).toMatch(/"allow".*Hook plan/);
});
