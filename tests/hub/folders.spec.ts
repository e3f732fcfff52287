import { mkdirSync, rmSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test, until, WirePage, type Sandbox } from '../support';

async function openTree(sandbox: Sandbox) {
  const page = await WirePage.connect(sandbox);
  const changed: string[] = [];
  page.listeners.add((message) => message.type === 'folderChanged' && changed.push(message.path));
  await page.request({ type: 'openFolder', path: sandbox.work, open: 'never' });
  const list = async (name: string) => {
    const answer = await page.request({ type: 'listFolder', path: sandbox.path(name) });
    return answer.type === 'folder' ? answer.entries.map(({ path }) => relative(sandbox.work, path)) : [];
  };
  const afterChange = async (change: () => unknown) => {
    changed.length = 0;
    change();
    await until('news of the change', () => changed.includes(sandbox.work));
    return list('.');
  };
  return { page, list, afterChange };
}

test('a tree holds Markdown that git would not ignore, and follows changes', async ({ sandbox }) => {
  const names = [
    'b.MD',
    'A.md',
    'docs/x.md',
    'docs/draft.md',
    '.claude/plans/p.md',
    'build/out.md',
    '.git/n.md',
    'src/main.rs',
  ];
  for (const name of names) sandbox.write(name, 'text');
  sandbox.write('.gitignore', 'build/\ndraft.md\n');
  mkdirSync(sandbox.path('src/deep'));
  const { list, afterChange } = await openTree(sandbox);
  expect(await list('.')).toEqual(['.claude', 'docs', 'A.md', 'b.MD']);
  expect(await list('docs')).toEqual(['docs/x.md']);
  await expect(list('..')).rejects.toThrow(/no open folder/);

  expect(await afterChange(() => sandbox.write('c.md', ''))).toContain('c.md');
  expect(await afterChange(() => sandbox.write('src/deep/er/notes.md', ''))).toContain('src');
  expect(await afterChange(() => rmSync(sandbox.path('A.md')))).not.toContain('A.md');
  expect(await afterChange(() => sandbox.write('.gitignore', 'draft.md\n'))).toContain('build');
});

test('5,000 files are listed by level and found by name, also after a restart', async ({ sandbox }) => {
  for (let n = 0; n < 5000; n++) sandbox.write(`part-${n % 50}/note-${n}.md`, '');
  const { list } = await openTree(sandbox);
  expect(await list('.')).toHaveLength(50);
  expect(await list('part-7')).toHaveLength(100);

  await sandbox.restartHub();
  const page = await WirePage.connect(sandbox);
  const search = () => page.request({ type: 'search', query: 'NOTE 4321' });
  expect(await search()).toMatchObject({ hits: [{ kind: 'file', path: sandbox.path('part-21/note-4321.md') }] });
  expect(page.tabs).toEqual([]);
  await page.request({ type: 'closeFolder', path: sandbox.work });
  expect(await search()).toEqual({ type: 'hits', hits: [] });
});
