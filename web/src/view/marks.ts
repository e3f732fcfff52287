import type { ChangeMark, Point } from '../wire';
import { BlockText, CLOSED } from './block-text';
import type { BlockTree, Entry } from './block-tree';
import { added, closest, create, firstPassing } from './dom';
import { Layer, SpanIndex, type Stretch } from './highlights';
import type { Screen } from './screen';

/**
 * Draws change marks: a highlight for new text, a bar beside the block, and an empty element where
 * text was deleted. That element shows the old text as generated content, so offsets stay as they are.
 */
export class Marks {
  private all: readonly ChangeMark[] = [];
  private shown: SpanIndex<ChangeMark>;
  private showsAllDeleted = false;
  private readonly layers: [string, Layer<ChangeMark>][];
  private readonly currentLayer: Layer<ChangeMark>;
  private current: ChangeMark | undefined;
  private readonly revealed = new Set<string>();
  private readonly seen = new Set<string>();
  private readonly drawn = new WeakMap<HTMLElement, string>();
  private readonly markOf = new WeakMap<EventTarget, ChangeMark>();

  constructor(
    private readonly tree: BlockTree,
    private readonly screen: Screen,
  ) {
    this.shown = new SpanIndex<ChangeMark>(tree, []);
    this.layers = ['new', 'passage', 'moved', 'restyled'].map((look) => [look, new Layer(tree, `change-${look}`)]);
    this.currentLayer = new Layer(tree, 'change-current');
  }

  get visible(): readonly ChangeMark[] {
    return this.shown.items;
  }

  set(marks: readonly ChangeMark[]): void {
    this.all = marks;
    if (marks.length > 0) return;
    this.revealed.clear();
    this.seen.clear();
  }

  /** Call after `set`, and when an option changes. */
  show(showMarks: boolean, showDeleted: boolean): void {
    const marks = showMarks ? this.all : [];
    this.shown = new SpanIndex(this.tree, marks);
    this.showsAllDeleted = showDeleted;
    const parts = marks.flatMap((mark) => [mark, ...openingOf(mark)]);
    for (const [look, layer] of this.layers)
      layer.set(
        parts.filter((mark) => lookOf(mark) === look),
        look === 'passage' ? -3 : -2,
      );
    const current = this.current;
    this.select(current && marks.find((mark) => keyOf(mark.span.start) === keyOf(current.span.start)));
  }

  /** For another document. */
  clear(): void {
    this.set([]);
    this.show(false, false);
  }

  allSeen(): boolean {
    return this.all.every(({ span }) => this.seen.has(keyOf(span.start)) && this.seen.has(keyOf(span.end)));
  }

  /** Selects the next or previous mark: from the selected one if it is on screen, else from the screen. */
  step(direction: 1 | -1): ChangeMark | undefined {
    const marks = this.visible.filter(({ span }) => this.tree.get(span.start.block));
    const origin = this.tree.root.element.getBoundingClientRect().top;
    const topOf = ({ span: { start } }: ChangeMark): number =>
      origin + this.screen.estimateTop(this.tree.get(start.block) as Entry, start.offset);
    const at = this.current ? marks.indexOf(this.current) : -1;
    const y = this.current && at >= 0 ? topOf(this.current) : -Infinity;
    const below = firstPassing(marks.length, (index) => topOf(marks[index] as ChangeMark) >= this.screen.top);
    const next = y >= this.screen.top && y < innerHeight ? at + direction : below - Number(direction < 0);
    this.select(marks.at(next % marks.length));
    return this.current;
  }

  /** Reveals or hides the old text of the mark that was clicked. Returns whether there was one. */
  toggleAt(event: MouseEvent): boolean {
    const marked = event.target && this.markOf.get(event.target);
    const mark = marked ?? this.shown.at(event.clientX, event.clientY).find(({ was }) => was);
    if (!mark) return false;
    if (!this.revealed.delete(keyOf(mark.span.start))) this.revealed.add(keyOf(mark.span.start));
    return true;
  }

