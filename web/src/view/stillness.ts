import { BlockText } from './block-text';
import type { BlockTree, Entry } from './block-tree';
import type { Place } from './contract';
import { FIGURE, closest, firstPassing } from './dom';
import { type Edit, mapOffset } from './edit';
import type { Screen } from './screen';

/** A character, or with a null offset a block's top edge, and where in the window it belongs. */
export interface Pin {
  entry: Entry;
  offset: number | null;
  y: number;
  /** It holds a jump's target only until the line being read can be found. */
  provisional?: boolean;
}

/**
 * Holds the line being read in its place, or the end of the document for a reader who is there.
 * The browser's own scroll anchoring stays on, because only it can adjust a scroll that is under way;
 * this corrects what that leaves.
 */
export class Stillness {
  private pin: Pin | null = null;
  private following = false;
  /** Any other position means that the reader has scrolled. */
  private knownScroll = scrollY;
  /** Where the pin was in the page when it was last corrected. */
  private pinnedAt = 0;

  constructor(
    private readonly tree: BlockTree,
    private readonly screen: Screen,
  ) {}

  /** Takes the reader's new place if they have scrolled, and returns whether they have. */
  noticeScroll(mayFollow: boolean): boolean {
    if (scrollY === this.knownScroll) return false;
    this.following = (mayFollow && atEnd()) || (this.following && scrollY > this.knownScroll);
    this.knownScroll = scrollY;
    if (!this.holds()) this.pin = this.readingLine() ?? this.jumpTarget();
    return true;
  }

  /** Pins the line being read, now that everything around it is laid out. */
  rest(): void {
    this.following = (this.following && scrollY > 0) || atEnd();
    if (!this.holds() || this.pin?.provisional || !this.screen.shows(this.measure())) this.pin = this.readingLine();
    if (this.pin) this.pinnedAt = this.measure().top + scrollY;
  }

  /** A null pin is the top of the page. */
  moveTo(pin: Pin | null): void {
    this.pin = pin;
    this.following = false;
    if (!pin) scrollTo(0, 0);
  }

  correct(): void {
    this.following &&= !this.readerIsBusy();
    if (this.following) {
      scrollTo(scrollX, document.documentElement.scrollHeight);
    } else if (this.pin?.entry.parent && !this.pin.entry.folded) {
      const drift = this.measure().top - this.pin.y;
      if (Math.abs(drift) > 0.5) scrollBy(0, Math.round(drift));
    }
    this.knownScroll = scrollY;
  }

  /** A scroll after this frame's scroll event is the reader's, unless the text's own move explains it. */
  correctAfterResize(): void {
    if (scrollY === this.knownScroll) return this.correct();
    if (!this.pin?.entry.parent) return;
    const { top } = this.measure();
    if (Math.abs(top - this.pin.y) <= Math.abs(top + scrollY - this.pinnedAt) + 1) this.correct();
  }

  /** Call before an edit, and the result after it, to move the pin off a block that is gone. */
  beforeEdit(isSave: boolean): (edit: Edit) => void {
    const pin = this.pin;
    if (!pin) {
      // A reader who sees the whole document is at its end too, but a rewrite is to be read from the top.
      const last =
        isSave && this.tree.root.element.getBoundingClientRect().bottom <= innerHeight && this.tree.entries.at(-1);
      return (edit) => void (this.following ||= !!last && edit.onlyContinues(last));
    }
    const witnesses = this.screen.onScreen().map((entry) => this.pinAt(entry, null));
    return (edit) => {
      if (pin.entry.parent) return;
      const successor = edit.successor(pin.entry);
      const survivor = witnesses.find(({ entry }) => entry.parent);
      const standIn = edit.standIn(pin.entry);
      if (successor) this.pin = { ...pin, entry: successor, offset: this.carried(pin, successor) };
      else if (survivor) this.pin = survivor;
      else this.pin = standIn ? { entry: standIn, offset: null, y: pin.y } : null;
    };
  }

