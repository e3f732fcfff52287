import type { Page } from '@playwright/test';
import { expect, test } from '../support';
import {
  fence,
  frames,
  plan,
  png,
  readAt,
  select,
  selected,
  sheet,
  tallDiagram,
  times,
  topOf,
  watchDrift,
  WIDE_TABLE,
  words,
} from './reading';

const distanceFromEnd = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollHeight - innerHeight - scrollY);

test('the reader stays put while lines are added above and a tall diagram breaks', async ({ sandbox, open }) => {
  const text = (diagram: string) => plan(40, { 29: diagram, 30: WIDE_TABLE });
  sandbox.write('plan.md', text(tallDiagram(8)));
  const page = await open('plan.md');
  const paragraph = words(page, 'Paragraph 30 begins');
  await readAt(paragraph);
  await expect(sheet(page).locator('.picture svg')).toBeAttached();
  const table = sheet(page).getByRole('group', { name: 'Table' });
  await table.evaluate((box) => box.scrollTo(300, 0));
  const drift = await watchDrift(paragraph);

  const lines = times(50, (n) => `New line ${n}.`, '\n\n');
  sandbox.write('plan.md', `${lines}\n\n${text(tallDiagram(8).replace('--> s9', '--> ['))}`);

  await expect(sheet(page).locator('.figure-error')).toContainText('last version that could be drawn');
  await expect(sheet(page).locator('.picture svg')).toContainText('Stage 8');
  expect(await drift()).toBeLessThan(1);
  expect(await table.evaluate((box) => box.scrollLeft)).toBe(300);
});

test('the reader stays put while images, maths and diagrams load and change above', async ({ sandbox, open }) => {
  sandbox.write('tall.png', png(100, 200));
  sandbox.write('plan.md', plan(40));
  const page = await open('plan.md');
  const paragraph = words(page, 'Paragraph 20 begins');
  await readAt(paragraph);
  const drift = await watchDrift(paragraph);

  sandbox.write(
    'plan.md',
    plan(40, { 19: `${tallDiagram(2)}\n\n![tall](tall.png)\n\n$$\\sum_{i=1}^n \\frac{1}{i^2}$$` }),
  );
  await expect(sheet(page).locator('.picture svg')).toBeAttached();
  await expect(sheet(page).locator('.katex')).toBeAttached();
  await expect(sheet(page).getByAltText('tall')).toHaveJSProperty('naturalHeight', 200);
  sandbox.write('tall.png', png(100, 333));
  await expect(sheet(page).getByAltText('tall')).toHaveJSProperty('naturalHeight', 333);

  expect(await drift()).toBeLessThan(1);
});

test('an edit elsewhere, and a restart of the hub, leave the very same nodes with all their state', async ({
  sandbox,
  open,
}) => {
  const text = plan(40, { 20: `<details><summary>More</summary>\n\nInside.\n\n</details>\n\n${tallDiagram(1)}` });
  sandbox.write('plan.md', text);
  const page = await open('plan.md');
  await readAt(words(page, 'Paragraph 20 begins'));
  await words(page, 'More').click();
  await select(page, 'Paragraph 20 ends');
  const picture = await sheet(page).locator('.picture svg').elementHandle();
  const nodes = await sheet(page).evaluateHandle((root) => [...root.querySelectorAll('p, h2, details')]);
  const drift = await watchDrift(words(page, 'Paragraph 20 begins'));

  sandbox.write('plan.md', text.replace('# Plan', '# Plan\n\nFirst addition.'));
  await expect(sheet(page)).toContainText('First addition.');
  await sandbox.killHub();
  sandbox.write('plan.md', text.replace('# Plan', '# Plan\n\nSecond addition.\n\nAnd a third.'));
  await sandbox.startHub();
  await expect(sheet(page)).toContainText('Second addition.');

  expect(await drift()).toBeLessThan(1);
  expect(await nodes.evaluate((all) => all.filter((node) => !node.isConnected).length)).toBe(0);
  expect(await picture?.evaluate((svg) => svg.isConnected)).toBe(true);
  expect(await selected(page)).toBe('Paragraph 20 ends');
  await expect(words(page, 'More')).toBeFocused();
  await expect(words(page, 'Inside.')).toBeVisible();
});

