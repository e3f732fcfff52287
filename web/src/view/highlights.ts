import type { BlockId, Span } from '../wire';
import { BlockText } from './block-text';
import type { BlockTree, Entry } from './block-tree';

/** The part of an item's span that lies in one block. */
export interface Stretch<Item> {
  item: Item;
  from: number;
  to: number;
}

/** Items with spans, by block. */
export class SpanIndex<Item extends { span: Span }> {
  private readonly within = new Map<BlockId, Item[]>();
  private readonly across: Item[] = [];
  private located?: { version: number; extents: Extent<Item>[] };

  constructor(
    private readonly tree: BlockTree,
    readonly items: readonly Item[],
  ) {
    for (const item of items) {
      const { start, end } = item.span;
      if (start.block !== end.block) this.across.push(item);
      else if (!this.within.get(start.block)?.push(item)) this.within.set(start.block, [item]);
    }
  }

  in(entry: Entry): Stretch<Item>[] {
    const index = this.across.length > 0 ? this.tree.indexOf(entry) : 0;
    const crossing = this.extents()
      .filter(({ first, last }) => first <= index && index <= last)
      .map(({ item }) => item);
    return crossing.concat(this.within.get(entry.id) ?? []).map((item) => ({
      item,
      from: item.span.start.block === entry.id ? item.span.start.offset : 0,
      to: item.span.end.block === entry.id ? item.span.end.offset : Infinity,
    }));
  }

  /** The items whose text is under a point of the window, shortest first. */
  at(clientX: number, clientY: number): Item[] {
    const entry = document
      .elementsFromPoint(clientX, clientY)
      .map((hit) => this.tree.around(hit))
      .find(Boolean);
    if (!entry) return [];
    const range = new Range();
    const text = BlockText.of(this.tree.elementOf(entry));
    const hits = this.in(entry).filter(({ from, to }) => {
      range.setStart(...text.boundary(from, 'start'));
      range.setEnd(...text.boundary(to, 'end'));
      return [...range.getClientRects()].some(
        (rect) => rect.left <= clientX && clientX <= rect.right && rect.top <= clientY && clientY <= rect.bottom,
      );
    });
    return hits.sort((a, b) => a.to - a.from - (b.to - b.from)).map(({ item }) => item);
  }

  private extents(): Extent<Item>[] {
    const { tree } = this;
    if (this.located?.version !== tree.version) {
      const extents = this.across.flatMap((item) => {
        const [first, last] = [tree.get(item.span.start.block), tree.get(item.span.end.block)];
        return first && last ? [{ item, first: tree.indexOf(first), last: tree.indexOf(last) }] : [];
      });
      this.located = { version: tree.version, extents };
    }
    return this.located.extents;
  }
}

/** The indices of the blocks where an item starts and ends. */
interface Extent<Item> {
  item: Item;
  first: number;
  last: number;
}

/**
 * A named highlight. Only blocks near the screen get ranges, because the browser revisits every
 * range after every change to the page.
 */
export class Layer<Item extends { span: Span }> {
  index: SpanIndex<Item>;
  private readonly highlight = new Highlight();
  private painted: BlockText[] = [];

  constructor(
    private readonly tree: BlockTree,
    name: string,
  ) {
    this.index = new SpanIndex<Item>(tree, []);
    CSS.highlights.set(name, this.highlight);
  }

  set(items: readonly Item[], priority: number): void {
    this.index = new SpanIndex(this.tree, items);
    this.highlight.priority = priority;
    this.highlight.clear();
    this.painted = [];
  }

  paint(near: readonly Entry[]): void {
    if (this.index.items.length === 0) return;
    const texts = near.map((entry) => BlockText.of(this.tree.elementOf(entry)));
    if (texts.length === this.painted.length && texts.every((text, at) => text === this.painted[at])) return;
    this.painted = texts;
    this.highlight.clear();
    near.forEach((entry, at) => {
      const text = texts[at] as BlockText;
      for (const { from, to } of this.index.in(entry)) {
        if (from >= to) continue;
        const [startContainer, startOffset] = text.boundary(from, 'start');
        const [endContainer, endOffset] = text.boundary(to, 'end');
        this.highlight.add(new StaticRange({ startContainer, startOffset, endContainer, endOffset }));
      }
    });
  }
}
