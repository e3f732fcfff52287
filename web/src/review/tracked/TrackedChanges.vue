<script setup lang="ts">
/** The bar for all tracked changes, and the buttons on the one under the pointer or reached by key. */
import { computed, onScopeDispose, ref, watchEffect } from 'vue';
import { useKeys } from '../../session/keys';
import { drawerIsOut } from '../../session/layout';
import { documentView } from '../../session/stage';
import { changeView, tracked, view } from '../../session/state';
import AppIcon from '../../shell/ui/AppIcon.vue';
import StepButtons from '../../shell/ui/StepButtons.vue';
import type { MenuItem } from '../../shell/ui/menu';
import PopupMenu from '../../shell/ui/PopupMenu.vue';
import type { TrackedView } from '../../wire';
import { reviewable } from '../actions';
import { boxOfSpanEnd, followLayout, neighbour } from '../geometry';
import FloatingBubble from '../sheet/FloatingBubble.vue';
import { sectionOf, trackedIn } from '../sheet/sections';
import { decide } from './decide';

const PREVIEWS: Record<TrackedView, string> = { original: 'Original', marked: 'Marked', final: 'Final' };

const currentId = ref<string | null>(null);
const current = computed(() => (reviewable.value ? tracked.value.find(({ id }) => id === currentId.value) : undefined));
const box = computed(() => current.value?.span && boxOfSpanEnd(current.value.span));
const placed = computed(() => tracked.value.flatMap(({ id, span }) => (span ? [{ id, span }] : [])));

/** A paragraph break that comes or goes has no text to mark, so a pilcrow stands for it. */
const breaks = computed(() => tracked.value.filter((change) => /^\s*\n\s*\n\s*$/.test(change.old + change.new)));
const pilcrows = computed(() => {
  if (breaks.value.length === 0 || !reviewable.value) return [];
  followLayout();
  const near = new Set(documentView.nearBlocks());
  return breaks.value.flatMap(({ id, old, span }) => {
    const at = span && near.has(span.start.block) && boxOfSpanEnd({ start: span.start, end: span.start });
    return at ? [{ id, isRemoved: /\n\s*\n/.test(old), style: { top: `${at.top}px`, left: `${at.right}px` } }] : [];
  });
});

watchEffect(() => documentView.setHighlights('tracked', placed.value));
watchEffect(() =>
  documentView.setHighlights(
    'tracked-active',
    placed.value.filter(({ id }) => id === current.value?.id),
    2,
  ),
);

const listening = new AbortController();
documentView.element.addEventListener('mousemove', pointAt, { signal: listening.signal });
documentView.element.addEventListener('click', pointAt, { signal: listening.signal });
onScopeDispose(() => {
  listening.abort();
  for (const layer of ['tracked', 'tracked-active']) documentView.setHighlights(layer, []);
});

/** Where the pointer last was on the current change. Its buttons stay for as long as they are within reach. */
let pointedAt: { x: number; y: number } | null = null;
const REACH = 70;

function pointAt({ type, target, clientX, clientY, buttons }: MouseEvent): void {
  const onMark = buttons === 0 && target instanceof Element && target.closest('ins.critic, del.critic');
  if (onMark && getSelection()?.isCollapsed !== false) {
    currentId.value = documentView.highlightsAt('tracked', clientX, clientY)[0] ?? currentId.value;
    pointedAt = { x: clientX, y: clientY };
  } else if (
    type === 'click' ||
    (pointedAt && Math.hypot((clientX - pointedAt.x) / 3, clientY - pointedAt.y) > REACH)
  ) {
    currentId.value = null;
  }
}

function pointAtBreak(id: string, { clientX, clientY }: MouseEvent): void {
  currentId.value = id;
  pointedAt = { x: clientX, y: clientY };
}

function step(direction: 1 | -1): void {
  pointedAt = null;
  const next = neighbour(tracked.value, currentId.value, direction);
  currentId.value = next?.id ?? null;
  if (next?.span) documentView.scrollToSpan(next.span);
}