test('what the reader did inside a block survives an edit to that block', async ({ sandbox, open }) => {
  const details = (lead: string) =>
    `<details><summary>More</summary>\n\n${lead} Keep these words selected.\n\n${WIDE_TABLE}\n\n${fence('js', 'const a = 1;')}\n\n</details>`;
  sandbox.write('plan.md', details('Short.'));
  const page = await open('plan.md');
  await words(page, 'More').click();
  const table = sheet(page).getByRole('group', { name: 'Table' });
  await table.focus();
  await table.evaluate((box) => box.scrollTo(250, 0));
  await select(page, 'these words');
  await frames(page);

  sandbox.write('plan.md', details('A much longer lead.'));

  await expect(words(page, 'A much longer lead.')).toBeVisible();
  expect(await selected(page)).toBe('these words');
  await expect(table).toBeFocused();
  await expect(table).toHaveJSProperty('scrollLeft', 250);
});

test('the line being read holds through a rewrite of every paragraph, a reordering, and inside one long paragraph', async ({
  sandbox,
  open,
}) => {
  const long = (lead: string) => `${lead}${times(200, (n) => `*Sentence ${n}* is one of many here.`, '  \n')}`;
  const text = plan(60, { 50: long('') });
  sandbox.write('plan.md', text);
  const page = await open('plan.md');
  const expectHeld = async (line: string, next: string, sign: string) => {
    await readAt(words(page, line));
    const before = await topOf(words(page, line));
    sandbox.write('plan.md', next);
    await expect(sheet(page)).toContainText(sign);
    await frames(page);
    expect(Math.abs((await topOf(words(page, line))) - before)).toBeLessThan(1);
  };

  await expectHeld('Sentence 120', plan(60, { 50: long('One more line.  \nAnd another.  \n') }), 'And another.');
  const rewritten = text.replaceAll('goes on', 'carries steadily on').replaceAll('## Section', '## Part');
  await expectHeld('Paragraph 30 begins', rewritten, 'Part 60');
  await expectHeld(
    'Paragraph 10 begins',
    `# Reversed\n\n${rewritten
      .split(/(?=## )/)
      .reverse()
      .join('\n')}`,
    'Reversed',
  );
});

test('a reader at the end follows new text until they scroll up', async ({ sandbox, open }) => {
  sandbox.write('plan.md', plan(20));
  const page = await open('plan.md');
  await expect(sheet(page)).toContainText('Paragraph 20 ends');
  await page.keyboard.press('End');
  await expect.poll(() => distanceFromEnd(page)).toBeLessThan(2);

  for (const sections of [21, 30]) {
    sandbox.write('plan.md', plan(sections));
    await expect(words(page, `Paragraph ${sections} ends`)).toBeInViewport();
  }

  await page.mouse.move(700, 400);
  await page.mouse.wheel(0, -40);
  await expect.poll(() => distanceFromEnd(page)).toBeGreaterThan(38);
  const drift = await watchDrift(words(page, 'Paragraph 29 begins'));
  sandbox.write('plan.md', plan(40));
  await expect(sheet(page)).toContainText('Paragraph 40 ends');
  expect(await drift()).toBeLessThan(1);
});

test('a file that is streamed from nothing is followed once it outgrows the window, but not while a comment is written', async ({
  sandbox,
  open,
}) => {
  sandbox.write('plan.md', '');
  const page = await open('plan.md');
  for (const sections of [1, 2, 4, 8]) {
    sandbox.write('plan.md', plan(sections).slice(0, -2));
    await expect(words(page, `Paragraph ${sections} ends`)).toBeInViewport();
  }
  await expect.poll(() => distanceFromEnd(page)).toBeLessThan(2);

  await expect(page.getByRole('button', { name: 'Review actions' })).toBeVisible();
  await select(page, 'Paragraph 8 ends');
  await page.keyboard.press('c');
  const field = page.getByRole('textbox', { name: 'Comment' });
  await field.fill('Stay here.');
  sandbox.write('plan.md', plan(20));
  await expect(sheet(page)).toContainText('Paragraph 20 ends');
  await expect(field).toBeInViewport();
  await page.keyboard.press('Control+Enter');
  sandbox.write('plan.md', plan(21));
  await expect(sheet(page)).toContainText('Paragraph 21 ends');
  await expect(words(page, 'Paragraph 8 ends')).toBeInViewport();
});

