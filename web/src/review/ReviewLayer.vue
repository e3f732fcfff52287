<script setup lang="ts">
/** The review's root. Each part goes to its place in the page's frame; what a plain preview never needs loads late. */
import { computed } from 'vue';
import { useKeys } from '../session/keys';
import { lazyComponent } from '../session/lazy';
import { documentView } from '../session/stage';
import { revision, status, tracked, view } from '../session/state';
import { lastUndoable, reviewable } from './actions';
import OutboxBar from './OutboxBar.vue';
import { activeCard, stepCard, threadCards } from './rail/cards';
import CommentRail from './rail/CommentRail.vue';
import './review.css';
import BlockControls from './sheet/BlockControls.vue';
import SelectionBubble from './sheet/SelectionBubble.vue';
import { reviewedBefore, roundKey, sinceIsOpen, toggleSince } from './since/panel';
import { toggleResolved } from './threads/threads';
import AgentRequest from './verdict/AgentRequest.vue';
import MainAction from './verdict/MainAction.vue';

const SinceReview = lazyComponent(() => import('./since/SinceReview.vue'));
const TrackedChanges = lazyComponent(() => import('./tracked/TrackedChanges.vue'));

const activeThread = computed(() => threadCards.value.find(({ id }) => id === activeCard.value)?.thread);

function toggleActive(): void {
  const thread = activeThread.value;
  if (!thread) return;
  toggleResolved(thread);
  if (threadCards.value.length > 1) stepCard(1);
  else documentView.element.focus({ preventScroll: true });
}

useKeys([
  { key: ']', label: 'Next comment', group: 'Comments', run: () => stepCard(1) },
  { key: '[', label: 'Previous comment', group: 'Comments', run: () => stepCard(-1) },
  {
    key: 'r',
    label: 'Resolve or reopen the comment',
    group: 'Comments',
    when: () => activeThread.value !== undefined,
    run: toggleActive,
  },
  { key: 'Ctrl+Enter', label: 'Send what you are writing', group: 'Comments' },
  { key: 's', label: 'Since your review', group: 'Review', when: () => reviewedBefore.value, run: toggleSince },
  { key: 'z', label: 'Undo', group: 'Review', run: () => lastUndoable.value?.run() },
]);
</script>

<template>
  <template v-if="revision">
    <Teleport to="#main-action"><MainAction /></Teleport>
    <Teleport to="#above-sheet">
      <p v-for="warning in status?.warnings" :key="warning" class="review-warning" role="status">{{ warning }}</p>
      <SinceReview v-if="sinceIsOpen && reviewedBefore" :key="roundKey" />
      <AgentRequest v-else />
    </Teleport>
    <Teleport v-if="reviewable" to="#over-sheet"><BlockControls /><SelectionBubble /></Teleport>
    <Teleport to="#rail"><CommentRail /></Teleport>
  </template>
  <Teleport defer to=".dock">
    <OutboxBar />
    <TrackedChanges v-if="tracked.length || (view && view.tracked !== 'marked')" />
  </Teleport>
</template>
