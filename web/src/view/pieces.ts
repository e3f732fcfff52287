import type { BlockTree, Entry } from './block-tree';
import { type Columns, measureColumns, setColumns } from './columns';

/** Makes the pieces of a long list, table or code block look and scroll like one. */
export class Pieces {
  private runs = new Map<Entry, Run>();
  private readonly fitted = new WeakMap<HTMLElement, string>();
  /** Blocks whose sideways scroll is in place. An element forgets it when it is moved. */
  private readonly scrolled = new WeakSet<Entry>();

  constructor(private readonly tree: BlockTree) {
    addEventListener('resize', () => this.forget());
  }

  /** Call it after each edit. */
  forget(): void {
    this.runs = new Map();
  }

  /** All the pieces that a block belongs with, which is usually only itself. */
  around(entry: Entry): Entry[] {
    return this.runOf(entry).pieces;
  }

  /** The text of the pieces of code around this one, and where this one starts in it. */
  codeAround(entry: Entry): { text: string; from: number } {
    const pieces = this.around(entry);
    const at = pieces.indexOf(entry);
    const first = at - (at % CODE_WINDOW);
    const texts = pieces.slice(first, first + CODE_WINDOW).map((piece) => this.codeOf(piece));
    return { text: texts.join(''), from: texts.slice(0, at - first).join('').length };
  }

  codeOf(piece: Entry): string {
    return this.tree.elementOf(piece).querySelector('pre')?.textContent ?? '';
  }

  join(entry: Entry, element: HTMLElement): void {
    if (!/^<(table|pre|ul|ol)/.test(entry.html)) return;
    element.classList.toggle('continues', entry.continues);
    element.classList.toggle('continued', !!this.tree.entries[this.tree.indexOf(entry) + 1]?.continues);
  }

  /** Gives a piece the width, columns and sideways scroll of the others. It lays the piece out. */
  align(entry: Entry, element: HTMLElement): void {
    const box = /^<(table|pre)/.test(entry.html) ? element.querySelector<HTMLElement>('.sideways') : null;
    if (box && (this.fitted.has(box) || element.matches('.continues, .continued'))) this.fit(entry, box);
    if (this.scrolled.has(entry)) return;
    this.scrolled.add(entry);
    const shared = box && this.around(entry).find((piece) => scrollOf(piece));
    if (shared) box.dataset.scrolled = scrollOf(shared);
    for (const moved of element.querySelectorAll<HTMLElement>('[data-scrolled]')) {
      moved.scrollLeft = Number(moved.dataset.scrolled);
      moved.dataset.scrolled = String(moved.scrollLeft);
    }
  }

  /** Notes a box's sideways scroll, so that it can outlive the box and reach the other pieces. */
  noteScroll(entry: Entry, box: HTMLElement): void {
    if (Math.abs(box.scrollLeft - Number(box.dataset.scrolled ?? 0)) < 1) return;
    box.dataset.scrolled = String(box.scrollLeft);
    if (box !== entry.element?.querySelector('.sideways')) return;
    for (const piece of this.around(entry)) {
      if (piece === entry || !piece.visited) continue;
      piece.element?.querySelector('.sideways')?.setAttribute('data-scrolled', box.dataset.scrolled);
      this.scrolled.delete(piece);
    }
  }

  private runOf(entry: Entry): Run {
    const known = this.runs.get(entry);
    if (known) return known;
    const { entries } = this.tree;
    let from = this.tree.indexOf(entry);
    let to = from + 1;
    while (from > 0 && entries[from]?.continues) from--;
    while (entries[to]?.continues) to++;
    const run = { pieces: entries.slice(from, to) };
    for (const piece of run.pieces) this.runs.set(piece, run);
    return run;
  }

  private fit(entry: Entry, box: HTMLElement): void {
    const run = this.runOf(entry);
    const content = box.querySelector<HTMLElement>('table, code');
    const fit = (run.fit ??= content instanceof HTMLTableElement ? this.columnsOf(run, box) : longestLineOf(run));
    const signature = JSON.stringify(fit);
    if (!content || this.fitted.get(box) === signature) return;
    this.fitted.set(box, signature);
    if (typeof fit === 'number') content.style.minWidth = `${fit}ch`;
    else setColumns(content as HTMLTableElement, fit);
    // One stop for the Tab key is enough, unless there is something to scroll.
    const overflows = typeof fit === 'number' ? box.scrollWidth > box.clientWidth : fit.overflows;
    box.tabIndex = entry.continues && !overflows ? -1 : 0;
  }

  /** From the first rows and the last. Longer cells between them wrap. */
  private columnsOf({ pieces }: Run, box: HTMLElement): Columns {
    const sample = [...pieces.slice(0, -1).slice(0, SAMPLED_PIECES), ...pieces.slice(-1)];
    const rows = sample.flatMap((piece) => [...(this.tree.elementOf(piece).querySelector('table')?.rows ?? [])]);
    return measureColumns(rows, box);
  }
}

interface Run {
  pieces: Entry[];
  /** A table's columns, or the length of the longest line of code. */
  fit?: Columns | number;
}

const SAMPLED_PIECES = 24;
/** Pieces that are coloured together, so that a string or a comment can run from one into the next. */
const CODE_WINDOW = 48;
/** Longer lines wrap. */
const LONGEST_LINE = 4000;

const longestLines = new WeakMap<Entry, number>();

function scrollOf(piece: Entry): string | undefined {
  return piece.visited ? piece.element?.querySelector<HTMLElement>('.sideways')?.dataset.scrolled : undefined;
}

function longestLineOf({ pieces }: Run): number {
  return pieces.reduce((most, piece) => Math.max(most, longestLine(piece)), 0);
}

/** In columns of a monospaced font. */
function longestLine(piece: Entry): number {
  let longest = longestLines.get(piece);
  if (longest === undefined) {
    const text = piece.html.replace(/<[^>]*>/g, '').replace(/&[#\w]+;/g, '&');
    const lines = text
      .replace(/\t/g, '    ')
      .replace(/[\u2e80-\ud7a3\uff01-\uff60]/g, '--')
      .split('\n');
    longest = lines.reduce((most, { length }) => (length > LONGEST_LINE ? most : Math.max(most, length)), 0);
    longestLines.set(piece, longest);
  }
  return longest;
}
