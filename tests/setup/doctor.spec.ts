import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support';

test('after setup the whole chain is sound, and the check leaves nothing behind', async ({ sandbox }) => {
  await sandbox.run(['setup', 'claude-code', 'codex', 'opencode']);
  const { code, stdout } = await sandbox.run(['doctor']);
  expect(code, stdout).toBe(0);
  for (const link of ['hub', 'documents', 'page', 'claude-code', 'codex', 'opencode']) {
    expect(stdout).toContain(`ok    ${link}:`);
  }
  expect(stdout).toContain('note  browser:');
  expect(readdirSync(join(sandbox.state, 'plans'))).toEqual([]);
  expect((await sandbox.run(['status'])).stdout).not.toContain('doctor');
});

test('each broken link is named, with its remedy', async ({ sandbox }) => {
  await sandbox.run(['setup', 'gemini'], { env: { MARKDOWN_MCP_HOME: sandbox.work } });
  sandbox.write('../state/settings.json', '{"allowedRoots": "/"}');
  sandbox.write('../home/.cursor/mcp.json', '{"mcpServers": {"markdown-mcp": {"command": "/moved/markdown-mcp"}}}');
  sandbox.write('../home/.codex/config.toml', '[unclosed');
  const { code, stdout } = await sandbox.run(['doctor']);
  expect(code).toBe(2);
  expect(stdout).toMatch(/FAIL {2}settings: .*allowedRoots.*\n +Fix: correct/);
  expect(stdout).toMatch(/FAIL {2}cursor: .*\/moved\/.*\n +Fix: run `markdown-mcp setup cursor`/);
  expect(stdout).toMatch(/FAIL {2}codex: .*config\.toml/);
  expect(stdout).toMatch(/FAIL {2}gemini: .*another hub/);
});
