<script setup lang="ts">
/** What the hub has not yet taken, from every document, so that it can be read and copied meanwhile. */
import { computed, ref, watch } from 'vue';
import { copyText } from '../session/clipboard';
import { discard, outbox } from '../session/outbox';
import { connection } from '../session/state';
import { reportFailure, toast } from '../session/toasts';
import { fileName } from '../shell/paths';
import ModalDialog from '../shell/ui/ModalDialog.vue';
import type { Action, Suggestion, Target } from '../wire';
import { isBlank } from './drafts/drafts';
import { count, OUTCOME_NAMES } from './wording';

const open = ref(false);

/** With the hub there, an entry waits only for a moment, and is not worth showing unless it was refused. */
const items = computed(() => {
  const entries = outbox.value.flatMap(({ id, command, fault }) =>
    command.type === 'document' && (fault || connection.value !== 'online') ? [{ id, fault, ...command }] : [],
  );
  const sentDrafts = new Set(entries.map(({ action }) => 'draft' in action && action.draft));
  return entries.flatMap(({ id, fault, path, action }) => {
    const saysNothingNew = action.type === 'saveDraft' && (sentDrafts.has(action.draft.id) || isBlank(action.draft));
    if (saysNothingNew || action.type === 'markRead' || action.type === 'discardDraft') return [];
    const [title, ...lines] = describe(action);
    return [{ id, fault, path, title, text: lines.filter(Boolean).join('\n') }];
  });
});
const refused = computed(() => items.value.filter(({ fault }) => fault).length);

watch(items, ({ length }) => (open.value &&= length > 0));

/** A title, then the person's own words. */
function describe(action: Action): (string | null)[] {
  switch (action.type) {
    case 'comment':
      return [`Comment (${action.tag})`, quoteOf(action.target), action.comment, editOf(action.suggestion)];
    case 'saveDraft': {
      const { purpose, text, suggestion } = action.draft;
      return ['Draft', purpose.type === 'thread' ? quoteOf(purpose.target) : null, text, editOf(suggestion)];
    }
    case 'reply':
      return [`Reply to comment ${action.thread}`, action.comment];
    case 'edit':
      return [`Edit of comment ${action.thread}`, action.comment];
    case 'verdict':
      return [OUTCOME_NAMES[action.outcome], action.note];
    case 'setStatus':
      return [`Comment ${action.thread}: ${action.status}`];
    case 'setSection':
      return [`${action.slug ? `Section ${action.slug}` : 'Every section'}: ${action.status}`];
    case 'decide':
      return [`${action.accept ? 'Accept' : 'Reject'} ${count(action.changes.length, 'tracked change')}`];
    default:
      return [
        action.type
          .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
          .replace(/^./, (letter) => letter.toUpperCase()),
      ];
  }
}

function quoteOf(target: Target): string | null {
  return target.type === 'selection' ? target.selection.quote.replace(/^/gm, '> ') : null;
}

function editOf(suggestion: Suggestion | null): string | null {
  return (
    suggestion &&
    (suggestion.type === 'delete' ? 'Suggestion: delete' : `Suggestion: ${suggestion.type} “${suggestion.text}”`)
  );
}

function copyAll(): void {
  const text = items.value.map(({ path, title, text }) => `${path}: ${title}\n${text}`.trim()).join('\n\n');
  copyText(text).then(() => toast('Copied'), reportFailure);
}
</script>

<template>
  <div v-if="items.length" class="dock-bar card floating" role="group" aria-label="Unsent">
    <strong>{{ refused ? `${refused} could not be sent` : `${items.length} waiting to be sent` }}</strong>
    <button type="button" class="button quiet small" @click="open = true">Show</button>
    <button type="button" class="button small" @click="copyAll">Copy</button>
  </div>
  <Teleport to="#app">
    <ModalDialog v-if="open" title="Not sent yet" @close="open = false">
      <p class="muted">This browser keeps these, and sends each once when the hub is back.</p>
      <div v-for="item in items" :key="item.id" class="unsent-item">
        <div class="review-row">
          <b>{{ item.title }}</b><span class="review-aside truncated" :title="item.path">{{
            fileName(item.path)
          }}</span>
          <button v-if="item.fault" type="button" class="button quiet small danger pushed" @click="discard(item.id)">
            Discard
          </button>
        </div>
        <p class="review-text" dir="auto">{{ item.text }}</p>
        <p v-if="item.fault" class="review-warning">The hub refused it: {{ item.fault.message }}</p>
      </div>
      <template #actions><button type="button" class="button primary" @click="copyAll">Copy all</button></template>
    </ModalDialog>
  </Teleport>
</template>

<style>
.unsent-item {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.25rem;
  padding-block: 0.625rem;
  border-top: 1px solid var(--line);
}
</style>
