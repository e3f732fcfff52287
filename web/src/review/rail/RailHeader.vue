<script setup lang="ts">
/** The rail's filters, and the way to comment on the whole document. */
import { computed } from 'vue';
import { threads } from '../../session/state';
import AppIcon from '../../shell/ui/AppIcon.vue';
import { reviewable } from '../actions';
import { filter } from '../threads/threads';
import { TAG_NAMES } from '../wording';
import { startComment } from './cards';

const STATUS_NAMES = { open: 'Open', resolved: 'Resolved', archived: 'Archived', all: 'All' } as const;

const counts = computed(() => {
  const byStatus = { open: 0, resolved: 0, archived: 0, deleted: 0, all: threads.value.length };
  for (const { status } of threads.value) byStatus[status]++;
  return byStatus;
});
</script>

<template>
  <div class="rail-header review-row">
    <template v-if="counts.all">
      <select v-model="filter.status" class="button quiet small" aria-label="Show comments">
        <option v-for="(name, status) in STATUS_NAMES" :key="status" :value="status">
          {{ name }} ({{ counts[status] }})
        </option>
      </select>
      <select v-model="filter.tag" class="button quiet small" aria-label="Show tag">
        <option value="all">Any tag</option>
        <option v-for="(name, tag) in TAG_NAMES" :key="tag" :value="tag">{{ name }}</option>
      </select>
    </template>
    <button
      type="button"
      class="button quiet small"
      :class="{ 'icon pushed': counts.all }"
      aria-label="Comment on the whole document"
      title="Comment on the whole document (C)"
      :disabled="!reviewable"
      @click="startComment(null)"
    >
      <AppIcon name="addComment" /><template v-if="!counts.all">Comment on the whole document</template>
    </button>
  </div>
</template>

<style>
.rail-header {
  position: sticky;
  z-index: 2;
  top: var(--bar-height);
  height: 2.25rem;
  margin: 0 -0.25rem;
  padding: 0 0.25rem;
  background: var(--canvas);

  select {
    field-sizing: content;
  }

  option {
    background: var(--raised);
    color: var(--text);
  }

  @media (width < 65rem) {
    top: -0.75rem;
  }
}
</style>
