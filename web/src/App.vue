<script setup lang="ts">
/** Everything round the document. The frame is in index.html; each part goes to its place in it. */
import { watchEffect } from 'vue';
import ReviewLayer from './review/ReviewLayer.vue';
import { useKeys } from './session/keys';
import { drawerIsOut, railOpen, sidebarOpen } from './session/layout';
import { lazyComponent } from './session/lazy';
import { environment, tabs, view } from './session/state';
import { allCommands } from './shell/commands';
import EmptySheet from './shell/EmptySheet.vue';
import HelpDialog from './shell/HelpDialog.vue';
import { dialog, leaveDrawer } from './shell/panels';
import { fileName } from './shell/paths';
import SearchPalette from './shell/SearchPalette.vue';
import SideBar from './shell/SideBar.vue';
import StatusDock from './shell/StatusDock.vue';
import TopBar from './shell/TopBar.vue';

const WelcomeCard = lazyComponent(() => import('./shell/WelcomeCard.vue'));
// People type ahead into the palette, and want help when the hub is away, so those two are loaded already.
const DIALOGS = {
  palette: SearchPalette,
  help: HelpDialog,
  settings: lazyComponent(() => import('./shell/SettingsDialog.vue')),
  source: lazyComponent(() => import('./shell/SourceDialog.vue')),
  export: lazyComponent(() => import('./shell/ExportDialog.vue')),
};

function closeDrawers(): void {
  railOpen.value = false;
  leaveDrawer();
}

useKeys([
  ...allCommands.flatMap(({ key, ...command }) => (key ? { key, ...command } : [])),
  {
    key: 'Escape',
    label: 'Close a dialog or drawer',
    group: 'General',
    when: () => drawerIsOut.value,
    run: closeDrawers,
  },
]);
document.getElementById('reading')?.addEventListener('pointerdown', () => {
  sidebarOpen.value = false;
  // Someone who is writing a comment may only want to copy from the text.
  if (!document.activeElement?.matches('textarea')) railOpen.value = false;
});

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
