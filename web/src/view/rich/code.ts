import type { Host } from './host';
import { JobQueue } from './worker';

/** Asks for the HTML of one stretch of a text. */
export interface CodeJob {
  language: string;
  text: string;
  from: number;
  to: number;
}

export async function highlightCode(code: HTMLElement, host: Host): Promise<void> {
  const language = /\blanguage-([\w+#.-]+)/.exec(code.className)?.[1];
  // Tracked changes and the runs of a very long line would be lost.
  if (!language || code.querySelector('ins, del, mark, .critic, .text-run')) return;
  const source = code.textContent;
  const { text, from } = host.codeAround(code) ?? { text: source, from: 0 };
  if (asked.get(code) === text) return;
  asked.set(code, text);
  const job = { language, text, from, to: from + source.length };
  const outcome = await queue.run(job, () => host.wants(code) && asked.get(code) === text);
  if (!outcome && asked.get(code) === text) asked.delete(code);
  if (!outcome || 'error' in outcome || shown.get(code) === outcome.value) return;
  shown.set(code, outcome.value);
  const coloured = document.createElement('template');
  coloured.innerHTML = outcome.value;
  // Parsing changes a carriage return, and every offset after it would be off.
  if (coloured.content.textContent === source) host.alter(code, () => code.replaceChildren(coloured.content));
}

const asked = new WeakMap<HTMLElement, string>();
const shown = new WeakMap<HTMLElement, string>();
const queue = new JobQueue<CodeJob, string>(
  () => new Worker(new URL('./code.worker.ts', import.meta.url), { type: 'module' }),
);
