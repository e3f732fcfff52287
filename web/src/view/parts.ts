import { buildBlock } from './block-element';
import { BlockText } from './block-text';
import { BlockTree, type Entry } from './block-tree';
import type { Highlighted } from './contract';
import { Events } from './events';
import { Folds } from './folds';
import type { Layer } from './highlights';
import { Layout } from './layout';
import { Marks } from './marks';
import { Navigation } from './navigation';
import { Pieces } from './pieces';
import { enhance } from './rich';
import type { Host } from './rich/host';
import { Images } from './rich/images';
import { Screen } from './screen';
import { keepSelection } from './selection';
import { Stillness } from './stillness';
import { Ticks } from './ticks';

/** The parts of the view, and how they call on each other. */
export class Parts implements Host {
  readonly events = new Events();
  readonly images = new Images();
  readonly layers = new Map<string, Layer<Highlighted>>();
  readonly tree: BlockTree;
  readonly screen: Screen;
  readonly stillness: Stillness;
  readonly layout: Layout;
  readonly navigation: Navigation;
  readonly pieces: Pieces;
  readonly folds: Folds;
  readonly marks: Marks;
  readonly ticks: Ticks;
  commentTicks: readonly Highlighted[] = [];
  /** The blocks that have been enhanced since they last came near. */
  private enhanced = new Set<Entry>();
  private printing = false;

  constructor(element: HTMLElement) {
    const tree = new BlockTree(element, (entry) => {
      const block = buildBlock(entry);
      this.pieces.join(entry, block);
      return block;
    });
    this.tree = tree;
    this.screen = new Screen(tree);
    this.stillness = new Stillness(tree, this.screen);
    this.pieces = new Pieces(tree);
    this.folds = new Folds(tree);
    this.marks = new Marks(tree, this.screen);
    this.layout = new Layout(tree, this.screen, this.stillness, {
      dress: (entry) => this.dress(entry),
      settled: () => this.paint(),
      readerScrolled: () => this.navigation.cancel(),
      changed: () => {
        this.events.emit('layout', undefined);
        this.ticks.redraw();
      },
    });
    this.navigation = new Navigation(tree, this.screen, this.stillness, this.layout, {
      unfold: (entry) => this.unfold(entry),
      focused: (block) => this.events.emit('focusedBlock', block),
    });
    this.ticks = new Ticks(tree, this.screen, () => ({
      change: this.marks.visible.map(({ span }) => ({ span, go: () => this.navigation.toPoint(span.start) })),
      comment: this.commentTicks.map(({ id, span }) => ({ span, go: () => this.events.emit('commentTick', id) })),
    }));
    new MutationObserver(() => this.enhanceAgain()).observe(document.documentElement, {
      attributeFilter: ['data-theme'],
    });
    addEventListener('beforeprint', () => this.enhanceAll());
  }

  wants(element: Element): boolean {
    const entry = this.tree.around(element);
    const isNear = !!entry && element.isConnected && (this.printing || this.screen.near.includes(entry));
    return isNear && this.images.key !== null;
  }

  codeAround(code: Element): { text: string; from: number } | undefined {
    const entry = code.matches('.continues > * > pre > *, .continued > * > pre > *') && this.tree.around(code);
    return entry ? this.pieces.codeAround(entry) : undefined;
  }

  alter(element: Element, change: () => void): void {
    const run = (): void => {
      const restoreSelection = keepSelection(this.tree);
      change();
      const block = element.closest<HTMLElement>('[data-block]');
      if (block) {
        BlockText.forget(block);
        this.marks.undress(block);
      }
      restoreSelection();
    };
    if (this.printing) run();
    else this.layout.later(run);
  }

  /** Call it as soon as the tree has been edited. */
  edited(): void {
    this.pieces.forget();
    this.folds.apply();
    // The colours of a piece of code depend on the pieces before it.
    for (const entry of this.enhanced) if (entry.continues) this.enhanced.delete(entry);
  }

  /** For when the theme, the connection or an image has changed. */
  enhanceAgain(): void {
    this.layout.later(() => this.enhanced.clear());
  }

  unfold(entry: Entry): void {
    this.folds.open(entry);
    this.tree.publishHeights();
    this.events.emit('unfold', entry.id);
  }

  /** The browser does not wait for this when it is asked to print from its menu. */
  async enhanceAll(): Promise<void> {
    this.printing = true;
    const work = this.tree.entries.flatMap((entry) => {
      const element = this.tree.elementOf(entry);
      this.pieces.join(entry, element);
      this.pieces.align(entry, element);
      return enhance(element, this.images, this);
    });
    await Promise.all(work);
    this.printing = false;
  }

  private dress(entry: Entry): void {
    const element = this.tree.elementOf(entry);
    this.pieces.join(entry, element);
    if (!this.enhanced.has(entry)) {
      this.enhanced.add(entry);
      enhance(element, this.images, this);
    }
    this.pieces.align(entry, element);
    this.marks.dress(entry, element);
  }

  private paint(): void {
    this.enhanced = new Set(this.screen.near);
    this.marks.paint();
    for (const layer of this.layers.values()) layer.paint(this.screen.near);
    this.events.emitChanged('topBlock', this.screen.topBlock()?.id ?? null);
  }
}
