<script setup lang="ts">
/** The cards: level with their text in a wide window, and a list in the drawer of a narrow one. */
import { computed, onBeforeUpdate, onUpdated, type CSSProperties } from 'vue';
import { railIsDrawer, railOpen } from '../../session/layout';
import { documentView } from '../../session/stage';
import { threads } from '../../session/state';
import { reviewable } from '../actions';
import DraftCard from '../drafts/DraftCard.vue';
import ThreadCard from '../threads/ThreadCard.vue';
import { count } from '../wording';
import { activeCard, cards, goToCard, type Card } from './cards';
import { useHighlights } from './highlights';
import { useLevelLayout } from './levelLayout';
import { useListLayout } from './listLayout';
import RailHeader from './RailHeader.vue';

const hoveredCard = useHighlights();
const { placed, vMeasured } = useLevelLayout();
const { listed, earlier, later, extend } = useListLayout();

// One list for both layouts, so that resizing the window keeps the focus.
const rows = computed<{ card: Card; hidden: number; style?: CSSProperties }[]>(() => {
  if (railIsDrawer.value) return railOpen.value ? listed.value.map((card) => ({ card, hidden: 0 })) : [];
  return placed.value.map(({ card, hidden, top, wanted }) => ({
    card,
    hidden,
    style: { top: `${wanted}px`, translate: `0 ${top - wanted}px` },
  }));
});

function choose({ id, span }: Card): void {
  if (activeCard.value !== id && span && railIsDrawer.value) documentView.scrollToSpan(span);
  activeCard.value = id;
}

/** Under the pointer, a card must not move before the click is complete. */
function chooseByKeyboard(card: Card, { target }: FocusEvent): void {
  if (target instanceof Element && target.matches(':focus-visible')) activeCard.value = card.id;
}

// An element loses the focus when a rewrite reorders the cards, and when its card is resolved or deleted.
let focused: Element | null = null;
onBeforeUpdate(() => (focused = document.activeElement));
onUpdated(() => {
  if (document.activeElement === focused || !(focused instanceof HTMLElement)) return;
  (focused.isConnected ? focused : documentView.element).focus({ preventScroll: true });
});
</script>

<template>
  <RailHeader />
  <button v-if="railIsDrawer && earlier" type="button" class="button small rail-more" @click="extend(-1)">
    {{ count(earlier, 'earlier comment') }}
  </button>
  <template v-for="{ card, hidden, style } in rows" :key="card.id">
    <button v-if="hidden" type="button" class="button small rail-slot rail-more" :style @click="goToCard(card.id)">
      {{ count(hidden, 'more comment') }}
    </button>
    <div
      v-else
      v-measured
      class="rail-slot"
      :style
      :data-card="card.id"
      @click="choose(card)"
      @focusin="chooseByKeyboard(card, $event)"
      @mouseenter="hoveredCard = card.id"
      @mouseleave="hoveredCard = null"
    >
      <ThreadCard
        v-if="card.thread"
        :thread="card.thread"
        :state="card.state"
        :active="card.id === activeCard"
        :apart="railIsDrawer || !card.span"
      />
      <DraftCard
        v-else-if="card.draft"
        :draft="card.draft"
        :state="card.state"
        :active="card.id === activeCard"
        :apart="railIsDrawer"
      />
    </div>
  </template>
  <button v-if="railIsDrawer && later" type="button" class="button small rail-more" @click="extend(1)">
    {{ count(later, 'later comment') }}
  </button>
  <p v-if="!cards.length && (threads.length ? railIsDrawer : reviewable)" class="review-aside rail-hint">
    {{ threads.length ? 'No comment matches the filter.' : 'Or select any text to comment on it.' }}
  </p>
</template>

<style>
.rail-slot {
  @media (width >= 65rem) {
    position: absolute;
    inset-inline: 0;

    @media (prefers-reduced-motion: no-preference) {
      transition: translate 120ms ease-out;
    }
  }
}

.rail-more {
  width: 100%;
}

@media (width < 65rem) {
  .rail-slot,
  .rail-more {
    margin-top: 0.5rem;
  }
}

.review-aside.rail-hint {
  padding-left: 1.9375rem;
}

::highlight(thread),
::highlight(draft) {
  background-color: light-dark(#f5c63f47, #e6c06a30);
  text-decoration: underline dotted light-dark(#a87a10, #e6c06a);
}

::highlight(thread-active) {
  background-color: light-dark(#f5c63f80, #e6c06a38);
  text-decoration: underline solid light-dark(#a87a10, #e6c06a);
}

@media print {
  ::highlight(thread),
  ::highlight(draft),
  ::highlight(thread-active) {
    background-color: transparent;
    text-decoration: none;
  }
}
</style>
