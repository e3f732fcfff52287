import type { BlockId, Point, Section } from '../wire';
import { BlockText, CLOSED } from './block-text';
import type { BlockTree, Entry } from './block-tree';
import type { Place } from './contract';
import { closest } from './dom';
import type { Edit } from './edit';
import type { Layout } from './layout';
import type { Screen } from './screen';
import type { Pin, Stillness } from './stillness';

export interface NavigationHooks {
  unfold(entry: Entry): void;
  focused(block: BlockId | null): void;
}

/** Takes the reader somewhere, and keeps the block that `j` and `k` are on. */
export class Navigation {
  /** While true, the text on screen is about to be replaced, so every target waits. */
  suspended = false;
  private sections: readonly Section[] = [];
  private waiting: (() => Pin | undefined) | null = null;
  private focused: Entry | undefined;

  constructor(
    private readonly tree: BlockTree,
    private readonly screen: Screen,
    private readonly stillness: Stillness,
    private readonly layout: Layout,
    private readonly hooks: NavigationHooks,
  ) {}

  toPlace(place: Place): void {
    this.go(() => this.stillness.pinFor(place, this.layout.complete));
  }

  toBlock(block: BlockId): void {
    this.go(() => this.pin(this.tree.get(block), null, this.screen.top));
  }

  toPoint({ block, offset }: Point): void {
    this.go(() => this.inClearView(this.tree.get(block), offset));
  }

  toFragment(fragment: string): void {
    const name = decoded(fragment).replace(/^user-content-/, '');
    this.go(() => {
      const section = this.sections.find(({ slug }) => slug === name || slug === name.toLowerCase());
      if (section) return this.pin(this.tree.get(section.block), null, this.screen.top);
      const footnote = name.startsWith('fn-') ? this.marked('data-footnote', name.slice('fn-'.length)) : undefined;
      const top = name === '' || name === 'top' ? this.pin(this.tree.entries[0], null, innerHeight) : undefined;
      return footnote ?? this.marked('data-anchor', name) ?? top;
    });
  }

  /** Between a footnote and its reference, taking the focus along. */
  toFootnote(name: string, end: 'data-footnote' | 'data-footnote-ref'): void {
    this.go(() => this.marked(end, name));
    const target = this.tree.root.element.querySelector<HTMLElement>(`[${end}="${CSS.escape(name)}"]`);
    if (target && !target.matches('a')) target.tabIndex = -1;
    target?.focus({ preventScroll: true });
  }

  /** Goes to the target that is waiting, if it is here now. Call it inside a change to the layout. */
  retry(): void {
    const pin = this.suspended ? undefined : this.waiting?.();
    if (!pin) return;
    this.waiting = null;
    pin.entry.visited = true;
    this.stillness.moveTo(pin);
  }

  /** Like `retry`, call it inside a change. */
  showEdit(entry: Entry): void {
    this.waiting = () => this.inClearView(entry, null);
  }

  setSections(sections: readonly Section[]): void {
    this.sections = sections;
    if (!this.waiting || this.suspended) return;
    this.layout.change(() => this.retry());
    // The target does not exist, and must not pull the reader away if it appears some day.
    if (this.layout.complete && sections.length > 0) this.cancel();
  }

  /** For another document. */
  clear(): void {
    this.sections = [];
    this.focus(undefined);
  }

  cancel(): void {
    this.waiting = null;
  }

  stepBlock(direction: 1 | -1): void {
    this.layout.noticeScroll();
    const onScreen = this.screen.onScreen().filter(isReadable);
    const from = this.focusedOnScreen();
    const firstWhole = onScreen.find((entry) => this.screen.measure(entry, 0).top >= this.screen.top);
    const next = from ? this.neighbour(from, direction) : (firstWhole ?? onScreen[0]);
    if (!next) return;
    this.go(() => this.inClearView(next, null));
    const element = this.tree.elementOf(next);
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
    this.focus(next);
  }

  focusedOnScreen(): Entry | undefined {
    return this.focused && this.screen.onScreen().includes(this.focused) ? this.focused : undefined;
  }

  focus(entry: Entry | undefined): void {
    if (entry === this.focused) return;
    this.focused = entry;
    this.hooks.focused(entry?.id ?? null);
  }

  /** Call after an edit, to keep the focus on the edited form of its block. */
  followEdit(edit: Edit): void {
    if (this.focused && !this.focused.parent) this.focus(edit.successor(this.focused));
  }

  private go(target: () => Pin | undefined): void {
    this.layout.change(() => {
      this.waiting = target;
      this.retry();
    });
  }

  private neighbour(from: Entry, direction: 1 | -1): Entry | undefined {
    for (let index = this.tree.indexOf(from) + direction; ; index += direction) {
      const entry = this.tree.entries[index];
      if (!entry || isReadable(entry)) return entry;
    }
  }

  /** Opens whatever hides the place. */
  private pin(entry: Entry | undefined, offset: number | null, y: number): Pin | undefined {
    if (!entry) return undefined;
    if (entry.folded) this.hooks.unfold(entry);
    if (offset !== null) {
      const [node] = BlockText.of(this.tree.elementOf(entry)).visibleBoundary(offset);
      for (let hidden; (hidden = closest(node, CLOSED));) hidden.parentElement?.setAttribute('open', '');
    }
    return { entry, offset, y };
  }

  private inClearView(entry: Entry | undefined, offset: number | null): Pin | undefined {
    const pin = this.pin(entry, offset, innerHeight / 3);
    if (!pin || !this.screen.near.includes(pin.entry)) return pin;
    const { top, bottom } = this.screen.measure(pin.entry, offset);
    return top >= this.screen.top && bottom <= innerHeight * CLEAR_VIEW ? { ...pin, y: top } : pin;
  }

  private marked(attribute: string, value: string): Pin | undefined {
    for (const entry of this.tree.entries) {
      if (!entry.html.includes(`${attribute}="`)) continue;
      const element = this.tree.elementOf(entry);
      const target = element.querySelector(`[${attribute}="${CSS.escape(value)}"]`);
      if (target) return this.inClearView(entry, BlockText.of(element).offsetOf([target, 0], 'start'));
    }
    return undefined;
  }
}

/** The share of the window's height below which a target is brought up. */
const CLEAR_VIEW = 0.9;

function isReadable(entry: Entry): boolean {
  return !entry.folded && /\S/.test(entry.html);
}

function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}
