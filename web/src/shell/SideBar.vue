<script setup lang="ts">
import { computed, useTemplateRef, watch, watchPostEffect } from 'vue';
import { sidebarIsDrawer, sidebarOpen } from '../session/layout';
import { lazyComponent } from '../session/lazy';
import { environment, view } from '../session/state';
import OutlinePanel from './OutlinePanel.vue';
import { panel, panelWantsFocus, type PanelName } from './panels';

const PANELS = {
  files: { label: 'Files', component: lazyComponent(() => import('./FilesPanel.vue')) },
  outline: { label: 'Outline', component: OutlinePanel },
  history: { label: 'History', component: lazyComponent(() => import('./HistoryPanel.vue')) },
};

const folderCount = computed(() => environment.value?.folders.length ?? 0);
const offered = computed((): PanelName[] => [
  ...(folderCount.value > 0 ? (['files'] as const) : []),
  ...(view.value ? (['outline', 'history'] as const) : []),
]);
const shown = computed(() => (offered.value.includes(panel.value) ? panel.value : offered.value[0]));

watch(folderCount, (now, before) => now > before && (panel.value = 'files'));
watch(
  () => shown.value === 'files' && !view.value,
  (onlyFiles) => onlyFiles && (sidebarOpen.value = sidebarIsDrawer.value),
  { immediate: true },
);

const bar = useTemplateRef('bar');
watchPostEffect((onCleanup) => {
  if (!panelWantsFocus.value || !bar.value) return;
  const focusList = (): void => {
    const list = bar.value?.querySelector<HTMLElement>('[role=tree]');
    list?.focus();
    // An empty panel gives up, or it would take the focus whenever it filled.
    if (list ?? bar.value?.querySelector('.panel-note')) panelWantsFocus.value = false;
  };
  const arrivals = new MutationObserver(focusList);
  arrivals.observe(bar.value, { childList: true });
  onCleanup(() => arrivals.disconnect());
  focusList();
});
</script>

<template>
  <nav v-if="shown && (sidebarOpen || !sidebarIsDrawer)" ref="bar" class="side-bar" aria-label="Contents">
    <div class="panel-names">
      <button v-for="name in offered" :key="name" type="button" :aria-current="name === shown" @click="panel = name">
        {{ PANELS[name].label }}
      </button>
    </div>
    <component :is="PANELS[shown].component" />
  </nav>
</template>

<style>
.side-bar {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}

.panel-names {
  display: flex;
  margin-bottom: 0.5rem;
  padding-left: 0.375rem;

  button {
    padding: 0.3125rem 0.4375rem;
    border: 0;
    border-radius: var(--radius);
    background: none;
    color: var(--text-muted);
    font: 500 var(--size-small) / 1.3 var(--font-interface);
    cursor: pointer;

    &:hover {
      background: var(--hover);
    }

    &[aria-current='true'] {
      color: var(--text);
      text-decoration: underline 1.5px;
      text-underline-offset: 0.5em;
    }
  }
}

.panel-note {
  flex: 1;
  margin: 0.25rem 0.8125rem;
  color: var(--text-muted);
  font-size: 0.8125rem;
}
</style>
