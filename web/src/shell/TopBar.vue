<script setup lang="ts">
import { computed } from 'vue';
import { railIsDrawer, railOpen, sidebarIsDrawer, sidebarOpen } from '../session/layout';
import { environment, overlayRevision, sections, threads, view } from '../session/state';
import { commands, isAvailable, type ShellCommand } from './commands';
import { fileName } from './paths';
import TabStrip from './TabStrip.vue';
import AppIcon from './ui/AppIcon.vue';
import { keyName } from './ui/key-names';
import type { MenuItem } from './ui/menu';
import PopupMenu from './ui/PopupMenu.vue';

const MENU: ShellCommand[][] = [
  [commands.palette, commands.history, commands.source, commands.reopenTab],
  [commands.copyPrompt, commands.export, commands.print],
  [commands.settings, commands.help],
];

const items = computed(() =>
  MENU.flatMap((group, groupIndex) =>
    group.filter(isAvailable).map(({ label, key, run }, index): MenuItem => ({
      label,
      run,
      key: key && keyName(key),
      startsGroup: groupIndex > 0 && index === 0,
    })),
  ),
);
const isUntitled = computed(() => overlayRevision.value !== null && !sections.value.some(({ level }) => level === 1));
const openThreads = computed(() => threads.value.filter(({ status }) => status === 'open').length);
</script>

<template>
  <button
    v-if="sidebarIsDrawer && (view || environment?.folders.length)"
    type="button"
    class="button quiet icon"
    aria-label="Outline"
    title="Outline"
    aria-controls="sidebar"
    :aria-expanded="sidebarOpen"
    @click="sidebarOpen = !sidebarOpen"
  >
    <AppIcon name="outline" />
  </button>
  <h1 v-if="view && isUntitled" class="visually-hidden">{{ fileName(view.path) }}</h1>
  <TabStrip />
  <template v-if="environment">
    <button
      type="button"
      class="button quiet icon search-button"
      aria-label="Search"
      :disabled="!isAvailable(commands.palette)"
      :title="`Search (${keyName(commands.palette.key)})`"
      @click="commands.palette.run"
    >
      <AppIcon name="search" />
    </button>
    <PopupMenu label="Menu" :items="items" />
  </template>
  <button
    v-if="railIsDrawer && view"
    type="button"
    class="button quiet rail-button"
    :aria-label="`Comments: ${openThreads}`"
    title="Comments"
    aria-controls="rail"
    :aria-expanded="railOpen"
    @click="railOpen = !railOpen"
  >
    <AppIcon name="comment" /><template v-if="openThreads > 0">{{ openThreads }}</template>
  </button>
</template>

<style>
.button.rail-button {
  gap: 0.25rem;
  padding: 0 0.4375rem;
}

@media (width < 36rem) {
  .button.search-button {
    display: none;
  }
}
</style>
