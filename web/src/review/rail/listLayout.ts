/** In the drawer the cards are a plain list, of which a stretch is drawn. */
import { computed, ref, watch, type ComputedRef } from 'vue';
import { railOpen } from '../../session/layout';
import { neighbour } from '../geometry';
import { activeCard, cards, threadsBeingWritten, type Card } from './cards';

export interface ListLayout {
  listed: ComputedRef<Card[]>;
  earlier: ComputedRef<number>;
  later: ComputedRef<number>;
  extend(direction: 1 | -1): void;
}

export function useListLayout(): ListLayout {
  const from = ref(0);
  const to = ref(STRETCH);
  const earlier = computed(() => Math.max(0, Math.min(from.value, cards.value.length - STRETCH)));

  watch([railOpen, activeCard], () => {
    if (!railOpen.value) return;
    const centre = activeCard.value ?? neighbour(cards.value, null, 1)?.id;
    const at = cards.value.findIndex(({ id }) => id === centre);
    if (at < 0 || (at >= earlier.value && at < to.value)) return;
    from.value = at;
    to.value = at + STRETCH;
  });

  return {
    listed: computed(() =>
      cards.value.filter(
        ({ id, draft }, at) => (at >= earlier.value && at < to.value) || draft || threadsBeingWritten.value.has(id),
      ),
    ),
    earlier,
    later: computed(() => Math.max(0, cards.value.length - to.value)),
    extend: (direction) => {
      if (direction === 1) to.value += STRETCH;
      else from.value = earlier.value - STRETCH;
    },
  };
}

const STRETCH = 30;
