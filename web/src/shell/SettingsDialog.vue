<script setup lang="ts">
import { reactive, ref, useId } from 'vue';
import { environment } from '../session/state';
import { messageOf, toast } from '../session/toasts';
import type { Settings } from '../wire';
import AllowedRoots from './AllowedRoots.vue';
import { restartHub } from './restart';
import { saveSettings } from './settings';
import ThemeSelect from './ThemeSelect.vue';
import ConfirmDialog from './ui/ConfirmDialog.vue';
import FormRow from './ui/FormRow.vue';
import ModalDialog from './ui/ModalDialog.vue';

const emit = defineEmits<{ close: [] }>();

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i;

const formId = useId();
// The dialog opens only once the hub has sent its settings.
const opened = environment.value?.settings as Settings;
const form = reactive({ ...opened });
const step = ref<'editing' | 'confirmingBind' | 'offeringRestart' | 'restarting'>('editing');
const failure = ref('');

/** An emptied field holds an empty string, whatever its type. */
function changes(): Partial<Settings> {
  const entered: Settings = { ...form, authorName: form.authorName || null, preferredPort: form.preferredPort || null };
  const differs = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(opened[key as keyof Settings]);
  return Object.fromEntries(Object.entries(entered).filter(differs));
}

function submit(): void {
  const { bindHost } = changes();
  if (bindHost !== undefined && !LOOPBACK.test(bindHost)) step.value = 'confirmingBind';
  else void save();
}

async function save(): Promise<void> {
  const changed = changes();
  try {
    await saveSettings(changed);
  } catch (error) {
    return fail(error);
  }
  if ('bindHost' in changed || 'preferredPort' in changed) {
    step.value = 'offeringRestart';
  } else {
    toast('Settings saved');
    emit('close');
  }
}

function restart(): void {
  step.value = 'restarting';
  restartHub().then(() => emit('close'), fail);
}

function fail(error: unknown): void {
  failure.value = messageOf(error);
  step.value = 'editing';
}
</script>

<template>
  <ModalDialog title="Settings" @close="emit('close')">
    <form :id="formId" class="settings" @submit.prevent="submit">
      <h3>Reading</h3>
      <ThemeSelect v-model="form.theme" />
      <FormRow name="Keep my place" about="When off, each save scrolls to its edit."
        ><input v-model="form.preserveScroll" type="checkbox"
      /></FormRow>
      <FormRow name="Show change marks"><input v-model="form.showChangesByDefault" type="checkbox" /></FormRow>
      <FormRow name="Load remote images" about="Their servers learn that you opened the document."
        ><input v-model="form.loadRemoteImages" type="checkbox"
      /></FormRow>
      <FormRow name="Versions to keep" about="For each file."
        ><input v-model="form.historyLimit" class="field" type="number" min="1" required
      /></FormRow>
      <FormRow name="Your name" about="Signs your comments."
        ><input v-model.trim="form.authorName" class="field" :placeholder="environment?.author"
      /></FormRow>

      <h3>Starting</h3>
      <FormRow name="Open the browser" about="When an agent first writes a file."
        ><input v-model="form.openBrowserOnFirstFileEvent" type="checkbox"
      /></FormRow>
      <FormRow name="Show the welcome"
        ><input v-model="form.firstRunCompleted" type="checkbox" :true-value="false" :false-value="true"
      /></FormRow>

      <h3>Access</h3>
      <AllowedRoots v-model="form.allowedRoots" />
      <FormRow name="Host" about="127.0.0.1 keeps the hub to this computer."
        ><input v-model.trim="form.bindHost" class="field" spellcheck="false" required
      /></FormRow>
      <FormRow name="Port"
        ><input
          v-model="form.preferredPort"
          class="field"
          type="number"
          min="1"
          max="65535"
          placeholder="Any free port"
      /></FormRow>
    </form>

    <template #actions>
      <span class="dialog-outcome" :class="{ 'settings-failure': failure }" role="status">{{
        step === 'restarting' ? 'Restarting…' : failure
      }}</span>
      <button v-if="environment?.restartNeeded && step === 'editing'" type="button" class="button" @click="restart">
        Restart to apply the address
      </button>
      <button type="button" class="button" @click="emit('close')">Cancel</button>
      <button type="submit" class="button primary" :form="formId" :disabled="step === 'restarting'">Save</button>
      <ConfirmDialog
        v-if="step === 'confirmingBind'"
        title="Open the hub to your network?"
        action="Allow"
        @confirm="save"
        @close="step === 'confirmingBind' && (step = 'editing')"
      >
        Other devices will be able to reach the hub at {{ form.bindHost }}. They still need a link, but nothing is
        encrypted: anyone who can watch the network can read your documents and act as you.
      </ConfirmDialog>
      <ConfirmDialog
        v-if="step === 'offeringRestart'"
        title="Restart the hub now?"
        action="Restart"
        cancel="Later"
        @confirm="restart"
        @close="step === 'offeringRestart' && emit('close')"
      >
        The new address is saved, and applies from the hub’s next start. Agents reconnect by themselves, and this page
        follows.
      </ConfirmDialog>
    </template>
  </ModalDialog>
</template>

<style>
.settings h3 {
  margin: 0.875rem 0 0.125rem;
  padding-top: 0.875rem;
  border-top: 1px solid var(--line);
  color: var(--text-muted);
  font-size: var(--size-small);
  font-weight: 600;

  &:first-child {
    margin-top: 0;
    padding-top: 0;
    border: 0;
  }
}

.settings-failure {
  color: var(--danger);
}
</style>
