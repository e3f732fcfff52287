<script setup lang="ts">
import { computed, ref } from 'vue';
import { isComposing } from '../../session/keys';
import { randomId } from '../../session/requests';
import { connection, revision } from '../../session/state';
import ModalDialog from '../../shell/ui/ModalDialog.vue';
import type { Draft, Outcome } from '../../wire';
import { send } from '../drafts/compose';
import { findDraft, isBlank, openDrafts, saveDraft, sendDraft } from '../drafts/drafts';
import { count } from '../wording';
import { agentIsWaiting, commentCount, rejectedSections } from './round';

const { proposed } = defineProps<{ proposed: Outcome }>();
const emit = defineEmits<{ close: [] }>();

const ACTIONS: Record<Outcome, string> = { approve: 'Approve', request_changes: 'Request changes' };

/** What the person had read. A save that arrives behind the dialog is not part of their verdict. */
const read = revision.value;
const outcome = ref(proposed);
const includeUnfinished = ref(true);

const blank: Draft = {
  id: randomId(),
  purpose: { type: 'verdictNote' },
  text: '',
  tag: 'suggestion',
  suggestion: null,
  anchor: null,
};
const note = computed(() => findDraft(({ type }) => type === 'verdictNote') ?? blank);
const unfinished = computed(() =>
  openDrafts.value.filter((draft) => !draft.sent && draft.purpose.type !== 'verdictNote' && !isBlank(draft)),
);

const cargo = computed(() =>
  [
    commentCount.value > 0 && count(commentCount.value, 'open comment'),
    rejectedSections.value.length > 0 && count(rejectedSections.value.length, 'rejected section'),
  ].filter(Boolean),
);

const delivery = computed(() => {
  if (connection.value !== 'online') return 'It is kept in this browser until the hub is back.';
  return agentIsWaiting.value
    ? 'The agent is waiting, and gets it at once.'
    : 'No agent is waiting. It is kept until one asks.';
});

function submit(): void {
  if (includeUnfinished.value) unfinished.value.forEach(send);
  const draft = note.value;
  sendDraft(draft, {
    type: 'verdict',
    outcome: outcome.value,
    note: draft.text.trim() || null,
    revision: read,
    draft: draft.id,
  });
  emit('close');
}

function submitOnKey(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || isComposing(event)) return;
  event.preventDefault();
  submit();
}
</script>

<template>
  <ModalDialog title="Your verdict" @close="emit('close')" @keydown="submitOnKey">
    <div class="verdict-form">
      <div class="choices" role="radiogroup" aria-label="Verdict">
        <label v-for="(name, value) in ACTIONS" :key="value"
          ><input v-model="outcome" type="radio" name="outcome" :value />{{ name }}</label
        >
      </div>
      <textarea
        class="field"
        rows="4"
        dir="auto"
        autofocus
        aria-label="Note"
        placeholder="A note for the agent (optional)"
        :value="note.text"
        @input="saveDraft({ ...note, text: ($event.target as HTMLTextAreaElement).value })"
      />
      <label v-if="unfinished.length" class="review-row">
        <input v-model="includeUnfinished" type="checkbox" />Also send
        {{ count(unfinished.length, 'unfinished comment') }}
      </label>
      <p v-if="revision !== read" class="review-warning" role="alert">
        The file has changed since you opened this. Your verdict is about the text that you read, not the new one.
      </p>
      <p class="review-aside">
        <template v-if="cargo.length">It goes with {{ cargo.join(' and ') }}. </template>
        {{ delivery }}
      </p>
    </div>
    <template #actions>
      <button type="button" class="button" @click="emit('close')">Cancel</button>
      <button type="button" class="button primary" title="Ctrl+Enter" @click="submit">{{ ACTIONS[outcome] }}</button>
    </template>
  </ModalDialog>
</template>

<style>
.verdict-form {
  display: grid;
  gap: 0.75rem;

  .choices label {
    flex: 1;
    padding-block: 0.3125rem;
    font-size: var(--size-interface);
  }
}
</style>
