<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import { copyText } from '../../session/clipboard';
import { reportFailure } from '../../session/toasts';
import AppIcon from '../../shell/ui/AppIcon.vue';
import type { MenuItem } from '../../shell/ui/menu';
import PopupMenu from '../../shell/ui/PopupMenu.vue';
import type { AnchorState, Thread } from '../../wire';
import { focusComposer, startEdit, startReply } from '../drafts/compose';
import DraftComposer from '../drafts/DraftComposer.vue';
import { findDraft, openDrafts } from '../drafts/drafts';
import { TAG_NAMES } from '../wording';
import AuthorLine from './AuthorLine.vue';
import SuggestedEdit from './SuggestedEdit.vue';
import ThreadReplies from './ThreadReplies.vue';
import { applySuggestion, deleteThread, hasPersonsWord, isDelivered, isOwn, toggleResolved } from './threads';

/** `apart`: the card does not stand beside its text, so it quotes it. */
const { thread, state, active, apart } = defineProps<{
  thread: Thread;
  state: AnchorState;
  active: boolean;
  apart: boolean;
}>();

const card = useTemplateRef('card');
const edit = computed(() =>
  openDrafts.value.find(({ purpose }) => purpose.type === 'edit' && purpose.thread === thread.id && !purpose.reply),
);
const replying = computed(() => findDraft((purpose) => purpose.type === 'reply' && purpose.thread === thread.id));

const notes = computed(() =>
  [
    !thread.anchor && 'Whole document',
    thread.status === 'resolved' && 'Resolved',
    thread.status === 'archived' && 'Archived',
    thread.applied && 'Applied',
    !thread.applied && state === 'changed' && 'Text changed',
    !thread.applied && state === 'outdated' && 'Outdated',
    thread.status === 'open' && thread.addressed && 'Claimed addressed',
    thread.home === 'file' && 'In the file',
    thread.home === 'sidecar' && 'In the sidecar',
  ].filter(Boolean),
);

const menu = computed<MenuItem[]>(() => [
  ...(!isOwn(thread, thread) || edit.value
    ? []
    : [{ label: 'Edit', run: () => void focusComposer(startEdit(thread, null), card.value) }]),
  { label: 'Copy', run: () => void copyText(thread.comment).catch(reportFailure) },
  { label: 'Delete', run: () => deleteThread(thread), startsGroup: true },
]);
</script>

<template>
  <article
    ref="card"
    class="review-card card"
    :class="{ active }"
    tabindex="-1"
    :data-thread="thread.id"
    :aria-label="`${TAG_NAMES[thread.tag]} by ${thread.author}`"
  >
    <AuthorLine :message="thread">
      <span class="badge review-tag" :class="thread.tag">{{ TAG_NAMES[thread.tag] }}</span>
      <PopupMenu label="Comment actions" small :items="menu" />
    </AuthorLine>
    <p v-if="notes.length" class="review-aside">{{ notes.join(' · ') }}</p>
    <SuggestedEdit
      v-if="thread.suggestion"
      :class="{ clamped: !active }"
      :suggestion="thread.suggestion"
      :quote="thread.anchor?.quote ?? ''"
    />
    <blockquote
      v-else-if="thread.anchor && (apart || state !== 'intact')"
      class="review-quote review-text"
      :class="{ clamped: !active || state === 'intact' }"
      dir="auto"
    >
      {{ thread.anchor.quote }}
    </blockquote>
    <DraftComposer v-if="edit" :draft="edit" />
    <p v-else-if="thread.comment" class="review-text" :class="{ clamped: !active }" dir="auto">{{ thread.comment }}</p>
    <ThreadReplies :thread :brief="!active" />
    <div v-if="!replying && !edit" class="review-row review-controls">
      <button
        v-if="thread.suggestion && !thread.applied && thread.status === 'open'"
        type="button"
        class="button quiet small accented"
        :disabled="state !== 'intact'"
        :title="state === 'intact' ? 'Make this edit in the file' : 'The text has changed since this was suggested'"
        @click="applySuggestion(thread)"
      >
        Apply
      </button>
      <button type="button" class="button quiet small" @click="focusComposer(startReply(thread), card)">Reply</button>
      <button type="button" class="button quiet small" @click="toggleResolved(thread)">
        {{ thread.status === 'open' ? 'Resolve' : 'Reopen' }}
      </button>
      <template v-if="hasPersonsWord(thread) && thread.status !== 'archived'">
        <span v-if="isDelivered(thread)" class="review-row review-aside pushed" title="An agent has received this">
          <AppIcon name="check" />Delivered
        </span>
        <span v-else class="review-aside pushed" title="Stored safely. No agent has received it yet.">Saved</span>
      </template>
    </div>
  </article>
</template>
