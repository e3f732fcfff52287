import { expect, test, type Sandbox } from '../support';
import { card, comment, highlighted, ready, text } from './page';

async function sourceOfThreads(sandbox: Sandbox) {
  const bytes = Buffer.from(sandbox.read('plan.md'));
  const { threads } = await sandbox.feedback('plan.md');
  return threads.map(({ range }) => range && bytes.subarray(range.start, range.end).toString());
}

test('a comment follows its own text through repeats and rewrites', async ({ sandbox, open }) => {
  const retries = 'Retry the read, retry the write, then retry the commit.';
  const plan = `# Plan\n\n${retries}\n\nStaging uses MySQL and production uses MySQL.\n\nmaybe cron? unsure\n\nThe end.\n`;
  sandbox.write('plan.md', plan);
  const page = await ready(open('plan.md'));
  await comment(page, 'retry', 'Not the commit.', { nth: 1 });
  await comment(page, 'MySQL', 'Use Postgres here.', { nth: 1 });
  await comment(page, 'maybe cron? unsure', 'Decide.');
  await page.reload();
  await expect.poll(() => highlighted(page)).toBe('retryMySQLmaybecron?unsure');

  const rewritten = plan
    .replace('# Plan\n', '# Plan\n\nA new first paragraph.\n')
    .replace('production uses MySQL', 'production uses Postgres')
    .replace('maybe cron? unsure', 'A queue worker runs each job once.');
  sandbox.write('plan.md', rewritten);

  await expect.poll(() => highlighted(page)).toBe('retryPostgresAqueueworkerrunseachjobonce.');
  await expect(card(page, 'Decide.')).toContainText('maybe cron? unsure');
  await expect(card(page, 'Use Postgres here.')).toContainText('Text changed');
  expect((await sandbox.feedback('plan.md')).threads).toMatchObject([
    { anchor: 'intact', range: { start: rewritten.indexOf('retry the commit') } },
    { anchor: 'changed', quote: 'MySQL', current: 'Postgres' },
    { anchor: 'changed', current: 'A queue worker runs each job once.' },
  ]);
});

test('a selection across markup, cells and blocks has exact source ranges', async ({ sandbox, open }) => {
  sandbox.write(
    'plan.md',
    'Call **`sync`** &amp; [wait](x.md) 🚀 twice\n\n| Name | Size |\n|---|---|\n| left cell | right cell |\n\n## Next steps\n\n- first item\n- second item\n',
  );
  const page = await ready(open('plan.md'));
  await comment(page, 'all', 'Across markup.', { to: 'twice' });
  await comment(page, 'cell', 'Across cells.', { to: 'right' });
  await comment(page, 'steps', 'Into the list.', { to: 'first' });
  await page.reload();

  await expect.poll(() => highlighted(page)).toBe('allsync&wait🚀twicecellrightstepsfirst');
  expect(await sourceOfThreads(sandbox)).toEqual([
    'all **`sync`** &amp; [wait](x.md) 🚀 twice',
    'cell | right',
    'steps\n\n- first',
  ]);
});

test('comments survive a killed hub and another text, and come back with theirs', async ({ sandbox, open }) => {
  const plan = '# Plan\n\nAlpha goes first.\n\nBeta goes second.\n\nGamma goes last.\n';
  const quotes = ['Alpha', 'Beta', 'Gamma'];
  sandbox.write('plan.md', plan);
  const page = await ready(open('plan.md'));
  for (const [at, quote] of quotes.entries()) await comment(page, quote, `Comment ${at}`);

  await sandbox.restartHub();
  sandbox.write('plan.md', '- 完全に別の文章\n');
  await expect(text(page)).toContainText('完全に別の文章');
  for (const [at, quote] of quotes.entries()) await expect(card(page, `Comment ${at}`)).toContainText(quote);

  sandbox.write('plan.md', plan);
  await expect.poll(() => highlighted(page)).toBe(quotes.join(''));
});
