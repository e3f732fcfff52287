import { create } from './dom';

/**
 * Cuts an enormous paragraph or line of code into runs that the browser can skip. Laying out a
 * megabyte as one takes seconds; the price is a short line at the end of each run.
 */
export function splitLongText(block: HTMLElement, htmlLength: number): void {
  if (htmlLength < LONG) return;
  for (const holder of block.querySelectorAll('p, pre > code, li:not(:has(p, li)), td')) {
    if (holder.textContent.length >= LONG) splitIntoRuns(holder);
  }
}

const LONG = 64_000;
const RUN = 4_000;

function splitIntoRuns(holder: Element): void {
  const parts = [...holder.childNodes].flatMap<Node>((node) => (node instanceof Text ? cut(node.data) : [node]));
  holder.replaceChildren();
  let run = holder;
  let length = RUN;
  for (const part of parts) {
    if (length >= RUN / 2) {
      run = holder.appendChild(create('span', 'text-run'));
      length = 0;
    }
    run.append(part);
    length += part.textContent?.length ?? 0;
  }
}

/** After a line break or a space where there is one, and never inside a surrogate pair. */
function cut(text: string): Text[] {
  const parts: Text[] = [];
  for (let at = 0; at < text.length;) {
    let part = text.slice(at, at + RUN);
    if (at + RUN < text.length) {
      const gap = ['\n', ' '].map((space) => part.lastIndexOf(space)).find((index) => index >= RUN / 2);
      part = gap ? part.slice(0, gap + 1) : part.replace(/[\ud800-\udbff]$/, '');
    }
    parts.push(new Text(part));
    at += part.length;
  }
  return parts;
}
