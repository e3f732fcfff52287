<script setup lang="ts">
/** The first run's wizard. It sits beside the document and never takes the focus. */
import { reactive, ref } from 'vue';
import { drawerIsOut, railIsDrawer } from '../session/layout';
import { reportFailure } from '../session/toasts';
import type { Environment, Settings } from '../wire';
import AllowedRoots from './AllowedRoots.vue';
import { saveSettings } from './settings';
import ThemeSelect from './ThemeSelect.vue';
import FormRow from './ui/FormRow.vue';

const { environment } = defineProps<{ environment: Environment }>();

const TITLES = ['Welcome to MarkdownMCP', 'Make it yours', 'What agents may show'];

const step = ref(0);
const { authorName, allowedRoots, openBrowserOnFirstFileEvent } = environment.settings;
const form = reactive({ authorName, allowedRoots, openBrowserOnFirstFileEvent });

function save(change: Partial<Settings>): void {
  saveSettings(change).catch(reportFailure);
}

function advance(): void {
  if (step.value < TITLES.length - 1) step.value += 1;
  else save({ ...form, authorName: form.authorName || null, firstRunCompleted: true });
}
</script>

<template>
  <Teleport defer to=".dock" :disabled="!railIsDrawer">
    <section v-show="!drawerIsOut" class="welcome card floating" aria-label="Welcome">
      <h2 aria-live="polite">{{ TITLES[step] }}</h2>
      <template v-if="step === 0">
        <p>This page follows the file as it is written, and marks what changed since you last looked.</p>
        <p>Select any text to comment on it. Press <kbd>?</kbd> for the keys.</p>
      </template>
      <template v-else-if="step === 1">
        <ThemeSelect :model-value="environment.settings.theme" @update:model-value="save({ theme: $event })" />
        <FormRow name="Your name"
          ><input v-model.trim="form.authorName" class="field" :placeholder="environment.author"
        /></FormRow>
      </template>
      <template v-else>
        <AllowedRoots v-model="form.allowedRoots" />
        <FormRow name="Open the browser" about="When an agent first writes a file."
          ><input v-model="form.openBrowserOnFirstFileEvent" type="checkbox"
        /></FormRow>
      </template>
      <div class="welcome-actions">
        <span class="muted">{{ step + 1 }} of {{ TITLES.length }}</span>
        <button v-if="step === 0" type="button" class="button quiet small" @click="save({ firstRunCompleted: true })">
          Skip
        </button>
        <button v-else type="button" class="button quiet small" @click="step -= 1">Back</button>
        <button type="button" class="button primary small" @click="advance">
          {{ step < TITLES.length - 1 ? 'Next' : 'Done' }}
        </button>
      </div>
    </section>
  </Teleport>
</template>

<style>
.welcome {
  position: fixed;
  z-index: var(--layer-floating);
  inset: auto 1.25rem calc(var(--foot-height) + 0.875rem) auto;
  width: calc(var(--rail-width) - 1.75rem);
  padding: 1rem 1rem 0.75rem;
  font-size: 0.8125rem;

  h2 {
    margin: 0 0 0.5rem;
    font-size: 0.9375rem;
    font-weight: 600;
  }

  p {
    margin: 0.5rem 0;
  }

  .form-row {
    column-gap: 0.5rem;
  }
}

/* With no rail to sit in, it stacks with the dock's bars and messages. */
.dock > .welcome {
  position: static;
  order: -1;
  align-self: end;
  pointer-events: auto;
}

.welcome-actions {
  display: flex;
  align-items: center;
  gap: 0.25rem;
  margin-top: 0.75rem;

  span {
    flex: 1;
  }
}
</style>
