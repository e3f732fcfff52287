<script setup lang="ts">
/** A thread's replies, with the drafts of new ones. */
import { computed, useTemplateRef } from 'vue';
import type { MenuItem } from '../../shell/ui/menu';
import PopupMenu from '../../shell/ui/PopupMenu.vue';
import type { Reply, Thread } from '../../wire';
import { focusComposer, startEdit } from '../drafts/compose';
import DraftComposer from '../drafts/DraftComposer.vue';
import { openDrafts, type OpenDraft } from '../drafts/drafts';
import AuthorLine from './AuthorLine.vue';
import { deleteReply, isOwn } from './threads';

/** `brief` shows the last reply alone. */
const { thread, brief } = defineProps<{ thread: Thread; brief?: boolean }>();

const list = useTemplateRef('list');
const ownDrafts = computed(() =>
  openDrafts.value.filter(({ purpose }) => 'thread' in purpose && purpose.thread === thread.id),
);
const newReplies = computed(() => ownDrafts.value.filter(({ purpose }) => purpose.type === 'reply'));
const shown = computed(() => (brief && ownDrafts.value.length === 0 ? thread.replies.slice(-1) : thread.replies));

function editOf(reply: Reply): OpenDraft | undefined {
  return ownDrafts.value.find(({ purpose }) => purpose.type === 'edit' && purpose.reply === reply.id);
}

function menuOf(reply: Reply): MenuItem[] {
  return [
    { label: 'Edit', run: () => void focusComposer(startEdit(thread, reply), list.value) },
    { label: 'Delete', run: () => deleteReply(thread, reply.id) },
  ];
}
</script>

<template>
  <div v-if="shown.length || newReplies.length" ref="list" class="replies">
    <p v-if="shown.length < thread.replies.length" class="review-aside">
      {{ thread.replies.length - shown.length }} earlier…
    </p>
    <div v-for="reply in shown" :key="reply.id">
      <AuthorLine :message="reply">
        <PopupMenu v-if="isOwn(thread, reply) && !editOf(reply)" label="Reply actions" small :items="menuOf(reply)" />
      </AuthorLine>
      <DraftComposer v-if="editOf(reply)" :draft="editOf(reply)!" />
      <p v-else class="review-text" :class="{ clamped: brief }" dir="auto">{{ reply.comment }}</p>
    </div>
    <DraftComposer v-for="draft in newReplies" :key="draft.id" :draft />
  </div>
</template>

<style>
.replies {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.375rem;
  padding-left: 0.625rem;
  border-left: 2px solid var(--line);
}
</style>
