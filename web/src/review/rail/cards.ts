/** What the rail holds, in the order of the text, and which card the person is on. */
import { computed, nextTick, ref, watch } from 'vue';
import { railIsDrawer, railOpen } from '../../session/layout';
import { documentView } from '../../session/stage';
import { overlayRevision, threads } from '../../session/state';
import type { Selected } from '../../view';
import type { AnchorState, Span, Suggestion, Thread } from '../../wire';
import { path } from '../actions';
import { focusComposer, startDraft } from '../drafts/compose';
import { openDrafts, type OpenDraft } from '../drafts/drafts';
import { neighbour } from '../geometry';
import { passesFilter, placementById, threadById } from '../threads/threads';

export interface Card {
  id: string;
  state: AnchorState;
  span: Span | null;
  /** Of its first block; -1 without one. */
  index: number;
  thread?: Thread;
  draft?: OpenDraft;
}

export const activeCard = ref<string | null>(null);

/** The threads that hold a draft. No filter hides them. */
export const threadsBeingWritten = computed<Set<string>>((before) => {
  const ids = new Set(openDrafts.value.flatMap(({ purpose }) => ('thread' in purpose ? [purpose.thread] : [])));
  return before?.size === ids.size && [...ids].every((id) => before.has(id)) ? before : ids;
});

export const threadCards = computed<Card[]>(() =>
  threads.value
    .filter((thread) => passesFilter(thread) || threadsBeingWritten.value.has(thread.id))
    .map((thread) => ({ ...locate(thread.id, null), thread }))
    .sort(byPlace),
);

/** The drafts of new threads, and those whose thread is gone, so that their text is not lost from sight. */
export const draftCards = computed<Card[]>(() =>
  openDrafts.value.flatMap((draft) => {
    const { purpose } = draft;
    if (purpose.type === 'verdictNote') return [];
    if (purpose.type !== 'thread')
      return threadById.value.has(purpose.thread) ? [] : [{ ...locate(draft.id, null), draft }];
    const selected = purpose.target.type === 'selection' ? documentView.spanOf(purpose.target.selection) : null;
    return [{ ...locate(draft.id, selected), draft }];
  }),
);

export const cards = computed(() => [...threadCards.value, ...draftCards.value].sort(byPlace));

/** Null comments on the whole document. */
export function startComment(on: Selected | null, suggestion: Suggestion | null = null): void {
  const target = on ? ({ type: 'selection', selection: on.selection } as const) : ({ type: 'document' } as const);
  const id = startDraft({ type: 'thread', target }, { suggestion });
  getSelection()?.removeAllRanges();
  activate(id);
  void focusComposer(id, rail());
}

export function activate(id: string): void {
  activeCard.value = id;
  if (railIsDrawer.value) railOpen.value = true;
}

/** Brings a card and its text into view, and gives the card the focus. */
export async function goToCard(id: string): Promise<void> {
  const span = placementById.value.get(id)?.span;
  if (span) documentView.scrollToSpan(span);
  activate(id);
  await nextTick();
  const element = rail()?.querySelector<HTMLElement>(`[data-card="${CSS.escape(id)}"] > *`);
  (element?.matches('[data-thread]') ? element : element?.querySelector('textarea'))?.focus({ preventScroll: true });
  if (!span || railIsDrawer.value) element?.scrollIntoView({ block: 'nearest' });
}

export function stepCard(direction: 1 | -1): void {
  const next = neighbour(threadCards.value, activeCard.value, direction);
  if (next) void goToCard(next.id);
}

export function rail(): HTMLElement | null {
  return document.getElementById('rail');
}

function locate(id: string, unplaced: Span | null): Card {
  // A block that moves keeps its id, so only the revision tells that the order may have changed.
  void overlayRevision.value;
  const { state = 'intact', span = unplaced } = placementById.value.get(id) ?? {};
  return { id, state, span, index: span ? documentView.indexOf(span.start.block) : -1 };
}

function byPlace(a: Card, b: Card): number {
  return a.index - b.index || (a.span?.start.offset ?? 0) - (b.span?.start.offset ?? 0);
}

watch(path, () => (activeCard.value = null));
