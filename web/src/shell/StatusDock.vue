<script setup lang="ts">
/** Everything that comes and goes floats here, at the foot of the window, so that it never moves the text. */
import { computed } from 'vue';
import { drawerIsOut } from '../session/layout';
import { lazyComponent } from '../session/lazy';
import { request } from '../session/requests';
import { activeTab, connection, environment, marks, revision, view, viewFault } from '../session/state';
import { dismissToast, reportFailure, toasts, type Toast } from '../session/toasts';
import ChangeBar from './ChangeBar.vue';
import { marksAreUnread } from './changes';
import AppIcon from './ui/AppIcon.vue';

const HistoryBar = lazyComponent(() => import('./HistoryBar.vue'));

/** With no text on screen, the sheet itself says what is wrong. */
const trouble = computed(() => {
  if (!revision.value) return undefined;
  if (connection.value === 'offline') return 'Not connected. The page catches up when the hub is back.';
  if (connection.value === 'noAccess')
    return 'This page has lost its access. Run “markdown-mcp status” for a fresh link.';
  const state = activeTab.value?.state;
  if (state?.type === 'deleted') return 'This file was deleted. You are reading its last text.';
  if (state?.type === 'unreadable') return `Showing the last readable text. ${state.reason}`;
  return viewFault.value?.message;
});

function act({ id, action }: Toast): void {
  dismissToast(id);
  action?.run();
}
</script>

<template>
  <section class="dock" aria-label="Status">
    <div class="dock-messages" aria-live="polite">
      <div
        v-for="shown in toasts"
        :key="shown.id"
        class="dock-bar dock-message card floating toast"
        :class="{ failure: shown.isFailure }"
        :role="shown.isFailure ? 'alert' : 'status'"
      >
        <span>{{ shown.text }}</span>
        <button v-if="shown.action" type="button" class="button small" @click="act(shown)">
          {{ shown.action.label }}
        </button>
        <button
          v-if="shown.action || shown.isFailure"
          type="button"
          class="button quiet small icon"
          aria-label="Dismiss"
          @click="dismissToast(shown.id)"
        >
          <AppIcon name="close" />
        </button>
      </div>
      <div
        v-for="notice in environment?.notices"
        :key="notice"
        class="dock-bar dock-message card floating warning"
        role="status"
      >
        <AppIcon name="alert" /><span>{{ notice }}</span>
        <button
          type="button"
          class="button quiet small icon"
          aria-label="Dismiss"
          @click="request({ type: 'dismissNotice', notice }).catch(reportFailure)"
        >
          <AppIcon name="close" />
        </button>
      </div>
      <div v-if="trouble" class="dock-bar dock-message card floating warning" role="status">
        <AppIcon name="alert" /><span>{{ trouble }}</span>
      </div>
    </div>
    <HistoryBar v-if="view && !marksAreUnread" />
    <ChangeBar v-if="marks.length > 0 && !drawerIsOut" />
  </section>
</template>

<style>
.dock,
.dock-messages {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 0.5rem;
}

.dock {
  position: fixed;
  z-index: var(--layer-toast);
  inset: auto 0.375rem calc(var(--foot-height) + 0.875rem);
  font-size: 0.8125rem;
  pointer-events: none;
}

/* Where the rail pushes the sheet off centre, the dock follows the sheet. */
@media (width >= 65rem) {
  .dock {
    margin-right: max(0px, var(--sheet-width) + 2 * var(--rail-width) - 100%);
  }
}

.dock-bar {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: center;
  gap: 0.25rem;
  max-width: 42rem;
  min-height: 2.375rem;
  padding: 0.3125rem 0.3125rem 0.3125rem 0.875rem;
  pointer-events: auto;

  > strong {
    margin-right: 0.25rem;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }
}

.dock-message {
  flex-wrap: nowrap;

  > span {
    padding: 0.125rem 0.5625rem 0.125rem 0;
    overflow-wrap: anywhere;
  }

  > .app-icon {
    margin-right: 0.25rem;
    color: var(--warning);
  }

  &.warning {
    background: var(--warning-tint);
  }

  &.failure {
    background: var(--danger-tint);
  }
}
</style>
