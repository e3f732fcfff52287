<script setup lang="ts">
import { computed } from 'vue';
import { request } from '../session/requests';
import { environment, view } from '../session/state';
import { reportFailure } from '../session/toasts';
import { folderRows, toggleFolder, type FolderRow } from './folder-tree';
import { openFile } from './navigation';
import { leaveDrawer } from './panels';
import { fileName } from './paths';
import TreeList from './ui/TreeList.vue';

const current = computed(() => folderRows.value.findIndex(({ path }) => path === view.value?.path));

function choose({ path, expanded }: FolderRow): void {
  if (expanded !== undefined) return toggleFolder(path);
  openFile(path).then(leaveDrawer, reportFailure);
}
</script>

<template>
  <TreeList class="files" label="Files" :rows="folderRows" :current="current" @choose="choose" />
  <button
    v-for="path in environment?.folders"
    :key="path"
    type="button"
    class="button quiet small close-folder"
    :title="path"
    @click="request({ type: 'closeFolder', path }).catch(reportFailure)"
  >
    <span class="truncated">Close folder “{{ fileName(path) }}”</span>
  </button>
</template>

<style>
/* A file's name lines up with its sibling folders' names. */
.files .tree-row:not([aria-expanded]) .tree-label {
  margin-left: 1.125rem;
}

.button.close-folder {
  align-self: start;
  max-width: 100%;
}
</style>
