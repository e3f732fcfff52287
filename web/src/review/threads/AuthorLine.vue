<script setup lang="ts">
import { exactTime, timeAgo } from '../../shell/ui/time';
import type { Reply } from '../../wire';

defineProps<{ message: Pick<Reply, 'author' | 'byAgent' | 'createdAt'> }>();
</script>

<template>
  <div class="review-row author-line">
    <b class="truncated" :class="{ agent: message.byAgent }">{{ message.author }}</b>
    <time :datetime="message.createdAt" :title="exactTime(message.createdAt)">{{ timeAgo(message.createdAt) }}</time>
    <slot />
  </div>
</template>

<style>
.author-line {
  min-height: 1.625rem;
  font-size: var(--size-small);

  b {
    font-weight: 600;
  }

  .agent {
    color: var(--accent);
  }

  time {
    flex: none;
    margin-right: auto;
    color: var(--text-muted);
  }

  > .button.icon {
    margin-right: -0.375rem;
  }
}
</style>
