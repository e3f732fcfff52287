import type { Block, BlockId, ChangeMark, Patch, RevisionId, Section, Selection, Span, Splice } from '../wire';
import { BlockText } from './block-text';
import { type Entry, spliced } from './block-tree';
import { keepReadersState } from './carry-over';
import type { DocumentView, Fold, Highlighted, Place, Selected, TaskProgress, ViewOptions } from './contract';
import { create } from './dom';
import { Edit, splicesTo } from './edit';
import { Layer } from './highlights';
import { listen } from './input';
import { completeBlocks } from './likeness';
import { describeMark } from './marks';
import { Parts } from './parts';
import { checkFigures } from './rich';
import { describe, selectedSpots } from './selection';

export class View implements DocumentView {
  revision: RevisionId | null = null;
  readonly on: DocumentView['on'];
  readonly checkFigures = checkFigures;
  private readonly parts: Parts;
  private readonly announcer = create('div', 'visually-hidden');
  private path: string | null = null;
  /** After a reset: the document that the next patch starts, and its blocks so far if it is the same one. */
  private coming: { path: string; blocks: Block[] } | null = null;
  private progress: TaskProgress = { done: 0, total: 0 };
  private options: ViewOptions = {
    imageKey: null,
    loadRemoteImages: false,
    preserveScroll: true,
    showMarks: true,
    showDeleted: false,
  };

  constructor(readonly element: HTMLElement) {
    element.classList.add('document');
    this.announcer.setAttribute('aria-live', 'polite');
    element.after(this.announcer);
    this.parts = new Parts(element);
    this.on = (name, listener) => this.parts.events.on(name, listener);
    listen(this.parts);
  }

  configure(options: Partial<ViewOptions>): void {
    const { images, marks } = this.parts;
    this.options = { ...this.options, ...options };
    images.key = this.options.imageKey;
    images.loadRemote = this.options.loadRemoteImages;
    marks.show(this.options.showMarks, this.options.showDeleted);
    if (this.parts.tree.entries.length > 0) this.parts.enhanceAgain();
  }

  reset(path: string | null, place?: Place | null): void {
    const { navigation, layout, tree } = this.parts;
    this.coming = path === null ? null : { path, blocks: [] };
    navigation.suspended = path !== null;
    if (path !== null && path === this.path && tree.entries.length > 0) return;
    navigation.cancel();
    if (path === null) layout.change(() => this.open(null));
    else if (place) navigation.toPlace(place);
  }

  apply(patch: Patch): void {
    const { navigation, layout, tree } = this.parts;
    const coming = this.coming;
    completeBlocks(patch.splices, (id) => tree.get(id)?.html);
    const resumes = coming?.path === this.path && tree.entries.length > 0;
    if (resumes) {
      for (const { at, remove, insert } of patch.splices) coming.blocks = spliced(coming.blocks, at, remove, insert);
      if (!patch.complete) return;
    }
    const isSave = !coming && layout.complete;
    layout.change(() => {
      if (coming && !resumes) this.open(coming.path);
      this.coming = null;
      this.revision = patch.revision;
      layout.complete = patch.complete;
      const edit = this.edit(resumes ? splicesTo(tree, coming.blocks) : patch.splices, isSave);
      if (isSave && !this.options.preserveScroll && edit.first) navigation.showEdit(edit.first);
      navigation.suspended = false;
      navigation.retry();
    });
  }

  setSections(sections: readonly Section[]): void {
    this.parts.navigation.setSections(sections);
  }

  imageChanged(src: string): void {
    this.parts.images.changed(src);
    this.parts.enhanceAgain();
  }

  place(): Place | null {
    this.parts.layout.noticeScroll();
    return this.parts.stillness.place();
  }

  restore(place: Place): void {
    this.parts.navigation.toPlace(place);
  }

  scrollToBlock(block: BlockId): void {
    this.parts.navigation.toBlock(block);
  }

  scrollToSpan(span: Span): void {
    this.parts.navigation.toPoint(span.start);
  }

  scrollToFragment(fragment: string): void {
    this.parts.navigation.toFragment(fragment);
  }

  indexOf(block: BlockId): number {
    const entry = this.parts.tree.get(block);
    return entry ? this.parts.tree.indexOf(entry) : -1;
  }

  nearBlocks(): BlockId[] {
    return this.parts.screen.near.map(({ id }) => id);
  }

  blockElement(block: BlockId): HTMLElement | null {
    return this.parts.screen.near.find(({ id }) => id === block)?.element ?? null;
  }

  selection(): Selected | null {
    const spots = selectedSpots(this.parts.tree);
    return spots && this.hasAllBlocks() ? describe(this.parts.tree, this.revision, ...spots) : null;
  }

