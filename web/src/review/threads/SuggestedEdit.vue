<script setup lang="ts">
import type { Suggestion } from '../../wire';

defineProps<{ suggestion: Suggestion; quote: string }>();
</script>

<template>
  <p class="suggested-edit review-text" dir="auto">
    <span v-if="suggestion.type === 'insert'" class="muted">{{
      quote.length > 40 ? `…${[...quote].slice(-40).join('')}` : quote
    }}</span>
    <del v-else class="review-removed">{{ quote }}</del>
    <ins v-if="suggestion.type !== 'delete'" class="review-added">{{ suggestion.text }}</ins>
  </p>
</template>

<style>
.suggested-edit {
  padding: 0.375rem 0.5rem;
  border-radius: var(--radius);
  background: var(--sunken);
  font: var(--size-small) / 1.6 var(--font-code);
}
</style>
