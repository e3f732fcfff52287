import type { BlockTree, Entry } from './block-tree';
import type { Screen } from './screen';
import type { Stillness } from './stillness';

export interface LayoutHooks {
  /** Readies a block that is near the screen. It runs often, so it must notice when it has no work. */
  dress(entry: Entry): void;
  /** Everything near the screen is in its final place. */
  settled(): void;
  readerScrolled(): void;
  /** At most once a frame, when the near blocks or their positions may have changed. */
  changed(): void;
}

/** Runs every change to the document's DOM through one cycle: change, lay out what is near, hold still. */
export class Layout {
  /** False while blocks are still arriving: the end is not the end, and a pin may be out of reach. */
  complete = true;
  private changes: (() => void)[] = [];
  private frame = 0;
  private filling = false;
  private wasHidden = false;

  constructor(
    private readonly tree: BlockTree,
    private readonly screen: Screen,
    private readonly stillness: Stillness,
    private readonly hooks: LayoutHooks,
  ) {
    history.scrollRestoration = 'manual';
    addEventListener('scroll', () => this.noticeScroll(), { passive: true });
    addEventListener('resize', () => this.later());
    document.addEventListener('visibilitychange', () => this.later());
    const observer = new ResizeObserver(() => {
      if (this.isShown() && !this.wasHidden) stillness.correctAfterResize();
      this.later();
    });
    observer.observe(tree.root.element);
    observer.observe(document.body);
  }

  change(mutate: () => void): void {
    this.noticeScroll();
    mutate();
    this.tree.publishHeights();
    this.fillInSlices(FIRST_SLICE_MS);
    this.settle();
    this.announce();
  }

  /** Makes the change before the next paint, together with any others. */
  later(mutate?: () => void): void {
    const run = (): void => this.change(() => this.changes.splice(0).forEach((change) => change()));
    if (this.changes.push(mutate ?? (() => undefined)) === 1) requestAnimationFrame(run);
  }

  noticeScroll(): void {
    if (this.wasHidden || !this.isShown()) return this.settle();
    if (!this.stillness.noticeScroll(this.complete)) return;
    this.hooks.readerScrolled();
    const before = this.screen.near;
    this.settle();
    const { near } = this.screen;
    if (near[0] !== before[0] || near.at(-1) !== before.at(-1)) this.announce();
  }

  /** While something else is shown in the document's place, its scrolling is not the reader's place. */
  private isShown(): boolean {
    return !this.tree.root.element.closest('[hidden]');
  }

  private settle(): void {
    this.wasHidden = !this.isShown();
    if (this.wasHidden) return;
    for (let pass = 0, moved = true; moved && pass < MAX_PASSES; pass++) {
      this.stillness.correct();
      moved = this.screen.scan();
      for (const entry of this.screen.near) {
        this.hooks.dress(entry);
        entry.visited = true;
      }
    }
    this.stillness.correct();
    if (this.complete) this.stillness.rest();
    this.hooks.settled();
  }

  private announce(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.hooks.changed();
    });
  }

  /** Far blocks join the DOM in the background, so that find, print and selection reach them. */
  private fillInSlices(milliseconds: number): void {
    if (this.filling || this.tree.fillFor(milliseconds)) return;
    this.filling = true;
    setTimeout(() => {
      this.filling = false;
      this.fillInSlices(SLICE_MS);
    });
  }
}

/** Waking a group changes its height, which can bring another one near. */
const MAX_PASSES = 6;
const FIRST_SLICE_MS = 2;
const SLICE_MS = 6;
