<script setup lang="ts">
/** Chooses a suggested edit. Its text is Markdown source, so it starts from the source of the selection. */
import { useId, watch } from 'vue';
import type { Suggestion } from '../../wire';

const {
  suggestion,
  rendered,
  source = undefined,
} = defineProps<{ suggestion: Suggestion; rendered: string; source?: string }>();
const emit = defineEmits<{ change: [suggestion: Suggestion] }>();

const KINDS = { replace: 'Replace', insert: 'Insert after', delete: 'Delete' } as const;
const group = useId();

function choose(type: Suggestion['type']): void {
  emit('change', type === 'delete' ? { type } : { type, text: type === 'replace' ? (source ?? rendered) : '' });
}

// The page knows only the rendered text until the hub has placed the draft.
watch(
  () => source,
  () => {
    if (suggestion.type === 'replace' && suggestion.text === rendered && source !== rendered) choose('replace');
  },
);
</script>

<template>
  <div class="choices" role="radiogroup" aria-label="Kind of edit">
    <label v-for="(name, type) in KINDS" :key="type">
      <input type="radio" :name="group" :checked="suggestion.type === type" @change="choose(type)" />{{ name }}
    </label>
  </div>
  <textarea
    v-if="suggestion.type !== 'delete'"
    class="field brief suggested-text"
    dir="auto"
    aria-label="Suggested text"
    :placeholder="suggestion.type === 'insert' ? 'Text to insert' : 'New text'"
    :value="suggestion.text"
    @input="emit('change', { type: suggestion.type, text: ($event.target as HTMLTextAreaElement).value })"
  />
</template>

<style>
.field.suggested-text {
  font: var(--size-small) / 1.6 var(--font-code);
}
</style>