  selectBlock(block: BlockId): Selected | null {
    const entry = this.parts.tree.get(block);
    if (!entry || !this.hasAllBlocks()) return null;
    return describe(this.parts.tree, this.revision, { entry, offset: 0 }, { entry, offset: Infinity });
  }

  spanOf({ revision, start, end }: Selection): Span | null {
    const [first, last] = [this.parts.tree.entries[start.index], this.parts.tree.entries[end.index]];
    if (revision !== this.revision || !first || !last) return null;
    return { start: { block: first.id, offset: start.offset }, end: { block: last.id, offset: end.offset } };
  }

  range({ start, end }: Span): Range | null {
    const { tree } = this.parts;
    const [first, last] = [tree.get(start.block), tree.get(end.block)];
    if (!first || !last) return null;
    const range = new Range();
    range.setStart(...BlockText.of(tree.elementOf(first)).boundary(start.offset, 'start'));
    range.setEnd(...BlockText.of(tree.elementOf(last)).boundary(end.offset, 'end'));
    return range;
  }

  top({ start }: Span): number | null {
    const entry = this.parts.tree.get(start.block);
    return entry && !entry.folded ? this.parts.screen.estimateTop(entry, start.offset) : null;
  }

  setHighlights(name: string, items: readonly Highlighted[], priority = 0): void {
    const { layers, tree, screen } = this.parts;
    const layer = layers.get(name) ?? new Layer<Highlighted>(tree, name);
    layers.set(name, layer);
    layer.set(items, priority);
    layer.paint(screen.near);
  }

  highlightsAt(name: string, clientX: number, clientY: number): string[] {
    return (
      this.parts.layers
        .get(name)
        ?.index.at(clientX, clientY)
        .map(({ id }) => id) ?? []
    );
  }

  setCommentTicks(items: readonly Highlighted[]): void {
    this.parts.commentTicks = items;
    this.parts.ticks.redraw();
  }

  setFolds(folds: readonly Fold[]): void {
    this.parts.layout.change(() => this.parts.folds.set(folds));
  }

  setMarks(marks: readonly ChangeMark[]): void {
    this.parts.marks.set(marks);
    this.parts.marks.show(this.options.showMarks, this.options.showDeleted);
    this.parts.layout.later();
  }

  stepChange(direction: 1 | -1): void {
    const { layout, marks, navigation } = this.parts;
    layout.noticeScroll();
    const mark = marks.step(direction);
    if (!mark) return;
    navigation.toPoint(mark.span.start);
    this.announcer.textContent = `Change ${marks.visible.indexOf(mark) + 1} of ${marks.visible.length}. ${describeMark(mark)}`;
  }

  allMarksSeen(): boolean {
    return this.parts.marks.allSeen();
  }

  stepBlock(direction: 1 | -1): void {
    this.parts.navigation.stepBlock(direction);
  }

  focusedBlock(): BlockId | null {
    return this.parts.navigation.focusedOnScreen()?.id ?? null;
  }

  tasks(): TaskProgress {
    return this.progress;
  }

  async print(): Promise<void> {
    await this.parts.enhanceAll();
    await document.fonts.ready;
    window.print();
  }

  /** Until then, a block's index here is not its index in the revision. */
  private hasAllBlocks(): this is { revision: RevisionId } {
    return this.revision !== null && this.parts.layout.complete;
  }

  private open(path: string | null): void {
    const { tree, marks, folds, images, navigation, stillness, events } = this.parts;
    this.path = path;
    this.revision = null;
    tree.clear();
    marks.clear();
    folds.set([]);
    images.open(path ?? '');
    navigation.clear();
    stillness.moveTo(null);
    this.progress = { done: 0, total: 0 };
    events.emitChanged('tasks', this.progress);
  }

  private edit(splices: readonly Splice<Block>[], isSave: boolean): Edit {
    const { tree, stillness, navigation, events } = this.parts;
    const [movePin, restoreState] = [stillness.beforeEdit(isSave), keepReadersState(tree)];
    const edit = new Edit(tree, splices);
    this.parts.edited();
    restoreState(edit);
    movePin(edit);
    navigation.followEdit(edit);
    const [gone, come] = [countTasks(edit.removed), countTasks(edit.inserted)];
    const { done, total } = this.progress;
    this.progress = { done: done + come.done - gone.done, total: total + come.total - gone.total };
    events.emitChanged('tasks', this.progress);
    return edit;
  }
}

function countTasks(entries: readonly Entry[]): TaskProgress {
  const boxes = entries.flatMap(({ html }) => html.match(/<input [^>]*>/g) ?? []);
  return { done: boxes.filter((box) => box.includes(' checked')).length, total: boxes.length };
}
