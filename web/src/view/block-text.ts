import { ADDED, FIGURE, closest, firstPassing } from './dom';

export type Side = 'start' | 'end';
export type Boundary = [node: Node, offset: number];

/** Converts between offsets into a block's text, as it was sent, and places in its DOM. */
export class BlockText {
  readonly length: number = 0;
  private readonly nodes: Text[] = [];
  private readonly starts: number[] = [];

  static of(element: HTMLElement): BlockText {
    const text = known.get(element) ?? new BlockText(element);
    known.set(element, text);
    return text;
  }

  /** Call it after splitting or replacing text nodes. */
  static forget(element: HTMLElement): void {
    known.delete(element);
  }

  private constructor(private readonly element: HTMLElement) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
      if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
      return node.matches(ADDED) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
    });
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      if (node.length === 0) continue;
      this.nodes.push(node);
      this.starts.push(this.length);
      this.length += node.length;
    }
  }

  toString(): string {
    return this.nodes.map((node) => node.data).join('');
  }

  /** Where a range that starts or ends at `offset` does so. A figure is taken whole. */
  boundary(offset: number, side: Side): Boundary {
    const index = this.indexAt(offset, side);
    const node = this.nodes[index];
    if (!node) return [this.element, side === 'start' ? 0 : this.element.childNodes.length];
    const figure = closest(node, FIGURE);
    if (figure) return [figure, side === 'start' ? 0 : figure.childNodes.length];
    return [node, Math.max(0, Math.min(offset - this.startOf(index), node.length))];
  }

  /** The nearest place where something can be seen: not in the white space between rows or items. */
  visibleBoundary(offset: number): Boundary {
    const index = this.indexAt(offset, 'start');
    if (!isSpacing(this.nodes[index])) return this.boundary(offset, 'start');
    const before = this.nodes.findLastIndex((node, at) => at < index && !isSpacing(node));
    const after = this.nodes.findIndex((node, at) => at > index && !isSpacing(node));
    const touchesBefore = before >= 0 && this.startOf(before + 1) === offset;
    if (after >= 0 && !touchesBefore) return this.boundary(this.startOf(after), 'start');
    return before >= 0 ? this.boundary(this.startOf(before + 1), 'end') : [this.element, 0];
  }

  offsetOf([container, offset]: Boundary, side: Side): number {
    const figure = closest(container, FIGURE);
    if (figure) scratch.setStart(figure, side === 'start' ? 0 : figure.childNodes.length);
    else scratch.setStart(container, offset);
    scratch.collapse(true);
    const index = firstPassing(this.nodes.length, (at) => {
      const node = this.nodes[at] as Text;
      return scratch.comparePoint(node, node.length) >= 0;
    });
    return this.startOf(index) + (this.nodes[index] === scratch.startContainer ? offset : 0);
  }

  /** The box of the character at an offset, or of the nearest thing around it that has one. */
  rectAt(offset: number): DOMRect {
    const [node, at] = this.visibleBoundary(offset);
    if (node instanceof Text) {
      const rect = characterRect(node, Math.min(at, node.length - 1));
      if (rect && !closest(node, CLOSED)) return rect;
    }
    const shown = closest(node, CLOSED)?.parentElement ?? closest(node, '*') ?? this.element;
    return shown.getBoundingClientRect();
  }

  private startOf(index: number): number {
    return this.starts[index] ?? this.length;
  }

  private indexAt(offset: number, side: Side): number {
    const limit = side === 'start' ? offset : offset - 1;
    return Math.max(0, firstPassing(this.starts.length, (at) => this.startOf(at) > limit) - 1);
  }
}

/** Matches what a closed `<details>` hides. */
export const CLOSED = 'details:not([open]) > :not(summary)';

/** White space that only separates tags. */
export function isSpacing(node: Text | undefined): boolean {
  if (!node || /\S/.test(node.data)) return false;
  if (node.parentElement?.matches('[data-block], ul, ol, table, thead, tbody, tr')) return true;
  return [node.previousSibling, node.nextSibling].some((next) => next instanceof Element && next.matches(BLOCK_LEVEL));
}

export const BLOCK_LEVEL = 'p, div, ul, ol, li, dt, dd, pre, blockquote, h1, h2, h3, h4, h5, h6, summary, details';

/** Collapsed white space has no box, so the search goes on to the next one that there is. */
function characterRect(node: Text, at: number): DOMRect | undefined {
  scratch.setStart(node, at);
  scratch.setEnd(node, at + 1);
  const own = scratch.getClientRects()[0];
  if (own) return own;
  scratch.setEndAfter(node.nextSibling ?? node);
  return scratch.getClientRects()[0];
}

const known = new WeakMap<HTMLElement, BlockText>();
/** One for all: each live range slows every later change to the DOM. */
const scratch = new Range();