  place(): Place | null {
    const first = this.tree.entries[0];
    const pin = this.pin ?? (first && this.pinAt(first, null));
    if (!pin?.entry.parent) return null;
    const index = this.tree.indexOf(pin.entry);
    const before = this.tree.entries.slice(Math.max(0, index - REMEMBERED_BLOCKS), index).reverse();
    return { block: pin.entry.id, offset: pin.offset, y: pin.y, before: before.map(({ id }) => id), index };
  }

  /** Without the place's own block, this guesses, so it waits for the whole document. */
  pinFor(place: Place, complete: boolean): Pin | undefined {
    const wasAtTop = place.index === 0 && place.y >= this.screen.top;
    const same = wasAtTop ? complete && this.tree.entries[0] : this.tree.get(place.block);
    if (same) return { entry: same, offset: place.offset, y: place.y };
    if (!complete) return undefined;
    const distance = place.before.findIndex((id) => this.tree.get(id));
    const known = this.tree.get(place.before[distance]);
    const entry = this.tree.entries[known ? this.tree.indexOf(known) + distance + 1 : place.index];
    const found = entry ?? this.tree.entries.at(-1);
    return found && { entry: found, offset: place.offset, y: place.y };
  }

  /** Text that is being selected or commented on must not slide away. */
  private readerIsBusy(): boolean {
    const selection = getSelection();
    return !!(
      document.activeElement?.matches('textarea') ||
      (selection?.type === 'Range' && this.tree.around(selection.anchorNode))
    );
  }

  private holds(): boolean {
    const pin = this.pin;
    return !!pin?.entry.parent && !pin.entry.folded && Math.abs(this.measure().top - pin.y) < 1;
  }

  private measure(): DOMRect {
    return this.pin ? this.screen.measure(this.pin.entry, this.pin.offset) : new DOMRect();
  }

  private pinAt(entry: Entry, offset: number | null): Pin {
    entry.visited = true;
    return { entry, offset, y: this.screen.measure(entry, offset).top };
  }

  /** Null at the top of the document, where new text should come into view. */
  private readingLine(): Pin | null {
    const { top } = this.screen;
    if (this.showsStart()) return null;
    const [first, second] = this.screen.onScreen();
    if (!first) return null;
    if (this.screen.measure(first, 0).top >= top - LINE_HEIGHT) return this.pinAt(first, null);

    // A block that is mostly scrolled away, or a picture, is not what is being read.
    const next = second && this.pinAt(second, null);
    if (next && next.y < top + innerHeight / 4) return next;
    const text = BlockText.of(this.tree.elementOf(first));
    const offset = firstPassing(text.length, (at) => text.rectAt(at).top >= top);
    const isText = offset < text.length && !closest(text.boundary(offset, 'start')[0], FIGURE);
    return isText ? this.pinAt(first, offset) : (next ?? this.pinAt(first, null));
  }

  /** After a long jump, such as to a match of the browser's find, little but the target is laid out. */
  private jumpTarget(): Pin | null {
    if (this.showsStart()) return null;
    const { left, width } = this.tree.root.element.getBoundingClientRect();
    const hits = [innerHeight / 2, this.screen.top + 1, innerHeight - 1].flatMap((y) =>
      document.elementsFromPoint(left + width / 2, y),
    );
    const entry = hits.map((hit) => this.tree.around(hit)).find(Boolean);
    return entry ? { ...this.pinAt(entry, null), provisional: true } : null;
  }

  private showsStart(): boolean {
    return scrollY === 0 || this.tree.root.element.getBoundingClientRect().top >= this.screen.top;
  }

  private carried({ entry, offset }: Pin, successor: Entry): number | null {
    if (offset === null || !entry.element) return null;
    const [before, after] = [BlockText.of(entry.element), BlockText.of(this.tree.elementOf(successor))];
    return mapOffset(before.toString(), after.toString(), offset);
  }
}

const REMEMBERED_BLOCKS = 12;
const LINE_HEIGHT = 28;

function atEnd(): boolean {
  const page = document.documentElement;
  return scrollY > 0 && page.scrollHeight - page.clientHeight - scrollY < 2;
}
