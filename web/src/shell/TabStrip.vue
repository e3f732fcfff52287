<script setup lang="ts">
import { computed, nextTick, useTemplateRef, watch } from 'vue';
import { activeTab, tabs } from '../session/state';
import { closeTab, selectTab, stepTab } from './navigation';
import { distinguishingFolders, fileName } from './paths';
import AppIcon from './ui/AppIcon.vue';

const strip = useTemplateRef('strip');
const paths = computed(() => tabs.value.map(({ path }) => path));
const folders = computed(() => distinguishingFolders(paths.value));

function selected(): HTMLElement | null | undefined {
  return strip.value?.querySelector<HTMLElement>('[aria-selected=true]');
}

async function step(direction: 1 | -1): Promise<void> {
  stepTab(direction);
  await nextTick();
  selected()?.focus();
}

function scrollSideways(event: WheelEvent): void {
  if (strip.value) strip.value.scrollLeft += event.deltaX + event.deltaY;
}

function showSelected(): void {
  selected()?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

watch(() => activeTab.value?.path, showSelected, { flush: 'post' });
// The strip narrows with the window, and when the main action grows.
const resizes = new ResizeObserver(showSelected);
watch(strip, (element) => element && resizes.observe(element));
</script>

<template>
  <div
    v-if="tabs.length > 0"
    ref="strip"
    class="tabs"
    role="tablist"
    aria-label="Open files"
    @wheel.prevent="scrollSideways"
  >
    <button
      v-for="tab in tabs"
      :key="tab.path"
      type="button"
      role="tab"
      class="tab"
      :class="tab.state.type"
      :aria-selected="tab === activeTab"
      :tabindex="tab === (activeTab ?? tabs[0]) ? 0 : -1"
      :title="tab.path"
      @click="selectTab(tab.path)"
      @mousedown.middle.prevent
      @mouseup.middle="closeTab(tab.path)"
      @keydown.right.exact.prevent="step(1)"
      @keydown.left.exact.prevent="step(-1)"
      @keydown.delete="closeTab(tab.path)"
    >
      <span class="tab-name truncated">{{ fileName(tab.path) }}</span>
      <span v-if="folders.get(tab.path)" class="tab-folders truncated">{{ folders.get(tab.path) }}</span>
      <span v-if="tab.state.type !== 'live'" class="visually-hidden">{{ tab.state.type }}</span>
      <span v-if="tab.awaitingReview" class="badge">Review</span>
      <span v-if="tab.unread" class="visually-hidden">unread</span>
      <span
        class="tab-end"
        :class="{ unread: tab.unread }"
        title="Close"
        aria-hidden="true"
        @click.stop="closeTab(tab.path)"
      >
        <AppIcon name="close" />
      </span>
    </button>
  </div>
  <span v-else class="product-name">MarkdownMCP</span>
</template>

<style>
.tabs {
  display: flex;
  flex: 1;
  gap: 0.125rem;
  min-width: 0;
  padding: 3px 1.5rem 3px 3px;
  overflow-x: auto;
  /* Tabs that do not fit fade out, which shows that there are more. */
  mask-image: linear-gradient(to left, transparent, black 1.5rem);
  scroll-padding-inline: 3px 1.5rem;
  scrollbar-width: none;
}

.product-name {
  flex: 1;
  padding-left: 0.625rem;
  color: var(--text-muted);
  font-weight: 600;
}

.tab {
  position: relative;
  display: flex;
  flex: none;
  align-items: center;
  gap: 0.375rem;
  max-width: min(22rem, 100%);
  height: 2rem;
  padding: 0 0.3125rem 0 0.75rem;
  border: 0;
  border-radius: var(--radius);
  background: none;
  color: var(--text-muted);
  font: 500 var(--size-interface) var(--font-interface);
  cursor: pointer;

  &:hover {
    background: var(--hover);
  }

  &[aria-selected='true'] {
    background: var(--raised);
    box-shadow:
      0 0 0 1px var(--line),
      var(--shadow);
    color: var(--text);
  }

  &.waiting .tab-name {
    font-style: italic;
  }

  &.deleted .tab-name {
    text-decoration: line-through;
  }
}

.tab-folders {
  flex-shrink: 4;
  color: var(--text-muted);
  font-size: var(--size-small);
  font-weight: 400;
}

/* The unread dot and the close button share one spot, so a tab keeps its width. */
.tab-end {
  display: grid;
  flex: none;
  place-items: center;
  width: 1.25rem;
  height: 1.25rem;
  border-radius: 4px;
  color: var(--text-muted);

  .app-icon {
    width: 0.8125rem;
    visibility: hidden;
  }

  &.unread:not(:hover) {
    background: radial-gradient(circle, var(--accent) 3.5px, transparent 4.25px);
    forced-color-adjust: none;
  }

  &:hover {
    background: var(--hover);
  }

  &:hover .app-icon,
  .tab:is(:hover, [aria-selected='true']) &:not(.unread) .app-icon {
    visibility: visible;
  }
}
</style>
