import type { BlockId, ChangeMark, Figure, FigureResult, Patch, RevisionId, Section, Selection, Span } from '../wire';

/**
 * The only owner of the document's DOM, in a window that scrolls. Spans on blocks that are not in the view are ignored, so an
 * overlay may lag behind its patch. Vertical positions are pixels from the top of `element`.
 */
export interface DocumentView {
  readonly element: HTMLElement;
  /** Of the text on screen. */
  readonly revision: RevisionId | null;
  configure(options: Partial<ViewOptions>): void;
  /** Returns the function that unsubscribes. */
  on<Name extends keyof ViewEvents>(name: Name, listener: (value: ViewEvents[Name]) => void): () => void;

  /**
   * The next patch applies to an empty list; the old text stays until then. For the path already on
   * screen, the reader is left alone and `place` is ignored. A null path clears the view at once.
   */
  reset(path: string | null, place?: Place | null): void;
  apply(patch: Patch): void;
  setSections(sections: readonly Section[]): void;
  imageChanged(src: string): void;

  place(): Place | null;
  /** The scrolls wait for a target that has not arrived yet, and open whatever hides it. */
  restore(place: Place): void;
  scrollToBlock(block: BlockId): void;
  /** Does not move if the span is already in clear view. */
  scrollToSpan(span: Span): void;
  /** A heading's slug, a footnote (`fn-NAME`) or a raw anchor, as in a link but without the `#`. */
  scrollToFragment(fragment: string): void;

  /** -1 for a block that is not in the view. */
  indexOf(block: BlockId): number;
  /** The blocks on the screen or close to it, in order. */
  nearBlocks(): BlockId[];
  /** Null unless the block is near the screen. For measuring only. */
  blockElement(block: BlockId): HTMLElement | null;
  /** The part of the browser's selection that lies in the document. */
  selection(): Selected | null;
  selectBlock(block: BlockId): Selected | null;
  /** A selection made on the revision that is on screen, as a span. */
  spanOf(selection: Selection): Span | null;
  range(span: Span): Range | null;
  /** Exact near the screen and estimated elsewhere, so it is cheap. Null if absent or folded. */
  top(span: Span): number | null;

  /** Replaces a layer, which `::highlight(NAME)` styles. Higher priorities paint on top. */
  setHighlights(name: string, items: readonly Highlighted[], priority?: number): void;
  /** Ids of the layer's items under a point of the window, shortest first. */
  highlightsAt(name: string, clientX: number, clientY: number): string[];
  /** A click on one of these ticks emits `commentTick`. */
  setCommentTicks(items: readonly Highlighted[]): void;
  /** Replaces the folds. The browser's find and printing still reach folded text. */
  setFolds(folds: readonly Fold[]): void;

  setMarks(marks: readonly ChangeMark[]): void;
  /** Goes to the next or previous change, wrapping round, and reveals what it replaced. */
  stepChange(direction: 1 | -1): void;
  /** Whether every change mark has been on screen. Ask before `reset`. */
  allMarksSeen(): boolean;

  stepBlock(direction: 1 | -1): void;
  focusedBlock(): BlockId | null;
  tasks(): TaskProgress;

  checkFigures(figures: readonly Figure[]): Promise<FigureResult[]>;
  /** Draws every formula, diagram and image, then opens the browser's print dialog. */
  print(): Promise<void>;
}

export interface ViewOptions {
  /** `Welcome.imageKey` while the hub is connected. Nothing is fetched while it is null. */
  imageKey: string | null;
  loadRemoteImages: boolean;
  /** When false, each save scrolls to its edit. */
  preserveScroll: boolean;
  showMarks: boolean;
  /** Shows the old text at every mark; otherwise a click on a mark shows its own. */
  showDeleted: boolean;
}

export interface ViewEvents {
  /** Vertical positions or the near blocks may have changed. At most once a frame. */
  layout: undefined;
  /** The block at the top of the screen. */
  topBlock: BlockId | null;
  hoveredBlock: BlockId | null;
  focusedBlock: BlockId | null;
  /** A click on a relative link or a `#fragment`. The view handles footnotes and web links itself. */
  link: string;
  /** A fold hides this block, which must be shown: drop that fold. */
  unfold: BlockId;
  commentTick: string;
  tasks: TaskProgress;
}

/** Where the reader is. Plain JSON; pass `block` as `near` when asking for the view. */
export interface Place {
  block: BlockId;
  /** The character that is held, or null for the block's top edge. */
  offset: number | null;
  /** Pixels below the top of the screen. */
  y: number;
  /** For when the block is gone: the blocks before it, nearest first, and its index. */
  before: BlockId[];
  index: number;
}

export interface Selected {
  selection: Selection;
  span: Span;
}

export interface Highlighted {
  id: string;
  span: Span;
}

/** Hides the blocks between two blocks, but neither of them. A null `until` is the end. */
export interface Fold {
  after: BlockId;
  until: BlockId | null;
}

export interface TaskProgress {
  done: number;
  total: number;
}
