<script setup lang="ts">
import { marks } from '../session/state';
import { markAsRead, marksAreUnread, showDeleted, showMarks, stepChange } from './changes';
import StepButtons from './ui/StepButtons.vue';
</script>

<template>
  <div class="dock-bar change-bar card floating" role="group" aria-label="Changes">
    <strong>{{ marks.length.toLocaleString() }} {{ marks.length === 1 ? 'change' : 'changes' }}</strong>
    <StepButtons noun="change" previous-key="Shift+N" next-key="n" @step="stepChange" />
    <button
      type="button"
      class="button quiet small"
      title="Show marks (m)"
      :aria-pressed="showMarks"
      @click="showMarks = !showMarks"
    >
      Marks
    </button>
    <button
      type="button"
      class="button quiet small"
      title="Show deleted text (d)"
      :aria-pressed="showDeleted"
      :disabled="!showMarks"
      @click="showDeleted = !showDeleted"
    >
      Deleted
    </button>
    <button v-if="marksAreUnread" type="button" class="button small" title="Mark as read (Shift+M)" @click="markAsRead">
      Mark as read
    </button>
  </div>
</template>

<style>
@media (width < 36rem) {
  .dock-bar.change-bar {
    gap: 0.0625rem;
    padding-left: 0.625rem;
  }
}
</style>
