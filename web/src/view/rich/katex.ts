import katex from 'katex';
import 'katex/dist/katex.min.css';

/** Returns KaTeX's complaint, if it has one. Commands that make links, load images or set styles are off. */
export function typeset(source: string, displayMode: boolean, into: HTMLElement): string | null {
  if (source.length > LONGEST) return `A formula can have at most ${LONGEST} characters.`;
  try {
    katex.render(source, into, { displayMode, trust: false, strict: 'ignore', maxSize: LARGEST_EM });
    return null;
  } catch (error) {
    return error instanceof Error ? error.message.replace(/^KaTeX parse error: /, '') : String(error);
  }
}

const LONGEST = 20_000;
const LARGEST_EM = 30;
