<script setup lang="ts">
/** The top right of the page: the verdict to give, or what became of the one that was given. */
import { computed, watch } from 'vue';
import { useKeys } from '../../session/keys';
import { lazyComponent } from '../../session/lazy';
import { connection, sections, status } from '../../session/state';
import AppIcon from '../../shell/ui/AppIcon.vue';
import ConfirmDialog from '../../shell/ui/ConfirmDialog.vue';
import type { MenuItem } from '../../shell/ui/menu';
import PopupMenu from '../../shell/ui/PopupMenu.vue';
import { path, perform, reviewable } from '../actions';
import { startComment } from '../rail/cards';
import { setSection } from '../sheet/sections';
import { reviewedBefore, toggleSince } from '../since/panel';
import { openThreads } from '../threads/threads';
import { OUTCOME_NAMES } from '../wording';
import {
  agentIsWaiting,
  awaitingVerdict,
  commentCount,
  likelyOutcome,
  reviewDialog,
  standingVerdict,
  unsentVerdict,
} from './round';
import VerdictDialog from './VerdictDialog.vue';

const LogDialog = lazyComponent(() => import('./LogDialog.vue'));

const given = computed(() => {
  if (unsentVerdict.value) return { outcome: unsentVerdict.value.outcome, progress: 'Not saved yet' };
  const verdict = standingVerdict.value;
  return verdict && { outcome: verdict.outcome, progress: verdict.delivered ? 'Delivered' : 'Saved, not delivered' };
});

const menu = computed(() => {
  const hasSections = reviewable.value && sections.value.length > 0;
  const items: (MenuItem | false)[] = [
    reviewable.value && { label: 'Approve…', run: () => (reviewDialog.value = 'approve') },
    reviewable.value && { label: 'Request changes…', run: () => (reviewDialog.value = 'request_changes') },
    reviewable.value && {
      label: 'Comment on the whole document',
      key: 'C',
      run: () => startComment(null),
      startsGroup: true,
    },
    hasSections && { label: 'Approve every section', run: () => setSection(null, 'approved') },
    hasSections && { label: 'Reset every section', run: () => setSection(null, 'pending') },
    connection.value === 'online' && {
      label: 'Review log',
      run: () => (reviewDialog.value = 'log'),
      startsGroup: reviewable.value,
    },
    reviewedBefore.value && { label: 'Since your review', key: 's', run: toggleSince },
    (awaitingVerdict.value || openThreads.value.length > 0) && {
      label: 'Dismiss the review…',
      run: () => (reviewDialog.value = 'dismiss'),
      startsGroup: true,
    },
  ];
  return items.filter((item) => item !== false);
});

function close(): void {
  reviewDialog.value = null;
}

function dismiss(): void {
  perform({ type: 'dismiss' });
  close();
}

watch(path, close);
useKeys([
  {
    key: 'v',
    label: 'Give a verdict',
    group: 'Review',
    when: () => reviewable.value,
    run: () => (reviewDialog.value = likelyOutcome.value),
  },
]);
</script>

<template>
  <span v-if="awaitingVerdict && !given" class="round-state review-aside" :class="{ waiting: agentIsWaiting }">
    Round {{ status?.round?.number }}<template v-if="agentIsWaiting"> · agent waiting</template>
  </span>
  <span v-if="given" class="verdict-given" :class="given.outcome" role="status">
    <AppIcon :name="given.outcome === 'approve' ? 'check' : 'comment'" />
    <b>{{ OUTCOME_NAMES[given.outcome] }}</b> <span>{{ given.progress }}</span>
  </span>
  <template v-else-if="likelyOutcome === 'request_changes'">
    <button type="button" class="button secondary-verdict" :disabled="!reviewable" @click="reviewDialog = 'approve'">
      Approve
    </button>
    <button type="button" class="button primary" :disabled="!reviewable" @click="reviewDialog = 'request_changes'">
      Request changes{{ commentCount ? ` (${commentCount})` : '' }}
    </button>
  </template>
  <button
    v-else
    type="button"
    class="button"
    :class="{ primary: awaitingVerdict }"
    :disabled="!reviewable"
    @click="reviewDialog = 'approve'"
  >
    Approve
  </button>
  <PopupMenu label="Review actions" icon="down" :items="menu" />

  <Teleport to="#app">
    <LogDialog v-if="reviewDialog === 'log'" @close="close" />
    <ConfirmDialog
      v-else-if="reviewDialog === 'dismiss'"
      title="Dismiss this review?"
      action="Dismiss"
      @confirm="dismiss"
      @close="close"
    >
      The round ends without a verdict, and its comments are archived. You can still read and reopen them.
    </ConfirmDialog>
    <VerdictDialog v-else-if="reviewDialog" :proposed="reviewDialog" @close="close" />
  </Teleport>
</template>

<style>
.review-aside.round-state {
  margin-right: 0.375rem;
  white-space: nowrap;

  &.waiting::before {
    content: '';
    display: inline-block;
    width: 0.4375rem;
    height: 0.4375rem;
    margin: 0 0.375rem 0.0625rem 0;
    border-radius: 50%;
    background: var(--accent);
  }
}

.verdict-given {
  display: flex;
  align-items: center;
  gap: 0.375rem;
  min-height: 2rem;
  padding: 0 0.75rem 0 0.625rem;
  border-radius: var(--radius);
  background: var(--warning-tint);
  color: var(--warning);
  font-size: var(--size-small);
  white-space: nowrap;

  &.approve {
    background: var(--success-tint);
    color: var(--success);
  }

  b {
    font-weight: 600;
  }
}

@media (width < 48rem) {
  .round-state {
    display: none;
  }
}

/* Below this range the main action has a bar of its own. */
@media (36rem <= width < 48rem) {
  .button.secondary-verdict,
  .verdict-given .app-icon {
    display: none;
  }

  .verdict-given {
    flex-direction: column;
    justify-content: center;
    gap: 0;
    font-size: 0.71875rem;
    line-height: 1.2;
  }
}
</style>
