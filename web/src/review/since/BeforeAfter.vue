<script setup lang="ts">
/** A passage as it was and as it is, with the words that differ picked out. */
import { computed, ref } from 'vue';
import { wordDiff } from './wordDiff';

const { before, after } = defineProps<{ before: string; after: string }>();

const LONG = 600;
const expanded = ref(false);

const rows = computed(() => {
  const [was, is] = [before.trim(), after.trim()];
  if (was === is) return [{ label: 'Still', tag: 'span', pieces: [{ text: is, changed: false }] }];
  const pieces = wordDiff(was, is);
  return [
    ...(was ? [{ label: is ? 'Before' : 'Removed', tag: 'del', pieces: pieces.before }] : []),
    ...(is ? [{ label: was ? 'After' : 'Added', tag: 'ins', pieces: pieces.after }] : []),
  ];
});
const isLong = computed(() =>
  rows.value.some(({ pieces }) => {
    const text = pieces.map((piece) => piece.text).join('');
    return text.length > LONG || text.split('\n').length > 8;
  }),
);
</script>

<template>
  <dl class="before-after">
    <template v-for="{ label, tag, pieces } in rows" :key="label">
      <dt class="review-aside">{{ label }}</dt>
      <dd class="review-text" :class="{ clamped: isLong && !expanded }" dir="auto">
        <component :is="changed ? tag : 'span'" v-for="({ text, changed }, at) in pieces" :key="at" :class="changed && (tag === 'del' ? 'review-removed' : 'review-added')">{{ text }}</component>
      </dd>
    </template>
    <dd v-if="isLong" class="review-controls">
      <button type="button" class="button quiet small" :aria-expanded="expanded" @click="expanded = !expanded">{{ expanded ? 'Show less' : 'Show all' }}</button>
    </dd>
  </dl>
</template>

<style>
.before-after {
  display: grid;
  grid-template-columns: 3.75rem minmax(0, 1fr);
  align-items: baseline;
  gap: 0.25rem 0.5rem;
  margin: 0;
  padding: 0.5rem 0.75rem;
  border-radius: var(--radius);
  background: var(--sunken);

  dd {
    grid-column: 2;
    font-family: var(--font-document);
    font-size: 0.9375rem;
  }

  del,
  ins {
    text-decoration: none;
    font-weight: inherit;
  }

  del {
    text-decoration: line-through 1px;
  }
}
</style>
