import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { shellLoaded } from '../shell/page';
import { expect, expectAccessible, test } from '../support';
import { clipboard, fence, plan, png, select, sheet, tallDiagram, WIDE_TABLE, words } from './reading';

const GANTT = fence(
  'mermaid',
  'gantt\n  dateFormat YYYY-MM-DD\n  section Build\n  Design :a, 2027-01-01, 30d\n  Ship :after a, 20d',
);

test('angle brackets, dollars, tildes, CJK emphasis, a BOM and CRLF read as they were meant', async ({
  sandbox,
  open,
}) => {
  const body = [
    'Return Option<Session> and write to logs/<job-id>/out. Press <kbd>q</kbd>.',
    'Hosting is $8 now and $40 later; set $HOME/$USER; allow 3~5 days or 1~2 weeks. Growth is $n^2$, ~~not linear~~.',
    '**风险：**迁移需要停机。',
  ];
  sandbox.write('plan.md', `\ufeff---\r\nowner: ops\r\n---\r\n# Steps\r\n\r\n${body.join('\r\n\r\n')}\r\n`);
  const text = sheet(await open('plan.md'));

  await expect(text.getByRole('row')).toHaveText(/owner\s*ops/);
  await expect(text.getByRole('heading')).toHaveText('Steps');
  await expect(text).toContainText('Return Option<Session> and write to logs/<job-id>/out.');
  await expect(text.locator('kbd')).toHaveText('q');
  await expect(text).toContainText('Hosting is $8 now and $40 later; set $HOME/$USER; allow 3~5 days or 1~2 weeks.');
  await expect(text.locator('.katex annotation')).toHaveText(['n^2']);
  await expect(text.locator('del')).toHaveText(['not linear']);
  await expect(text.locator('strong')).toHaveText('风险：');
  await expect(text).not.toContainText('*');
});

