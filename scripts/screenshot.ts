/** Plays a short review of the sample plan: two comments, then the agent's edit and reply. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { Agent } from '../tests/support/agent';
import { chromiumOptions } from '../tests/support/chromium';
import { REPOSITORY } from '../tests/support/repository';
import { Sandbox } from '../tests/support/sandbox';
import { WirePage } from '../tests/support/wire-page';
import type { Tag } from '../web/src/wire';

const plan = readFileSync(join(REPOSITORY, 'docs/sample-plan.md'), 'utf8');
const sandbox = new Sandbox();
const browser = await chromium.launch(chromiumOptions());

try {
  sandbox.writeSettings({ firstRunCompleted: true, authorName: 'You' });
  const path = sandbox.write('webhook-retries.md', plan);
  const agent = await Agent.start(sandbox);
  const page = await browser.newPage({ viewport: { width: 1360, height: 730 }, deviceScaleFactor: 1.5 });
  await page.goto(await agent.scope(path));
  await agent.scope(sandbox.write('billing-notes.md', '# Billing notes\n'));
  await page.getByRole('heading', { name: 'Design' }).waitFor();

  const person = await WirePage.connect(sandbox);
  const thread = await comment(person, path, 'three times', 'bug', 'Too few. A deploy on their side can take an hour.');
  await comment(person, path, 'growing delays', 'question', 'Does a retry keep its place in line?');

  sandbox.write(
    path,
    plan
      .replace('three times', 'six times over eleven hours')
      .replace('for a week.', 'for a week, where support can replay it.'),
  );
  await agent.call('reply_to_comment', {
    path,
    thread_id: thread,
    reply_text: 'Raised to six retries.',
    addressed: true,
  });
  await agent.call('review_markdown', { path, wait_seconds: 1 });

  await page.getByText('Raised to six retries.').first().waitFor();
  await page.locator('#document svg').getByText('Worker').waitFor();
  await page.locator('.katex').first().waitFor();
  await page.evaluate('document.fonts.ready');
  await page.screenshot({ path: join(REPOSITORY, 'docs/screenshot.png'), animations: 'disabled' });
} finally {
  await browser.close();
  await sandbox.dispose();
}

async function comment(person: WirePage, path: string, quote: string, tag: Tag, text: string): Promise<string> {
  const start = Buffer.from(plan).indexOf(quote);
  const target = { type: 'source', range: { start, end: start + Buffer.byteLength(quote) } } as const;
  const answer = await person.act(path, { type: 'comment', target, comment: text, tag, suggestion: null, draft: null });
  if (answer.type !== 'thread') throw new Error(`Commenting answered ${answer.type}`);
  return answer.id;
}
