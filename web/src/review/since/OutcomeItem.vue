<script setup lang="ts">
/** One comment: what the person asked, what happened to its text, and what the agent said. */
import { computed, useTemplateRef } from 'vue';
import { documentView } from '../../session/stage';
import AppIcon from '../../shell/ui/AppIcon.vue';
import { focusComposer, startReply } from '../drafts/compose';
import { goToCard } from '../rail/cards';
import { sectionOf } from '../sheet/sections';
import SuggestedEdit from '../threads/SuggestedEdit.vue';
import ThreadReplies from '../threads/ThreadReplies.vue';
import { placementById } from '../threads/threads';
import { TAG_NAMES } from '../wording';
import BeforeAfter from './BeforeAfter.vue';
import { FINDING_NAMES, type Outcome } from './outcomes';

const { outcome } = defineProps<{ outcome: Outcome }>();
defineEmits<{ toggle: [] }>();

const item = useTemplateRef('item');
const thread = computed(() => outcome.thread);
const isOpen = computed(() => thread.value.status === 'open');
const span = computed(() => placementById.value.get(thread.value.id)?.span);
const where = computed(() => (thread.value.anchor ? sectionOf(span.value?.start.block)?.heading : 'Whole document'));

function show(): void {
  if (isOpen.value) void goToCard(thread.value.id);
  else if (span.value) documentView.scrollToSpan(span.value);
}
</script>

<template>
  <li
    ref="item"
    class="since-item"
    :class="[outcome.finding, { settled: !isOpen }]"
    tabindex="-1"
    :data-thread="thread.id"
  >
    <div class="review-row">
      <template v-if="isOpen">
        <span class="badge finding" :class="outcome.finding">
          <AppIcon v-if="outcome.finding === 'unbacked'" name="alert" />{{ FINDING_NAMES[outcome.finding] }}
        </span>
        <span class="review-aside truncated">{{ [TAG_NAMES[thread.tag], where].filter(Boolean).join(' · ') }}</span>
      </template>
      <template v-else>
        <AppIcon name="check" class="settled-mark" /><span class="visually-hidden">Resolved:</span>
        <span class="muted truncated" dir="auto">{{ thread.comment || outcome.after || outcome.before }}</span>
      </template>
      <span class="review-row since-buttons pushed">
        <button v-if="span" type="button" class="button quiet small" @click="show">Show</button>
        <button v-if="isOpen" type="button" class="button quiet small" @click="focusComposer(startReply(thread), item)">
          Reply
        </button>
        <button
          type="button"
          class="button small"
          :class="{ quiet: !isOpen }"
          aria-keyshortcuts="r"
          @click="$emit('toggle')"
        >
          {{ isOpen ? 'Resolve' : 'Reopen' }}
        </button>
      </span>
    </div>
    <template v-if="isOpen">
      <p v-if="thread.comment" class="review-text since-comment" dir="auto">{{ thread.comment }}</p>
      <div v-if="thread.suggestion" class="review-row since-suggestion">
        <span class="since-comment">Suggested</span>
        <SuggestedEdit :suggestion="thread.suggestion" :quote="thread.anchor?.quote ?? ''" />
      </div>
      <p v-if="outcome.fate === 'untouched' && outcome.before !== outcome.after" class="review-aside">
        The words that you marked are as they were. Other text near them changed.
      </p>
      <BeforeAfter
        v-if="outcome.before || outcome.after"
        :before="outcome.before"
        :after="outcome.after"
        :about="thread.anchor?.quote"
      />
      <ThreadReplies :thread />
      <p
        v-if="outcome.fate === 'untouched' && ![thread, ...thread.replies].some(({ byAgent }) => byAgent)"
        class="review-aside"
      >
        The agent did not reply.
      </p>
    </template>
  </li>
</template>

<style>
.since-comment {
  font-weight: 500;
}

.review-row.since-suggestion {
  align-items: baseline;

  .suggested-edit {
    padding: 0;
    background: none;
  }
}

.since-item.settled {
  padding-block: 0.375rem;
}

.settled-mark {
  color: var(--success);
}

.since-item.unbacked:not(.settled, :focus) {
  box-shadow: inset 3px 0 var(--danger);
}
</style>
