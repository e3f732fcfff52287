<script setup lang="ts">
/** The form for a new comment, a reply or an edit. */
import { computed, useId, useTemplateRef } from 'vue';
import { isComposing } from '../../session/keys';
import { connection } from '../../session/state';
import type { Draft } from '../../wire';
import { TAG_NAMES } from '../wording';
import { leaveComposer, send } from './compose';
import { discardDraft, isBlank, saveDraft, saveFailures, type OpenDraft } from './drafts';
import SuggestionFields from './SuggestionFields.vue';

const { draft } = defineProps<{ draft: OpenDraft }>();

const WORDS = {
  thread: { field: 'Comment', button: 'Comment' },
  reply: { field: 'Reply', button: 'Reply' },
  edit: { field: 'Edit', button: 'Save' },
  verdictNote: { field: 'Note', button: 'Save' },
};

const form = useTemplateRef('form');
const tagGroup = useId();
const words = computed(() => WORDS[draft.purpose.type]);
const takesTag = computed(
  () => draft.purpose.type === 'thread' || (draft.purpose.type === 'edit' && !draft.purpose.reply),
);
const selection = computed(() =>
  draft.purpose.type === 'thread' && draft.purpose.target.type === 'selection' ? draft.purpose.target.selection : null,
);

function update(change: Partial<Draft>): void {
  saveDraft({ ...draft, ...change });
}

function finish(end: (draft: Draft) => void): void {
  if (form.value) leaveComposer(form.value);
  end(draft);
}

function submit(): void {
  if (!isBlank(draft)) finish(send);
}

function onKey(event: KeyboardEvent): void {
  if (isComposing(event)) return;
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) submit();
  else if (event.key === 'Escape') finish(() => isBlank(draft) && discardDraft(draft));
  else return;
  event.preventDefault();
}
</script>

<template>
  <div v-if="draft.sent" class="composer">
    <p class="review-text" dir="auto">{{ draft.text }}</p>
    <p class="review-aside">{{ connection === 'online' ? 'Saving…' : 'Kept in this browser until the hub is back' }}</p>
  </div>
  <form v-else ref="form" class="composer" :data-draft="draft.id" @submit.prevent="submit" @keydown="onKey">
    <SuggestionFields
      v-if="selection && draft.suggestion"
      :suggestion="draft.suggestion"
      :rendered="selection.quote"
      :source="draft.anchor?.quote"
      @change="update({ suggestion: $event })"
    />
    <textarea
      class="field"
      :class="{ brief: draft.suggestion }"
      dir="auto"
      :aria-label="words.field"
      :placeholder="draft.suggestion ? 'Why? (optional)' : `${words.field}…`"
      :value="draft.text"
      @input="update({ text: ($event.target as HTMLTextAreaElement).value })"
    />
    <div v-if="takesTag" class="choices" role="radiogroup" aria-label="Tag">
      <label v-for="(name, tag) in TAG_NAMES" :key="tag">
        <input type="radio" :name="tagGroup" :checked="draft.tag === tag" @change="update({ tag })" />{{ name }}
      </label>
    </div>
    <p v-if="saveFailures.has(draft.id)" class="review-aside failure" role="alert">
      Not saved: {{ saveFailures.get(draft.id) }}
    </p>
    <div class="review-row">
      <button
        v-if="selection"
        type="button"
        class="button quiet small"
        :aria-pressed="draft.suggestion !== null"
        @click="
          update({
            suggestion: draft.suggestion ? null : { type: 'replace', text: draft.anchor?.quote ?? selection.quote },
          })
        "
      >
        Suggest edit
      </button>
      <button type="button" class="button quiet small pushed" @click="finish(discardDraft)">Cancel</button>
      <button class="button primary small" title="Ctrl+Enter" :disabled="isBlank(draft)">
        {{ draft.suggestion && selection ? 'Suggest' : words.button }}
      </button>
    </div>
  </form>
</template>

<style>
.composer {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.5rem;
  scroll-margin: 3.5rem 0 1.5rem;

  textarea.field {
    min-height: 4.25rem;
    max-height: 50vh;
    field-sizing: content;

    &.brief {
      min-height: 2rem;
    }
  }

  .failure {
    color: var(--danger);
  }
}
</style>
