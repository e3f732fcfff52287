<script setup lang="ts">
/** The card of a comment that is still being written. */
import { computed } from 'vue';
import type { AnchorState } from '../../wire';
import DraftComposer from './DraftComposer.vue';
import type { OpenDraft } from './drafts';

const { draft, state, apart } = defineProps<{
  draft: OpenDraft;
  state: AnchorState;
  active: boolean;
  apart: boolean;
}>();

const target = computed(() => (draft.purpose.type === 'thread' ? draft.purpose.target : null));
const note = computed(() => {
  if (!target.value) return 'The comment that this was for has been deleted';
  if (target.value.type === 'document') return 'Whole document';
  return { intact: null, changed: 'This text has changed', outdated: 'This text is gone' }[state];
});
</script>

<template>
  <article class="review-card draft-card card" :class="{ active }" aria-label="New comment">
    <p v-if="note" class="review-aside">{{ note }}</p>
    <blockquote
      v-if="target?.type === 'selection' && (apart || note)"
      class="review-quote review-text clamped"
      dir="auto"
    >
      {{ target.selection.quote }}
    </blockquote>
    <DraftComposer :draft />
  </article>
</template>

<style>
.review-card.draft-card {
  gap: 0.5rem;
  padding-block: 0.75rem 0.625rem;
}
</style>