test('a long text that replaces a placeholder is read from the top', async ({ sandbox, open }) => {
  sandbox.write('plan.md', '# Plan\n\nTo be written.\n');
  const page = await open('plan.md');
  await expect(sheet(page)).toContainText('To be written.');
  sandbox.write('plan.md', plan(20));
  await expect(sheet(page)).toContainText('Paragraph 20 ends');
  await frames(page);
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

test('without preserveScroll, a save shows its edit', async ({ sandbox, open }) => {
  sandbox.writeSettings({ firstRunCompleted: true, preserveScroll: false });
  sandbox.write('plan.md', plan(40));
  const page = await open('plan.md');
  await expect(sheet(page)).toContainText('Paragraph 40 ends');
  sandbox.write('plan.md', plan(40, { 25: 'Look here.' }));
  await expect(words(page, 'Look here.')).toBeInViewport();
});

test('random edits of every size leave the right blocks in order and the reader in place', async ({
  sandbox,
  open,
}) => {
  let seed = 7;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  let made = 0;
  const fresh = (count: number) =>
    Array.from({ length: count }, () => `Block ${made++}.${' Filler words.'.repeat(below(20))}`);
  const [above, after] = [fresh(300), fresh(300)];
  const blocks = () => [...above, 'The reader is here.', ...after];
  sandbox.write('plan.md', blocks().join('\n\n'));
  const page = await open('plan.md');
  await readAt(words(page, 'The reader is here.'));
  const drift = await watchDrift(words(page, 'The reader is here.'));

  for (let round = 0; round < 25; round++) {
    for (const side of [above, after]) {
      // Half of the edits touch the reader's own block, and the end always stays out of sight.
      const touching = side === above ? side.length : 0;
      const at = below(2) ? touching : below(side.length - 40);
      const removed = side.splice(
        at,
        Math.max(0, Math.min(below(4) ** 3, side.length - 40 - at)),
        ...fresh([0, 1, 3, 150][below(4)]),
      );
      if (below(2)) above.splice(below(above.length), 0, ...removed);
    }
    sandbox.write('plan.md', blocks().join('\n\n'));
    const expected = blocks().join('|');
    await page.waitForFunction(
      (all) => [...document.querySelectorAll('#document p')].map((p) => p.textContent).join('|') === all,
      expected,
    );
  }
  expect(await drift()).toBeLessThan(1);
});

test('scrolling up through text that was never laid out moves it by exactly the distance scrolled', async ({
  sandbox,
  open,
}) => {
  sandbox.write(
    'plan.md',
    plan(
      300,
      Object.fromEntries(Array.from({ length: 300 }, (_, n) => [n, times(n % 9, (line) => `> ${line}`, '\n>\n')])),
    ),
  );
  const page = await open('plan.md');
  await readAt(words(page, 'Paragraph 250 begins'));
  const moves = await page.evaluate(async () => {
    const moved: number[] = [];
    for (let step = 0; step < 30; step++) {
      const witness = document.elementsFromPoint(innerWidth / 2, 100).find((hit) => hit.matches('.block')) as Element;
      const before = witness.getBoundingClientRect().top;
      scrollBy(0, -400);
      // A person's scroll comes between frames, never inside one.
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))));
      moved.push(witness.getBoundingClientRect().top - before);
    }
    return moved;
  });
  expect(moves.filter((moved) => Math.abs(moved - 400) >= 1)).toEqual([]);
});
