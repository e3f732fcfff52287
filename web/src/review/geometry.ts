/** Where things are on the sheet. A `computed` that calls these follows the layout. */
import { shallowRef, triggerRef, watch } from 'vue';
import { documentView } from '../session/stage';
import { revision } from '../session/state';
import type { BlockId, Span } from '../wire';

export interface Box {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export function followLayout(): void {
  void layout.value;
}

/** Relative to `#over-sheet`. Null unless the block is near the screen. */
export function boxOfBlock(block: BlockId): Box | null {
  followLayout();
  const element = documentView.blockElement(block);
  return onSheet((element?.firstElementChild ?? element)?.getBoundingClientRect());
}

/** The span's last line, relative to `#over-sheet`. */
export function boxOfSpanEnd(span: Span): Box | null {
  followLayout();
  const lines = [...(documentView.range(span)?.getClientRects() ?? [])];
  return onSheet(lines.findLast((line) => line.width > 0) ?? lines.at(-1));
}

/** The top of the screen's reading area, in the terms of `documentView.top`. */
export function readingTop(): number {
  return (document.getElementById('bar')?.offsetHeight ?? 0) - documentView.element.getBoundingClientRect().top;
}

/** The item after or before `current`, wrapping round. With no current one, the walk starts from the screen. */
export function neighbour<Item extends { id: string; span: Span | null }>(
  items: readonly Item[],
  current: string | null,
  direction: 1 | -1,
): Item | undefined {
  const at = items.findIndex(({ id }) => id === current);
  if (at >= 0) return items.at((at + direction) % items.length);
  const top = readingTop();
  const first = items.findIndex(({ span }) => (span ? (documentView.top(span) ?? -Infinity) : 0) >= top);
  return items.at(Math.max(first, 0) - (direction === 1 ? 0 : 1));
}

const layout = shallowRef();
let laidOutAt = scrollY;

function layOut(): void {
  laidOutAt = scrollY;
  triggerRef(layout);
}

// A save is painted first, unless it scrolled the window to hold the text still: the cards must hold still too.
documentView.on('layout', () => {
  if (documentView.revision === revision.value || scrollY !== laidOutAt) layOut();
});
watch(revision, layOut);

function onSheet(rect: DOMRect | undefined): Box | null {
  const sheet = document.getElementById('over-sheet')?.getBoundingClientRect();
  if (!rect?.height || !sheet) return null;
  return {
    top: rect.top - sheet.top,
    bottom: rect.bottom - sheet.top,
    left: rect.left - sheet.left,
    right: rect.right - sheet.left,
  };
}
