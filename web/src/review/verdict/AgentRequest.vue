<script setup lang="ts">
/** What the agent asked the person to look at in this round. */
import { status } from '../../session/state';
import { awaitingVerdict } from './round';
</script>

<template>
  <p v-if="awaitingVerdict && status?.round?.request" class="agent-request review-text" dir="auto">
    <b>From the agent</b> {{ status.round.request }}
  </p>
</template>

<style>
.agent-request {
  padding: 0.625rem 0.875rem;
  border-radius: var(--radius);
  background: var(--accent-tint);

  b {
    margin-right: 0.25rem;
    color: var(--accent);
    font-weight: 600;
  }
}
</style>
