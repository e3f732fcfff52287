import { crc32, deflateSync } from 'node:zlib';
import type { Locator, Page } from '@playwright/test';
import { expect } from '../support';

export const sheet = (page: Page) => page.locator('#document');
export const words = (page: Page, text: string) => sheet(page).getByText(text).first();
export const fence = (language: string, body: string) => `\`\`\`${language}\n${body}\n\`\`\``;
export const times = (count: number, make: (n: number) => string, separator = '\n') =>
  Array.from({ length: count }, (_, n) => make(n + 1)).join(separator);

export const WIDE_TABLE = [
  `| ${times(14, (n) => `Column_number_${n}`, ' | ')} |`,
  `|${'---|'.repeat(14)}`,
  `| ${times(14, (n) => `value ${n}`, ' | ')} |`,
].join('\n');

export const tallDiagram = (steps: number) =>
  fence('mermaid', `flowchart TD\n${times(steps, (n) => `  s${n}[Stage ${n}] --> s${n + 1}`)}`);

/** A plan whose sections can each hold something more. */
export function plan(sections: number, extras: Record<number, string> = {}) {
  const section = (n: number) =>
    `## Section ${n}\n\nParagraph ${n} begins. ${'The work goes on as it was planned. '.repeat(8)}Paragraph ${n} ends.\n${extras[n] ? `\n${extras[n]}\n` : ''}`;
  return `# Plan\n\n${times(sections, section)}`;
}

export const frames = (page: Page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

export const topOf = (locator: Locator) => locator.evaluate((element) => element.getBoundingClientRect().top);

/** Scrolls until the element is just under the bar. */
export async function readAt(locator: Locator) {
  await expect(async () => {
    await locator.evaluate((element) => element.scrollIntoView());
    await frames(locator.page());
    expect(Math.abs((await topOf(locator)) - 64)).toBeLessThan(2);
  }).toPass();
}

/** Notes where an element is painted in every frame. The result gives the furthest it strayed. */
export async function watchDrift(locator: Locator) {
  const drift = await locator.evaluateHandle((element) => {
    const start = element.getBoundingClientRect().top;
    const seen = { most: 0 };
    // The last observer to be made runs last before each paint.
    const observer = new ResizeObserver(() => {
      seen.most = Math.max(seen.most, Math.abs(element.getBoundingClientRect().top - start));
    });
    const everyFrame = () => {
      observer.disconnect();
      observer.observe(document.body);
      requestAnimationFrame(everyFrame);
    };
    everyFrame();
    return seen;
  });
  return async () => {
    await frames(locator.page());
    return drift.evaluate(({ most }) => most);
  };
}

/** Selects from the start of one text to the end of another, each within one text node. */
export async function select(page: Page, from: string, to = from) {
  await expect(sheet(page)).toContainText(to);
  await sheet(page).evaluate(
    (root, [from, to]) => {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      const find = (text: string) => {
        while (!(walker.currentNode instanceof Text && walker.currentNode.data.includes(text))) {
          if (!walker.nextNode()) throw new Error(`no text node has "${text}"`);
        }
        return [walker.currentNode, walker.currentNode.data.indexOf(text)] as const;
      };
      const [start, [endNode, endAt]] = [find(from), find(to)];
      getSelection()?.setBaseAndExtent(...start, endNode, endAt + to.length);
    },
    [from, to],
  );
}

export const selected = (page: Page) => page.evaluate(() => getSelection()?.toString());

/** The text of each range in a highlight layer. */
export const highlighted = (page: Page, layer: string) =>
  page.evaluate((name) => {
    return [...(CSS.highlights.get(name) ?? [])].map(({ startContainer, startOffset, endContainer, endOffset }) => {
      const range = new Range();
      range.setStart(startContainer, startOffset);
      range.setEnd(endContainer, endOffset);
      return range.toString();
    });
  }, layer);

export const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

export function png(width: number, height: number) {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.from([8, 0, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.alloc((width + 1) * height))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
