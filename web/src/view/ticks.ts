import type { Span } from '../wire';
import { create } from './dom';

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
    private readonly ticks: () => Record<'change' | 'comment', Tick[]>,
    /** From the top of the page. */
    private readonly topOf: (span: Span) => number | null,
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
    const drawn = new Map<string, HTMLElement>();
    for (const [kind, ticks] of Object.entries(this.ticks())) {
      const stride = Math.ceil(ticks.length / MOST_MEASURED);
      for (const tick of ticks.filter((_, index) => index % stride === 0)) {
        const top = this.topOf(tick.span);
        if (top === null) continue;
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
}

const DELAY_MS = 150;
const ROWS = 200;
const MOST_MEASURED = 1000;
