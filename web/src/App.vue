<script setup lang="ts">
/** Everything round the document. The frame is in index.html; each part goes to its place in it. */
import { defineAsyncComponent, watchEffect } from 'vue';
import { useKeys } from './session/keys';
import { drawerIsOut, railOpen, sidebarOpen } from './session/layout';
import { environment, tabs, view } from './session/state';
import { allCommands } from './shell/commands';
import EmptySheet from './shell/EmptySheet.vue';
import { dialog, leaveDrawer } from './shell/panels';
import { fileName } from './shell/paths';
import SideBar from './shell/SideBar.vue';
import StatusDock from './shell/StatusDock.vue';
import TopBar from './shell/TopBar.vue';

const ReviewLayer = defineAsyncComponent(() => import('./review/ReviewLayer.vue'));
const WelcomeCard = defineAsyncComponent(() => import('./shell/WelcomeCard.vue'));
const DIALOGS = {
  palette: defineAsyncComponent(() => import('./shell/SearchPalette.vue')),
  help: defineAsyncComponent(() => import('./shell/HelpDialog.vue')),
  settings: defineAsyncComponent(() => import('./shell/SettingsDialog.vue')),
  source: defineAsyncComponent(() => import('./shell/SourceDialog.vue')),
  export: defineAsyncComponent(() => import('./shell/ExportDialog.vue')),
};

function closeDrawers(): void {
  railOpen.value = false;
  leaveDrawer();
}

useKeys([
  ...allCommands.flatMap(({ key, ...command }) => (key ? { key, ...command } : [])),
  { key: 'Escape', label: 'Close a dialog or drawer', group: 'General', when: () => drawerIsOut.value, run: closeDrawers },
]);
document.getElementById('reading')?.addEventListener('pointerdown', () => (sidebarOpen.value = false));

watchEffect(() => {
  const wanting = tabs.value.filter(({ unread, awaitingReview }) => unread || awaitingReview).length;
  const name = view.value ? `${fileName(view.value.path)} – ` : '';
  document.title = `${wanting > 0 ? `(${wanting}) ` : ''}${name}MarkdownMCP`;
});
</script>

<template>
  <Teleport to="#bar-content"><TopBar /></Teleport>
  <Teleport to="#sidebar"><SideBar /></Teleport>
  <Teleport to="#instead-of-document"><EmptySheet /></Teleport>
  <ReviewLayer />
  <StatusDock />
  <WelcomeCard v-if="environment && !environment.settings.firstRunCompleted" :environment="environment" />
  <component :is="DIALOGS[dialog]" v-if="dialog" @close="dialog = null" />
</template>
