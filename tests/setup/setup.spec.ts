import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { executable, expect, REPOSITORY, test as base } from '../support';

const test = base.extend({
  // No client that happens to be installed here may be found.
  sandbox: async ({ sandbox }, use) => {
    sandbox.env.PATH = sandbox.work;
    await use(sandbox);
  },
});

const CLIENTS = ['claude-code', 'claude-desktop', 'codex', 'cursor', 'vscode', 'gemini', 'grok', 'opencode'];
const bin = () => realpathSync(executable('markdown-mcp'));
const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

function filesIn(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

test('every client gets its own shape of entry, once, and loses it again', async ({ sandbox }) => {
  const { home, state } = sandbox;
  const setup = (...flags: string[]) =>
    sandbox.run(['setup', ...CLIENTS, ...flags], { env: { DISPLAY: ':77', XAUTHORITY: '/x' } });
  expect((await setup('--dry-run')).stdout).toContain(`would create ${home}/.claude.json`);
  expect(readdirSync(home)).toEqual([]);

  expect((await setup()).code).toBe(0);
  const env = { MARKDOWN_MCP_HOME: state };
  const desktop = { ...env, DISPLAY: ':77', XAUTHORITY: '/x', MARKDOWN_MCP_NO_BROWSER: '1' };
  const shapeA = (env: object) => ({ mcpServers: { 'markdown-mcp': { command: bin(), args: [], env } } });
  expect(json(home, '.claude.json')).toEqual(shapeA(env));
  expect(json(home, '.config/Claude/claude_desktop_config.json')).toEqual(shapeA(desktop));
  expect(json(home, '.cursor/mcp.json')).toEqual(shapeA(desktop));
  expect(json(home, '.gemini/settings.json')).toEqual(shapeA({ ...env, XAUTHORITY: '/x' }));
  expect(json(home, '.config/Code/User/mcp.json').servers['markdown-mcp']).toMatchObject({
    type: 'stdio',
    command: bin(),
  });
  expect(json(home, '.config/opencode/opencode.json').mcp).toEqual({
    'markdown-mcp': { type: 'local', command: [bin()], environment: desktop },
  });
  const files = filesIn(home);
  expect(files['.codex/config.toml']).toMatch(/^\[mcp_servers\.markdown-mcp\]\n[^]*env_vars = .*"DISPLAY"/);
  expect(files['.grok/config.toml']).toContain(`[mcp_servers.markdown-mcp]\ncommand = "${bin()}"`);
  const skills = Object.keys(files).filter((name) => name.endsWith('/skills/markdown-mcp/SKILL.md'));
  const folders = ['.agents', '.claude', '.config/opencode', '.copilot', '.cursor', '.gemini', '.grok'];
  expect(skills.map((name) => name.split('/skills')[0]).sort()).toEqual(folders);

  expect((await setup()).stdout.match(/already set up/g)).toHaveLength(8);
  expect(filesIn(home)).toEqual(files);
  expect((await setup('--remove')).code).toBe(0);
  expect(JSON.stringify(filesIn(home))).not.toContain('markdown-mcp');
});

const THEIRS = {
  '../home/.codex/config.toml':
    '# Mine\nmodel   = "big" # aligned\n\n[mcp_servers.other]\ncommand = "other"\n\n# Last\n[tui]\nbell = true\n',
  '../home/.config/Code/User/mcp.json':
    '{\n\t// Mine\n\t"servers": {\n\t\t"other": { "command": "other" }, // keep\n\t},\n}\n',
  '../home/.claude/settings.json':
    '{\n  "hooks": {\n    "PostToolUse": [\n      { "matcher": "Write|Edit", "hooks": [{ "type": "command", "command": "fmt" }] }\n    ]\n  }\n}\n',
};

for (const [form, written] of Object.entries({
  LF: (text: string) => text,
  'a BOM and CRLF': (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
})) {
  test(`comments and layout stay, with ${form}, and --remove gives the bytes back`, async ({ sandbox }) => {
    for (const [name, text] of Object.entries(THEIRS)) sandbox.write(name, written(text));
    expect((await sandbox.run(['setup', '--auto-preview'])).stdout.match(/updated/g)).toHaveLength(3);
    expect(existsSync(join(sandbox.home, '.cursor'))).toBe(false);
    expect((await sandbox.run(['setup', '--remove'])).code).toBe(0);
    for (const [name, text] of Object.entries(THEIRS)) expect(sandbox.read(name)).toBe(written(text));
  });
}

test('an entry follows the executable and keeps what the user added, through a link', async ({ sandbox }) => {
  const entry = { command: '/old/markdown-mcp', args: ['--tools', 'review'], timeout: 5, env: { MINE: '1' } };
  chmodSync(sandbox.write('dotfiles/mcp.json', JSON.stringify({ mcpServers: { 'markdown-mcp': entry } })), 0o640);
  const link = join(sandbox.home, '.cursor/mcp.json');
  mkdirSync(join(link, '..'));
  symlinkSync(sandbox.path('dotfiles/mcp.json'), link);
  await sandbox.run(['setup']);
  expect(json(link).mcpServers['markdown-mcp']).toMatchObject({ ...entry, command: bin() });
  expect([lstatSync(link).isSymbolicLink(), statSync(link).mode & 0o777]).toEqual([true, 0o640]);
});

test('a configuration that cannot be understood is left alone, and the others are set up', async ({ sandbox }) => {
  sandbox.write('../home/.codex/config.toml', 'model = \n');
  sandbox.write('../home/.grok/config.toml', 'mcp_servers = 3\n');
  sandbox.write('../home/.cursor/mcp.json', '{\n"a": 1\n"b": 2}');
  sandbox.write('../home/.gemini/settings.json', '{"mcpServers": []}');
  sandbox.write('../home/.claude/settings.json', '{"hooks": 1}');
  const before = filesIn(sandbox.home);
  const { code, stderr } = await sandbox.run(['setup']);
  expect([code, stderr.match(/left alone/g)?.length]).toEqual([2, 5]);
  expect(stderr).toMatch(/mcp\.json.*line \d/);
  expect(filesIn(sandbox.home)).toEqual(before);
  expect((await sandbox.run(['setup', 'cursor', 'vscode'])).stdout).toContain('vscode: created');
});

test('--project writes here, and a shared skill stays until its last client goes', async ({ sandbox }) => {
  await sandbox.run(['setup', 'claude-code', 'codex', 'vscode', '--project']);
  expect(readdirSync(sandbox.work).sort()).toEqual(['.agents', '.claude', '.codex', '.mcp.json', '.vscode']);
  expect(readdirSync(sandbox.home)).toEqual([]);
  const skill = sandbox.path('.agents/skills/markdown-mcp');
  await sandbox.run(['setup', 'codex', '--project', '--remove']);
  expect(existsSync(skill)).toBe(true);
  await sandbox.run(['setup', 'vscode', '--project', '--remove']);
  expect(existsSync(skill)).toBe(false);
  expect((await sandbox.run(['setup', 'claude-desktop', '--project'])).code).toBe(2);
});

test('with no client to be found, it asks for a name', async ({ sandbox }) => {
  expect(await sandbox.run(['setup'])).toMatchObject({ code: 2, stderr: expect.stringContaining('claude-code|') });
});

test('the plugin holds what setup installs, and --auto-preview adds one hook', async ({ sandbox }) => {
  const plugin = join(REPOSITORY, json(REPOSITORY, '.claude-plugin/marketplace.json').plugins[0].source);
  const installed = () => JSON.parse(sandbox.read('../home/.claude/settings.json').replaceAll(bin(), 'markdown-mcp'));
  await sandbox.run(['setup', 'claude-code']);
  expect(installed()).toEqual(json(plugin, 'hooks/hooks.json'));
  expect(filesIn(join(sandbox.home, '.claude/skills'))).toEqual(filesIn(join(plugin, 'skills')));
  await sandbox.run(['setup', 'claude-code', '--auto-preview']);
  await sandbox.run(['setup', 'claude-code']);
  expect(installed().hooks.PostToolUse).toMatchObject([{ matcher: 'ExitPlanMode' }, { matcher: 'Write|Edit' }]);
});
