<script setup lang="ts">
/** A button with a menu. The button shows the slot, or else an icon. */
import { nextTick, ref, useTemplateRef } from 'vue';
import AppIcon from './AppIcon.vue';
import type { IconName } from './icons';
import type { MenuItem } from './menu';

const { icon = 'more' } = defineProps<{ label: string; items: MenuItem[]; icon?: IconName; small?: boolean }>();

const MARGIN = 6;
const button = useTemplateRef('button');
const menu = useTemplateRef('menu');
const open = ref(false);

async function show(): Promise<void> {
  open.value = true;
  await nextTick();
  if (!menu.value || !button.value) return;
  menu.value.showPopover();
  const { right, bottom } = button.value.getBoundingClientRect();
  const { offsetWidth, offsetHeight, style } = menu.value;
  style.left = `${Math.max(MARGIN, right - offsetWidth)}px`;
  style.top = `${Math.max(MARGIN, Math.min(bottom + MARGIN, innerHeight - offsetHeight - MARGIN))}px`;
  menu.value.querySelector('button')?.focus();
}

function hide(): void {
  open.value = false;
  button.value?.focus({ preventScroll: true });
}

function choose(item: MenuItem): void {
  hide();
  item.run();
}

function moveFocus(event: KeyboardEvent): void {
  const buttons = [...(menu.value?.querySelectorAll('button') ?? [])];
  const at = buttons.findIndex((item) => item === document.activeElement);
  const next = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  buttons.at(next)?.focus();
}

function closeIfLeft({ relatedTarget }: FocusEvent): void {
  if (relatedTarget !== button.value && !menu.value?.contains(relatedTarget as Node | null)) open.value = false;
}
</script>

<template>
  <button
    ref="button"
    type="button"
    class="button quiet"
    :class="{ icon: !$slots.default, small }"
    aria-haspopup="menu"
    :aria-expanded="open"
    :aria-label="label"
    :title="label"
    @mousedown.prevent
    @click="open ? hide() : show()"
  >
    <slot><AppIcon :name="icon" /></slot>
  </button>
  <div
    v-if="open"
    ref="menu"
    class="menu card floating"
    popover="manual"
    role="menu"
    :aria-label="label"
    @keydown.stop="moveFocus"
    @keydown.esc.prevent="hide"
    @keydown.tab="hide"
    @mousedown.prevent
    @focusout="closeIfLeft"
  >
    <template v-for="item in items" :key="item.label">
      <hr v-if="item.startsGroup" />
      <button type="button" role="menuitem" tabindex="-1" @click="choose(item)">
        {{ item.label }}<kbd v-if="item.key" aria-hidden="true">{{ item.key }}</kbd>
      </button>
    </template>
  </div>
</template>

<style>
.menu {
  inset: auto;
  min-width: 11rem;
  max-height: calc(100vh - 1rem);
  margin: 0;
  padding: 0.3125rem;
  color: var(--text);

  button {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 2rem;
    width: 100%;
    min-height: 2rem;
    padding: 0 0.625rem;
    border: 0;
    border-radius: var(--radius);
    outline-offset: -2px;
    background: none;
    color: inherit;
    font: var(--size-interface) var(--font-interface);
    white-space: nowrap;
    cursor: pointer;

    &:hover,
    &:focus-visible {
      background: var(--hover);
    }
  }

  hr {
    margin: 0.3125rem 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
}
</style>
