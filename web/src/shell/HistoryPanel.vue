<script setup lang="ts">
import { computed } from 'vue';
import { revision, view } from '../session/state';
import { marksAreUnread } from './changes';
import { leaveDrawer } from './panels';
import TreeList from './ui/TreeList.vue';
import { useVersions, versionName, versions, viewVersion } from './versions';

useVersions();

const rows = computed(() =>
  versions.value.map((entry, index) => {
    const previous = versions.value[index + 1];
    const detail = index === 0 ? 'latest' : previous ? growth(entry.bytes - previous.bytes) : size(entry.bytes);
    return { id: `${entry.at} ${entry.revision}`, label: versionName(entry), level: 1, index, detail };
  }),
);
const current = computed(() => {
  if (marksAreUnread.value) return -1;
  const shown = view.value?.revision;
  return shown ? versions.value.findIndex((entry, index) => index > 0 && entry.revision === shown) : 0;
});

function size(bytes: number): string {
  return bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(bytes < 10_000 ? 1 : 0)} KB`;
}

function growth(bytes: number): string {
  return (bytes < 0 ? '−' : '+') + size(Math.abs(bytes));
}

function choose({ index }: { index: number }): void {
  viewVersion(index);
  leaveDrawer();
}
</script>

<template>
  <TreeList
    v-if="rows.length > 0"
    v-slot="{ row }"
    class="versions"
    label="History"
    :rows="rows"
    :current="current"
    @choose="choose"
  >
    <span class="muted">{{ row.detail }}</span>
  </TreeList>
  <p v-else-if="!revision" class="panel-note">No versions yet</p>
</template>

<style>
.versions {
  font-variant-numeric: tabular-nums;
}
</style>
