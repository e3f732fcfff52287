/** Ties the cards to their text: highlights, ticks, and a click on either. */
import { onScopeDispose, ref, watchEffect, type Ref } from 'vue';
import { documentView } from '../../session/stage';
import type { Highlighted } from '../../view';
import { activate, activeCard, cards, draftCards, goToCard, threadCards, type Card } from './cards';

/** Returns the id of the card under the pointer, for the rail to set. */
export function useHighlights(): Ref<string | null> {
  const hovered = ref<string | null>(null);
  watchEffect(() => {
    const items = highlighted(threadCards.value);
    documentView.setHighlights('thread', items, 1);
    documentView.setCommentTicks(items);
  });
  watchEffect(() => documentView.setHighlights('draft', highlighted(draftCards.value), 1));
  watchEffect(() => {
    const stressed = [activeCard.value, hovered.value];
    documentView.setHighlights('thread-active', highlighted(cards.value.filter(({ id }) => stressed.includes(id))), 2);
  });

  onScopeDispose(documentView.on('commentTick', (id) => void goToCard(id)));
  documentView.element.addEventListener('click', activateUnderPointer);
  onScopeDispose(() => documentView.element.removeEventListener('click', activateUnderPointer));
  return hovered;
}

function highlighted(items: readonly Card[]): Highlighted[] {
  return items.flatMap(({ id, span }) => (span ? [{ id, span }] : []));
}

/** Where highlights overlap, each further click goes to the next of them. */
function activateUnderPointer({ clientX, clientY }: MouseEvent): void {
  if (getSelection()?.isCollapsed === false) return;
  const ids = ['draft', 'thread'].flatMap((layer) => documentView.highlightsAt(layer, clientX, clientY));
  const next = ids[(ids.indexOf(activeCard.value ?? '') + 1) % ids.length];
  if (next) activate(next);
  else activeCard.value = null;
}