  dress(entry: Entry, element: HTMLElement): void {
    const stretches = this.shown.in(entry);
    const withOldText = stretches.filter(
      ({ item }) => item.span.start.block === entry.id && (item.kind === 'deleted' || this.reveals(item)),
    );
    const change = changeOf(stretches);
    const signature = change + withOldText.map(({ item, from }) => [from, this.reveals(item), item.was]).join();
    if ((this.drawn.get(element) ?? '') === signature) return;
    this.drawn.set(element, signature);

    if (change) element.dataset.change = change;
    else delete element.dataset.change;
    for (const marker of element.querySelectorAll('.old-text[data-added]')) marker.remove();
    const text = BlockText.of(element);
    // From the end, so that splitting a text node leaves the earlier offsets valid.
    for (const { item, from } of withOldText.toReversed()) {
      const [node, offset] = text.visibleBoundary(from);
      const marker = this.marker(item, from === 0 || from >= text.length - 1);
      if (!(node instanceof Text)) node.insertBefore(marker, node.childNodes[offset] ?? null);
      else if (offset >= node.length) node.after(marker);
      else (offset > 0 ? node.splitText(offset) : node).before(marker);
      // Deleted words must not take on the type of what follows them.
      while (
        item.kind === 'deleted' &&
        !marker.previousSibling &&
        marker.parentElement?.matches(':not(pre) > code, strong, em, a')
      ) {
        marker.parentElement.before(marker);
      }
    }
    if (withOldText.length > 0) BlockText.forget(element);
  }

  /** Call when a block's text nodes were rebuilt. */
  undress(element: HTMLElement): void {
    this.drawn.set(element, 'stale');
  }

  paint(): void {
    for (const [, layer] of this.layers) layer.paint(this.screen.near);
    this.currentLayer.paint(this.screen.near);
    if (this.visible.length > 0 && document.visibilityState === 'visible') this.noteSeen();
  }

  private noteSeen(): void {
    for (const entry of this.screen.onScreen()) {
      const points = this.shown.in(entry).flatMap(({ item }) => [item.span.start, item.span.end]);
      for (const point of points) {
        if (point.block !== entry.id || this.seen.has(keyOf(point))) continue;
        const [node] = BlockText.of(this.tree.elementOf(entry)).visibleBoundary(point.offset);
        if (closest(node, CLOSED)) continue;
        if (this.screen.shows(this.screen.measure(entry, point.offset))) this.seen.add(keyOf(point));
      }
    }
  }

  private select(mark: ChangeMark | undefined): void {
    this.current = mark;
    this.currentLayer.set(mark ? [mark] : [], -1);
  }

  private reveals(mark: ChangeMark): boolean {
    if (!mark.was || mark.kind === 'moved') return false;
    return (this.showsAllDeleted || mark === this.current) !== this.revealed.has(keyOf(mark.span.start));
  }

  private marker(mark: ChangeMark, atEdge: boolean): HTMLElement {
    const marker = added(create('span', `old-text ${mark.kind}`));
    marker.classList.toggle('revealed', this.reveals(mark));
    marker.classList.toggle('passage', mark.kind === 'deleted' && atEdge && /\n|[.!?。]$|.{60}/.test(mark.was));
    marker.dataset.was = mark.was.trim() || '␣';
    marker.setAttribute('role', 'img');
    marker.setAttribute('aria-label', describeMark(mark));
    this.markOf.set(marker, mark);
    return marker;
  }
}

export function describeMark({ kind, was }: ChangeMark): string {
  const name = { inserted: 'Inserted', deleted: 'Deleted', replaced: 'Replaced', moved: 'Moved', restyled: 'Changed' };
  return was ? `${name[kind]}: ${was.slice(0, SPOKEN_LENGTH)}` : name[kind];
}

const SPOKEN_LENGTH = 300;

function keyOf({ block, offset }: Point): string {
  return `${block}:${offset}`;
}

/** Pages of underlined text are hard to read, so new text that spans blocks leaves the shape to its bar. */
function lookOf({ kind, span }: ChangeMark): string {
  if (kind !== 'inserted' && kind !== 'replaced') return kind;
  return span.start.block === span.end.block ? 'new' : 'passage';
}

/** Where a passage starts inside a block, the bar cannot tell it from the old text, so that part is underlined. */
function openingOf(mark: ChangeMark): ChangeMark[] {
  const { start } = mark.span;
  return lookOf(mark) === 'passage' && start.offset > 0
    ? [{ ...mark, span: { start, end: { ...start, offset: Infinity } } }]
    : [];
}

function changeOf(stretches: Stretch<ChangeMark>[]): string {
  if (stretches.some(({ item }) => item.kind === 'moved')) return 'moved';
  if (stretches.some(({ item }) => item.kind !== 'deleted')) return 'edited';
  return stretches.length > 0 ? 'deleted' : '';
}