test('diagrams are legible, a broken one explains itself, and a wide table scrolls in its own box', async ({
  sandbox,
  open,
  page,
}) => {
  await page.setViewportSize({ width: 900, height: 1200 });
  const hosts = new Set<string>();
  page.context().on('request', (request) => hosts.add(new URL(request.url()).hostname));
  sandbox.write(
    'plan.md',
    ['# Plan', tallDiagram(1), fence('mermaid', 'flowchart LR\n  A -->'), GANTT, WIDE_TABLE].join('\n\n'),
  );
  await open('plan.md');

  for (const label of ['Stage 1', 'Design']) {
    const drawn = sheet(page).locator('svg text', { hasText: label });
    expect((await drawn.boundingBox())?.height).toBeGreaterThan(10);
  }
  await expect(sheet(page).locator('code', { hasText: 'A -->' })).toBeVisible();
  await expect(sheet(page).locator('.figure-error')).toContainText('line 2');
  await sheet(page).getByRole('group', { name: 'Table' }).press('ArrowRight');
  await expect(sheet(page).getByRole('group', { name: 'Table' })).not.toHaveJSProperty('scrollLeft', 0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(900);
  expect([...hosts]).toEqual(['127.0.0.1']);

  const fill = () =>
    sheet(page)
      .locator('svg .node rect')
      .first()
      .evaluate((node) => getComputedStyle(node).fill);
  const light = await fill();
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(fill).not.toBe(light);

  await sheet(page).getByRole('button', { name: 'Zoom' }).first().press('Enter');
  const zoomed = page.getByRole('dialog', { name: 'Diagram' }).locator('svg');
  const width = (await zoomed.boundingBox())?.width ?? NaN;
  await page.keyboard.press('+');
  expect((await zoomed.boundingBox())?.width).toBeGreaterThan(width);
  await page.keyboard.press('Escape');
  await expect(zoomed).toBeHidden();
});

test('local images load however they are spelled, and reload when they change', async ({ sandbox, open }) => {
  const files = ['docs/plans/img/a.png', 'assets/b.png', 'docs/plans/img/flow v2.png'];
  for (const file of files) sandbox.write(file, png(10, 10));
  const inline = `data:image/png;base64,${png(7, 7).toString('base64')}`;
  sandbox.write(
    'docs/plans/p.md',
    `![a](img/a.png) ![b](../../assets/b.png) ![c](img/flow%20v2.png) ![d](${inline})\n\n![late](late.png)`,
  );
  const page = await open('docs/plans/p.md');
  const widths = () =>
    sheet(page)
      .locator('img')
      .evaluateAll((all: HTMLImageElement[]) => all.map((image) => image.naturalWidth));
  await expect.poll(widths).toEqual([10, 10, 10, 7, 0]);
  await expect(words(page, 'Image not found: late')).toBeVisible();

  for (const file of [...files, 'docs/plans/late.png']) sandbox.write(file, png(20, 20));
  await expect.poll(widths).toEqual([20, 20, 20, 7, 20]);
  await expect(sheet(page).getByAltText('late')).toBeVisible();
});

test("links lead to a sibling's heading, and to a footnote and back", async ({ sandbox, open }) => {
  sandbox.write('my plans/調査.md', plan(40, { 20: '## 結果' }));
  sandbox.write('my plans/計画.md', `[notes](調査.md#結果) and a claim[^why].\n\n${plan(30)}\n[^why]: Because.\n`);
  const page = await open('my plans/計画.md');
  await shellLoaded(page);

  await sheet(page).locator('.footnote-ref a').click();
  await expect(words(page, 'Because.')).toBeInViewport();
  await sheet(page).getByRole('button', { name: 'Back to the text' }).click();
  await expect(sheet(page).locator('.footnote-ref a')).toBeFocused();

  await sheet(page).getByRole('link', { name: 'notes' }).click();
  await expect(page.getByRole('tab', { selected: true })).toContainText('調査.md');
  await expect(sheet(page).getByRole('heading', { name: '結果' })).toBeInViewport();
});

test('code is coloured across its pieces, and code, formulas and lists copy cleanly', async ({ sandbox, open }) => {
  const code = `text = """\n${'return <not> & code\n'.repeat(40)}"""\nreturn text`;
  sandbox.write('plan.md', `Growth is $n^2$ at\nworst.\n\n- first item\n- second item\n\n${fence('python', code)}\n`);
  const page = await open('plan.md');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await expect(sheet(page).locator('.hljs-keyword')).toHaveText(['return']);
  await expect(sheet(page).locator('.katex')).toBeVisible();

  await sheet(page).getByRole('button', { name: 'Copy' }).click();
  expect(await clipboard(page)).toBe(code);
  await select(page, 'first item', 'second item');
  await page.keyboard.press('Control+c');
  expect(await clipboard(page)).toBe('first item\nsecond item');
  await select(page, 'Growth', 'second item');
  await page.keyboard.press('Control+c');
  expect(await clipboard(page)).toBe('Growth is $n^2$ at worst.\n\nfirst item\nsecond item');
});

test('a document can run nothing, fetch nothing and cover nothing', async ({ sandbox, open }) => {
  const fetched: string[] = [];
  const server = createServer((request, response) => {
    fetched.push(request.url ?? '');
    response.end(png(5, 5));
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  sandbox.defer(() => void server.close().closeAllConnections());
  const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const run = 'document.body.dataset.ran=1';
  const parts = [
    `<script>${run}</script>`,
    `<img src="x" onerror="${run}" srcset="${site}/srcset"> <svg onload="${run}"><image href="${site}/svg"/></svg>`,
    `<iframe src="${site}/frame"></iframe><link rel="stylesheet" href="${site}/css"><style>@import "${site}/import";</style>`,
    `<div id="bar" class="ticks zoom" style="position:fixed;inset:0" data-block="1" data-added data-action="copy">cover</div>`,
    `<form action="${site}/form"><button>send</button></form><video poster="${site}/poster"></video>`,
    `[trap](javascript:${run}) ![remote](${site}/remote.png)`,
    `$\\href{javascript:${run}}{x} \\includegraphics{${site}/tex.png} \\htmlStyle{position:fixed}{y}$`,
    fence('html', `<img src="${site}/code" onerror="${run}">`),
    fence(
      'mermaid',
      [
        `%%{init: {"securityLevel": "loose", "imageLabels": true, "themeCSS": "* { background: url(${site}/theme) }"}}%%`,
        `flowchart LR\n  A["<img src='${site}/label' onerror='${run}'>"] --> B@{ img: "${site}/shape" } --> C[Last]`,
        `  click C "${site}/click"`,
      ].join('\n'),
    ),
  ];
  sandbox.write('plan.md', parts.join('\n\n'));
  const page = await open('plan.md');
  await page.setViewportSize({ width: 1440, height: 1600 });
  await expect(sheet(page).locator('.picture svg')).toContainText('Last');
  await expect(sheet(page).locator('.hljs-name')).toBeVisible();
  await expect(sheet(page).locator('.katex')).toBeVisible();
  await words(page, 'trap').click();

  await expect(
    sheet(page).locator("script, iframe, link, form, video, image, a[href], #bar, .ticks, [data-block='1']"),
  ).toHaveCount(0);
  await expect(words(page, 'cover')).toHaveCSS('position', 'static');
  await sheet(page)
    .getByRole('button', { name: /Load “remote” from 127.0.0.1/ })
    .click();
  await expect(sheet(page).getByAltText('remote')).toHaveJSProperty('naturalWidth', 5);
  expect(fetched).toEqual(['/remote.png']);
  await expect(page.locator('body')).not.toHaveAttribute('data-ran');
});

test('a rich document with change marks is accessible in both themes', async ({ sandbox, open }) => {
  const alerts = ['NOTE', 'TIP', 'WARNING', 'CAUTION'].map((kind) => `> [!${kind}]\n> See [this](other.md).`);
  const code = fence('js', "// why\nfunction go(a) { return 'x' + 1; }");
  const text = [
    '# Plan',
    'Keep all these words[^1].',
    '- [x] done\n- [ ] to do',
    code,
    WIDE_TABLE,
    tallDiagram(1),
    '$$x^2$$',
    ...alerts,
    '[^1]: Note.',
  ];
  sandbox.write('plan.md', text.join('\n\n'));
  const page = await open('plan.md');
  await shellLoaded(page);
  sandbox.write('plan.md', text.join('\n\n').replace('all these', 'these'));
  await expect(sheet(page).getByRole('img', { name: /Deleted: all/ })).toBeAttached();
  await expect(sheet(page).locator('.picture svg')).toBeAttached();
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    await expectAccessible(page);
  }
});
