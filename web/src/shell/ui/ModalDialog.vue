<script setup lang="ts">
/** Open for as long as it is mounted. The `actions` slot is the footer; `autofocus` picks the first focus. */
import { onBeforeUnmount, onMounted, useId, useTemplateRef } from 'vue';
import { isComposing } from '../../session/keys';
import AppIcon from './AppIcon.vue';

defineProps<{ title: string; wide?: boolean; bare?: boolean }>();
const emit = defineEmits<{ close: [] }>();

const dialog = useTemplateRef('dialog');
const body = useTemplateRef('body');
const titleId = useId();

onMounted(() => {
  dialog.value?.showModal();
  // Left to itself, the browser would choose the close button.
  if (!dialog.value?.querySelector('[autofocus]')) body.value?.focus();
});
// Closing, unlike removing, gives the focus back to where it was.
onBeforeUnmount(() => dialog.value?.close());

function closeOnEscape(event: KeyboardEvent): void {
  if (isComposing(event)) return;
  event.preventDefault();
  emit('close');
}
</script>

<template>
  <dialog
    ref="dialog"
    class="dialog card floating"
    :class="{ wide }"
    :aria-labelledby="titleId"
    @cancel.prevent
    @keydown.esc.stop="closeOnEscape"
    @close="emit('close')"
    @mousedown.self="emit('close')"
  >
    <div v-if="bare" class="dialog-bare">
      <h2 :id="titleId" class="visually-hidden">{{ title }}</h2>
      <slot />
    </div>
    <template v-else>
      <div class="dialog-title">
        <h2 :id="titleId" class="truncated">{{ title }}</h2>
        <button type="button" class="button quiet icon" aria-label="Close" @click="emit('close')">
          <AppIcon name="close" />
        </button>
      </div>
      <div ref="body" class="dialog-body" tabindex="0"><slot /></div>
      <div v-if="$slots.actions" class="dialog-actions"><slot name="actions" /></div>
    </template>
  </dialog>
</template>

<style>
.dialog {
  width: min(34rem, 100vw - 1.5rem);
  max-width: none;
  max-height: 84vh;
  margin-top: 9vh;
  padding: 0;
  overflow: hidden;
  color: inherit;

  &[open] {
    display: flex;
    flex-direction: column;
  }

  &.wide {
    width: min(54rem, 100vw - 1.5rem);
  }

  &::backdrop {
    background: light-dark(#1c1a1440, #00000080);
  }
}

.dialog-bare {
  display: contents;
}

.dialog-title {
  display: flex;
  align-items: center;
  justify-content: space-between;
  padding: 0.75rem 0.75rem 0.5rem 1.25rem;

  h2 {
    margin: 0;
    font-size: 1rem;
    font-weight: 600;
  }
}

.dialog-body {
  padding: 0.25rem 1.25rem 1.25rem;
  overflow: auto;
  outline: none;
  overscroll-behavior: contain;

  > :first-child {
    margin-top: 0;
  }

  > :last-child {
    margin-bottom: 0;
  }
}

.dialog-actions {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: end;
  gap: 0.5rem;
  padding: 0.75rem 1.25rem;
  border-top: 1px solid var(--line);
}

.dialog-outcome {
  flex: 1;
  min-height: 1lh;
  overflow-wrap: anywhere;
}
</style>
