<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import { ask, onDocument, request } from '../session/requests';
import { view } from '../session/state';
import { reportFailure, toast } from '../session/toasts';
import type { RevisionId } from '../wire';
import { copyAnswer } from './commands';
import { fileName } from './paths';
import ConfirmDialog from './ui/ConfirmDialog.vue';
import { compare, leaveHistory, useVersions, versionName, versions } from './versions';

useVersions();

const shown = computed(() => versions.value.find(({ revision }) => revision === view.value?.revision));
const against = computed({
  get: () => (view.value?.against.type === 'revision' ? view.value.against.revision : ''),
  set: (revision) => compare(view.value?.revision ?? null, revision),
});

/** Fixed when the question is asked, so that a save which comes meanwhile is not overwritten unseen. */
const restoring = shallowRef<{ path: string; revision: RevisionId; over: RevisionId; name: string }>();

function askToRestore(): void {
  const [latest] = versions.value;
  if (!view.value || !shown.value || !latest) return;
  restoring.value = {
    path: view.value.path,
    revision: shown.value.revision,
    over: latest.revision,
    name: versionName(shown.value),
  };
}

async function restore(): Promise<void> {
  if (!restoring.value) return;
  const { path, revision, over, name } = restoring.value;
  restoring.value = undefined;
  const { write } = await ask(onDocument(path, { type: 'restore', revision, over }), 'written');
  leaveHistory();
  const undo = (): void => void request(onDocument(path, { type: 'undo', write })).catch(reportFailure);
  toast(`Restored the version of ${name}`, { label: 'Undo', run: undo });
}
</script>

<template>
  <div class="dock-bar card floating" role="group" aria-label="Version">
    <strong>{{ !view?.revision ? 'Latest' : shown ? versionName(shown) : 'Earlier version' }}</strong>
    <label class="compared-with muted">
      compared with
      <select v-model="against" class="field">
        <option v-for="entry in versions" :key="entry.at + entry.revision" :value="entry.revision">
          {{ entry.revision === (view?.revision ?? versions[0]?.revision) ? 'nothing' : versionName(entry) }}
        </option>
      </select>
    </label>
    <button
      type="button"
      class="button quiet small"
      @click="copyAnswer({ type: 'source', revision: view?.revision ?? null }, 'Copied this version')"
    >
      Copy
    </button>
    <button v-if="shown" type="button" class="button quiet small" @click="askToRestore">Restore…</button>
    <button type="button" class="button small" @click="leaveHistory">Back to latest</button>
    <ConfirmDialog
      v-if="restoring"
      title="Restore this version?"
      action="Restore"
      @confirm="restore().catch(reportFailure)"
      @close="restoring = undefined"
    >
      {{ fileName(restoring.path) }} will be overwritten with its text of {{ restoring.name }}. What it holds now stays
      in the history.
    </ConfirmDialog>
  </div>
</template>

<style>
.compared-with {
  display: flex;
  align-items: center;
  gap: 0.375rem;
  margin-right: 0.25rem;
  white-space: nowrap;

  .field {
    width: auto;
    min-height: 1.625rem;
    padding: 0 0.25rem;
    font-size: var(--size-small);
  }
}
</style>