function decideCurrent(accept: boolean, moveOn: boolean): void {
  const change = current.value;
  if (!change) return;
  if (moveOn && tracked.value.length > 1) step(1);
  else currentId.value = null;
  decide([change], accept);
}

const menu = computed<MenuItem[]>(() => {
  const section = sectionOf(current.value?.span?.start.block);
  const inSection = section ? trackedIn(section) : [];
  return [true, false].flatMap((accept) => {
    const verb = accept ? 'Accept' : 'Reject';
    return [
      { label: `${verb} all`, run: () => decide(tracked.value, accept), startsGroup: !accept && Boolean(section) },
      ...(section
        ? [{ label: `${verb} the ${inSection.length} in this section`, run: () => decide(inSection, accept) }]
        : []),
    ];
  });
});

const group = 'Tracked changes';
const hasCurrent = (): boolean => current.value !== undefined;
useKeys([
  { key: '}', label: 'Next tracked change', group, run: () => step(1) },
  { key: '{', label: 'Previous tracked change', group, run: () => step(-1) },
  { key: 'a', label: 'Accept it', group, when: hasCurrent, run: () => decideCurrent(true, true) },
  { key: 'x', label: 'Reject it', group, when: hasCurrent, run: () => decideCurrent(false, true) },
]);
</script>

<template>
  <div v-show="!drawerIsOut" class="dock-bar card floating" role="group" aria-label="Tracked changes">
    <strong v-if="view?.tracked === 'marked'">
      {{ tracked.length.toLocaleString() }} tracked<span class="tracked-noun">{{
        tracked.length === 1 ? ' change' : ' changes'
      }}</span>
    </strong>
    <strong v-else>Preview only</strong>
    <StepButtons v-if="reviewable" noun="tracked change" previous-key="{" next-key="}" @step="step" />
    <div class="choices previews" role="radiogroup" aria-label="Preview">
      <label v-for="(name, preview) in PREVIEWS" :key="preview">
        <input
          type="radio"
          name="tracked-preview"
          :checked="view?.tracked === preview"
          @change="changeView({ tracked: preview })"
        />{{ name }}
      </label>
    </div>
    <PopupMenu v-if="reviewable" label="Accept or reject all" small :items="menu">All<AppIcon name="down" /></PopupMenu>
  </div>
  <Teleport to="#over-sheet">
    <span
      v-for="{ id, isRemoved, style } in pilcrows"
      :key="id"
      class="pilcrow"
      :class="{ removed: isRemoved }"
      :style
      role="img"
      :aria-label="`Paragraph break ${isRemoved ? 'deleted' : 'inserted'}`"
      @mousemove="pointAtBreak(id, $event)"
      >¶</span
    >
    <FloatingBubble v-if="box" :box label="Tracked change">
      <button type="button" class="button quiet small" @click="decideCurrent(true, false)">
        <AppIcon name="check" />Accept<kbd aria-hidden="true">a</kbd>
      </button>
      <button type="button" class="button quiet small" @click="decideCurrent(false, false)">
        <AppIcon name="close" />Reject<kbd aria-hidden="true">x</kbd>
      </button>
    </FloatingBubble>
  </Teleport>
</template>

<style>
.choices.previews label {
  padding-inline: 0.5rem;
}

@media (width < 30rem) {
  .tracked-noun {
    display: none;
  }

  .choices.previews label {
    padding-inline: 0.3125rem;
  }
}

.pilcrow {
  position: absolute;
  margin-left: 0.25rem;
  padding-inline: 0.125rem;
  background: var(--accent-tint);
  color: var(--accent);
  font: var(--size-document) var(--font-document);
  text-decoration: underline double 1px;
  pointer-events: auto;

  &.removed {
    background: var(--danger-tint);
    color: var(--danger);
    text-decoration: line-through;
  }
}

::highlight(tracked-active) {
  background-color: light-dark(#2a58bd24, #93b3fa29);
}
</style>
