<script setup lang="ts" generic="Row extends TreeRow">
/** A list of any length that draws only the rows in view. It is one stop for Tab, and the arrows move inside it. */
import { computed, onMounted, onUnmounted, ref, useId, useTemplateRef, watch } from 'vue';
import AppIcon from './AppIcon.vue';
import type { TreeRow } from './tree';

const { rows, current = -1 } = defineProps<{ label: string; rows: Row[]; current?: number }>();
const emit = defineEmits<{ choose: [row: Row] }>();
defineSlots<{ default?: (props: { row: Row }) => unknown }>();

const ROW_HEIGHT = 28;
const SPARE_ROWS = 8;

const list = useTemplateRef('list');
const idPrefix = useId();
const scrollTop = ref(0);
const height = ref(innerHeight);
const cursor = ref(0);

const drawn = computed(() => {
  const first = Math.max(0, Math.floor(scrollTop.value / ROW_HEIGHT) - SPARE_ROWS);
  const count = Math.ceil(height.value / ROW_HEIGHT) + 2 * SPARE_ROWS;
  return rows.slice(first, first + count).map((row, offset) => ({ row, index: first + offset }));
});
const cursorId = computed(() =>
  drawn.value.some(({ index }) => index === cursor.value) ? `${idPrefix}-row${cursor.value}` : undefined,
);

function moveCursor(index: number): void {
  cursor.value = Math.max(0, Math.min(index, rows.length - 1));
  if (!list.value) return;
  const top = cursor.value * ROW_HEIGHT;
  const wanted = Math.min(top - ROW_HEIGHT, Math.max(scrollTop.value, top + 2 * ROW_HEIGHT - height.value));
  if (Math.max(0, wanted) !== scrollTop.value) list.value.scrollTop = wanted;
}

function choose(index: number): void {
  cursor.value = index;
  const row = rows[index];
  if (row) emit('choose', row);
}

function onKey(event: KeyboardEvent): void {
  const at = cursor.value;
  const row = rows[at];
  if (!row || event.altKey) return;
  const page = Math.floor(height.value / ROW_HEIGHT);
  const parent = (): number => rows.findLastIndex(({ level }, index) => index < at && level < row.level);
  const actions: Record<string, () => void> = {
    ArrowDown: () => moveCursor(at + 1),
    ArrowUp: () => moveCursor(at - 1),
    PageDown: () => moveCursor(at + page),
    PageUp: () => moveCursor(at - page),
    Home: () => moveCursor(0),
    End: () => moveCursor(rows.length),
    ArrowRight: () => (row.expanded === false ? choose(at) : moveCursor(at + 1)),
    ArrowLeft: () => (row.expanded ? choose(at) : moveCursor(parent())),
    Enter: () => choose(at),
    ' ': () => choose(at),
  };
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]?.();
}

const resizes = new ResizeObserver(([entry]) => (height.value = entry?.contentRect.height ?? 0));
onMounted(() => list.value && resizes.observe(list.value));
onUnmounted(() => resizes.disconnect());
watch([() => current, list], () => current >= 0 && moveCursor(current), { flush: 'post' });
</script>

<template>
  <div
    ref="list"
    class="tree"
    role="tree"
    tabindex="0"
    :aria-label="label"
    :aria-activedescendant="cursorId"
    @scroll.passive="scrollTop = list?.scrollTop ?? 0"
    @keydown="onKey"
  >
    <div role="none" :style="{ height: `${rows.length * ROW_HEIGHT}px` }">
      <div
        v-for="{ row, index } in drawn"
        :id="`${idPrefix}-row${index}`"
        :key="row.id"
        class="tree-row"
        :class="{ cursor: index === cursor }"
        :style="{ top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px`, '--level': row.level }"
        role="treeitem"
        :aria-level="row.level"
        :aria-expanded="row.expanded"
        :aria-selected="index === current"
        :title="row.label"
        @click="choose(index)"
      >
        <AppIcon v-if="row.expanded !== undefined" :name="row.expanded ? 'down' : 'right'" />
        <span class="tree-label truncated">{{ row.label }}</span>
        <slot :row="row" />
      </div>
    </div>
  </div>
</template>

<style>
.tree {
  position: relative;
  flex: 1;
  min-height: 0;
  contain: strict;
  overflow-y: auto;
  overscroll-behavior: contain;
  scrollbar-width: thin;

  &:focus-visible {
    outline: none;
  }

  &:focus-visible .cursor {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
}

.tree-row {
  position: absolute;
  inset-inline: 0;
  display: flex;
  align-items: center;
  gap: 0.25rem;
  padding: 0 0.5rem 0 calc(var(--level) * 0.8125rem);
  border-radius: var(--radius);
  color: var(--text-muted);
  font-size: 0.8125rem;
  cursor: pointer;
  user-select: none;

  &:hover {
    background: var(--hover);
    color: var(--text);
  }

  &[aria-selected='true'] {
    color: var(--text);
    font-weight: 500;

    &::before {
      content: '';
      position: absolute;
      inset: 6px auto 6px 2px;
      border-left: 2px solid var(--accent);
    }
  }

  .app-icon {
    width: 0.875rem;
  }
}

.tree-label {
  flex: 1;
}
</style>
