import type { Span } from '../wire';
import type { BlockTree, Entry } from './block-tree';
import { create } from './dom';
import type { Screen } from './screen';

export interface Tick {
  span: Span;
  go(): void;
}

/** Ticks along the scroll bar. They are for the pointer; the keyboard has `n` and `]`. */
export class Ticks {
  private readonly strip = create('div', 'ticks');
  private drawn = new Map<string, HTMLElement>();
  private timer = 0;

  constructor(
    private readonly tree: BlockTree,
    private readonly screen: Screen,
    private readonly ticks: () => Record<'change' | 'comment', Tick[]>,
  ) {
    this.strip.setAttribute('aria-hidden', 'true');
    document.body.append(this.strip);
  }

  /** Soon, and never in the way of a paint. */
  redraw(): void {
    this.timer ||= window.setTimeout(() => {
      this.timer = 0;
      this.draw();
    }, DELAY_MS);
  }

  private draw(): void {
    const pageHeight = document.documentElement.scrollHeight;
    const origin = this.tree.root.element.getBoundingClientRect().top + scrollY;
    const drawn = new Map<string, HTMLElement>();
    for (const [kind, ticks] of Object.entries(this.ticks())) {
      for (const [entry, tick] of this.thinned(ticks)) {
        const top = origin + this.screen.estimateTop(entry, tick.span.start.offset);
        const row = Math.floor((ROWS * top) / pageHeight);
        const key = `${kind} ${row}`;
        if (drawn.has(key)) continue;
        const element = this.drawn.get(key) ?? create('div', `tick ${kind}`);
        element.style.top = `${(100 * row) / ROWS}%`;
        element.onclick = tick.go;
        drawn.set(key, element);
      }
    }
    if ([...drawn.keys()].join() !== [...this.drawn.keys()].join()) this.strip.replaceChildren(...drawn.values());
    this.drawn = drawn;
  }

  /** Of very many ticks, one for each stretch of blocks: the rest would land on the same rows. */
  private thinned(ticks: Tick[]): Iterable<[Entry, Tick]> {
    const kept = new Map<number, [Entry, Tick]>();
    ticks.forEach((tick, at) => {
      const entry = this.tree.get(tick.span.start.block);
      if (!entry) return;
      const stretch =
        ticks.length > ROWS ? Math.floor((ROWS * this.tree.indexOf(entry)) / this.tree.entries.length) : at;
      if (!kept.has(stretch)) kept.set(stretch, [entry, tick]);
    });
    return kept.values();
  }
}

const DELAY_MS = 150;
const ROWS = 200;
