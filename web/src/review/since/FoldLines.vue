<script setup lang="ts">
/** The line under a heading that stands for its folded text. */
import { computed } from 'vue';
import { documentView } from '../../session/stage';
import AppIcon from '../../shell/ui/AppIcon.vue';
import { boxOfBlock, followLayout } from '../geometry';
import { count } from '../wording';
import type { Run } from './folds';

const { runs } = defineProps<{ runs: Run[] }>();
defineEmits<{ unfold: [run: Run] }>();

const lines = computed(() => {
  followLayout();
  const near = new Set(documentView.nearBlocks());
  return runs.flatMap((run) => {
    const box = near.has(run.after) ? boxOfBlock(run.after) : null;
    return box ? [{ run, top: box.bottom }] : [];
  });
});

function labelOf({ sections }: Run): string {
  const changed = sections.some((section) => section.changedSinceReview);
  const approved = sections.every((section) => section.status === 'approved');
  const why = approved ? 'Approved' : changed ? 'Approved or unchanged' : 'Unchanged';
  return sections.length === 1 ? why : `${why}, with ${count(sections.length - 1, 'more section')}`;
}
</script>

<template>
  <button
    v-for="{ run, top } in lines"
    :key="run.after"
    type="button"
    class="button quiet small fold-line"
    :style="{ top: `${top}px` }"
    :title="`Show ${run.sections
      .slice(0, 12)
      .map(({ heading }) => heading)
      .join(', ')}`"
    aria-expanded="false"
    @click="$emit('unfold', run)"
  >
    <AppIcon name="right" />{{ labelOf(run) }}
  </button>
</template>

<style>
.button.fold-line {
  position: absolute;
  inset-inline: calc(var(--sheet-padding) - 0.75rem) var(--sheet-padding);
  gap: 0.25rem;
  pointer-events: auto;

  &::after {
    content: '';
    flex: 1;
    margin: 0 -0.5rem 0 0.375rem;
    border-top: 1px dashed var(--line-strong);
    opacity: 0.6;
  }
}
</style>
