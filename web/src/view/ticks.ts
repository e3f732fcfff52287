import type { Span } from '../wire';
import { create } from './dom';

export interface Tick {
  span: Span;
  go(): void;
}

/** Ticks along the scroll bar. They are for the pointer; the keyboard has `n` and `]`. */
export class Ticks {
  private readonly strip = create('div', 'ticks');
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
      const made = Object.entries(this.ticks()).flatMap(([kind, ticks]) => this.draw(kind, ticks));
      this.strip.replaceChildren(...made);
    }, DELAY_MS);
  }

  private draw(kind: string, ticks: Tick[]): HTMLElement[] {
    const pageHeight = document.documentElement.scrollHeight;
    const stride = Math.ceil(ticks.length / MOST_MEASURED);
    const rows = new Map<number, HTMLElement>();
    for (const tick of ticks.filter((_, index) => index % stride === 0)) {
      const top = this.topOf(tick.span);
      if (top === null) continue;
      const row = Math.floor((ROWS * top) / pageHeight);
      if (rows.has(row)) continue;
      const element = create('div', `tick ${kind}`);
      element.style.top = `${(100 * row) / ROWS}%`;
      element.onclick = tick.go;
      rows.set(row, element);
    }
    return [...rows.values()];
  }
}

const DELAY_MS = 150;
const ROWS = 200;
const MOST_MEASURED = 1000;
