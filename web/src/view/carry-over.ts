import type { BlockTree } from './block-tree';
import type { Edit } from './edit';
import { carryPictures } from './rich/diagrams';
import { keepSelection } from './selection';

/**
 * Call before an edit, and the result after it. What the reader did in a block passes to its edited
 * form: one list or `<details>` is one block, so an edit "elsewhere" is often inside it.
 */
export function keepReadersState(tree: BlockTree): (edit: Edit) => void {
  const restoreSelection = keepSelection(tree);
  const focused = document.activeElement;
  const focusedEntry = tree.around(focused);
  return (edit) => {
    for (const old of edit.removed) {
      const from = old.visited ? old.element : null;
      if (!from || (old !== focusedEntry && !from.querySelector(STATEFUL))) continue;
      const successor = edit.successor(old);
      if (!successor) continue;
      const to = tree.elementOf(successor);
      if (to !== from) carry(from, to);
      successor.visited = true;
      if (old === focusedEntry && focused) refocus(focused, from, to);
    }
    restoreSelection(edit);
  };
}

const STATEFUL = 'details, [data-scrolled], .picture';
const FOCUSABLE = 'a[href], button, summary, [tabindex]';

function carry(from: HTMLElement, to: HTMLElement): void {
  carryPictures(from, to);
  const details = to.querySelectorAll('details');
  from.querySelectorAll('details').forEach(({ open }, index) => details[index]?.toggleAttribute('open', open));
  const boxes = to.querySelectorAll('.sideways');
  from.querySelectorAll<HTMLElement>('.sideways').forEach(({ dataset }, index) => {
    if (dataset.scrolled) boxes[index]?.setAttribute('data-scrolled', dataset.scrolled);
  });
}

function refocus(focused: Element, from: HTMLElement, to: HTMLElement): void {
  const index = [...from.querySelectorAll(FOCUSABLE)].indexOf(focused);
  const twin = to.contains(focused) ? (focused as HTMLElement) : to.querySelectorAll<HTMLElement>(FOCUSABLE)[index];
  if (!twin) to.tabIndex = -1;
  (twin ?? to).focus({ preventScroll: true });
}
