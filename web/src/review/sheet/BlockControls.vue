<script setup lang="ts">
/** Beside the block under the pointer or the focus: a comment button, and on a heading, its section's controls. */
import { computed, onScopeDispose, shallowRef } from 'vue';
import { useKeys } from '../../session/keys';
import { documentView } from '../../session/stage';
import { sections } from '../../session/state';
import AppIcon from '../../shell/ui/AppIcon.vue';
import type { MenuItem } from '../../shell/ui/menu';
import PopupMenu from '../../shell/ui/PopupMenu.vue';
import type { BlockId, Section, SectionStatus } from '../../wire';
import { boxOfBlock, followLayout } from '../geometry';
import { startComment } from '../rail/cards';
import { decide } from '../tracked/decide';
import { count } from '../wording';
import { sectionOf, setSection, toggleSection, trackedIn } from './sections';

// The block is kept while the pointer crosses from it to the controls.
const block = shallowRef<BlockId | null>(null);
for (const event of ['hoveredBlock', 'focusedBlock'] as const) {
  onScopeDispose(documentView.on(event, (next) => (block.value = next ?? block.value)));
}
const sheet = document.querySelector('.sheet');
const leave = (): void => void (block.value = documentView.focusedBlock());
sheet?.addEventListener('mouseleave', leave);
onScopeDispose(() => sheet?.removeEventListener('mouseleave', leave));

const top = computed(() => (block.value === null ? undefined : boxOfBlock(block.value)?.top));
const section = computed(() => sections.value.find((candidate) => candidate.block === block.value));

const decided = computed(() => sections.value.filter(({ status }) => status !== 'pending'));
const statusMarks = computed(() => {
  if (decided.value.length === 0) return [];
  followLayout();
  const near = new Set(documentView.nearBlocks());
  return decided.value.flatMap((marked) => {
    const box = near.has(marked.block) && marked !== section.value ? boxOfBlock(marked.block) : null;
    return box ? [{ ...marked, top: box.top }] : [];
  });
});

function commentOnBlock(): void {
  const selected = block.value === null ? null : documentView.selectBlock(block.value);
  if (selected) startComment(selected);
}

function trackedMenu(of: Section): MenuItem[] {
  const changes = trackedIn(of);
  if (changes.length === 0) return [];
  return [true, false].map((accept) => ({
    label: `${accept ? 'Accept' : 'Reject'} ${count(changes.length, 'tracked change')}`,
    run: () => decide(changes, accept),
    startsGroup: accept,
  }));
}

const menu = computed<MenuItem[]>(() => {
  const of = section.value;
  if (!of) return [];
  return [
    { label: 'Comment on the heading', key: 'c', run: commentOnBlock },
    { label: 'Reset the section', run: () => setSection(of, 'pending') },
    ...trackedMenu(of),
  ];
});

function toggleFocused(status: SectionStatus): void {
  const focused = sectionOf(documentView.focusedBlock() ?? block.value);
  if (focused) toggleSection(focused, status);
}

useKeys([
  { key: 'A', label: 'Approve or reset the section', group: 'Review', run: () => toggleFocused('approved') },
  { key: 'X', label: 'Reject or reset the section', group: 'Review', run: () => toggleFocused('rejected') },
]);
</script>

<template>
  <span
    v-for="mark in statusMarks"
    :key="mark.slug"
    class="section-mark"
    :class="mark.status"
    :style="{ top: `${mark.top}px` }"
    role="img"
    :aria-label="`${mark.heading}: ${mark.status}`"
  >
    <AppIcon :name="mark.status === 'approved' ? 'check' : 'close'" />
  </span>
  <div
    v-if="top !== undefined && section"
    class="review-bubble card section-controls"
    :style="{ top: `${top}px` }"
    role="group"
    :aria-label="`Section ${section.heading}`"
  >
    <button
      type="button"
      class="button quiet small icon approve"
      aria-label="Approve section"
      title="Approve the section (Shift+A)"
      :aria-pressed="section.status === 'approved'"
      @click="toggleSection(section, 'approved')"
    >
      <AppIcon name="check" />
    </button>
    <button
      type="button"
      class="button quiet small icon reject"
      aria-label="Reject section"
      title="Reject the section (Shift+X)"
      :aria-pressed="section.status === 'rejected'"
      @click="toggleSection(section, 'rejected')"
    >
      <AppIcon name="close" />
    </button>
    <PopupMenu label="Section actions" small :items="menu" />
  </div>
  <button
    v-else-if="top !== undefined"
    type="button"
    class="button quiet small icon block-comment"
    :style="{ top: `${top}px` }"
    aria-label="Comment on this block"
    title="Comment on this block (c)"
    @click="commentOnBlock"
  >
    <AppIcon name="addComment" />
  </button>
</template>

<style>
.section-mark,
.block-comment {
  position: absolute;
  right: max(0px, var(--sheet-padding) / 2 - 0.9375rem);
}

.block-comment {
  pointer-events: auto;
}

.section-controls {
  right: 0.5rem;
  margin-top: -0.125rem;

  /* With no margin to stand in, they go above the heading. */
  @media (width < 48rem) {
    margin-top: -1.6875rem;
  }
}

.section-mark {
  display: grid;
  place-items: center;
  width: 1.375rem;
  height: 1.375rem;
  margin: 0.1875rem 0.125rem;
  border-radius: 50%;
}

.section-mark.approved,
.section-controls .approve[aria-pressed='true'] {
  background-color: var(--success-tint);
  color: var(--success);
}

.section-mark.rejected,
.section-controls .reject[aria-pressed='true'] {
  background-color: var(--danger-tint);
  color: var(--danger);
}
</style>
