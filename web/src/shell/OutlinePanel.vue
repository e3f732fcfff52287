<script setup lang="ts">
import { computed, onUnmounted, shallowRef } from 'vue';
import { documentView } from '../session/stage';
import { revision, sections, view } from '../session/state';
import { reportFailure } from '../session/toasts';
import type { Section } from '../wire';
import { jumpTo } from './navigation';
import { leaveDrawer } from './panels';
import { currentSection } from './reading-position';
import AppIcon from './ui/AppIcon.vue';
import TreeList from './ui/TreeList.vue';

const rows = computed(() => {
  // A lone title at the top would only push every other row to the right.
  const [first, ...rest] = sections.value;
  const topLevel = rest.reduce(
    (least, { level }) => Math.min(least, level),
    first?.level === 1 ? 6 : (first?.level ?? 1),
  );
  return sections.value.map((section) => ({
    id: section.slug,
    label: section.heading || 'Untitled',
    level: Math.max(1, section.level - topLevel + 1),
    section,
  }));
});

const tasks = shallowRef(documentView.tasks());
onUnmounted(documentView.on('tasks', (progress) => (tasks.value = progress)));

/** The last headings cannot reach the top of the screen, so at the end the one that was chosen counts. */
const chosen = shallowRef<Section['block']>();
const current = computed(() => {
  const index = sections.value.findIndex(({ block }) => block === chosen.value);
  return index > currentSection.value && scrollY + innerHeight > document.documentElement.scrollHeight - 2
    ? index
    : currentSection.value;
});

function go({ section }: { section: Section }): void {
  chosen.value = section.block;
  if (view.value) jumpTo(view.value.path, section.block).catch(reportFailure);
  leaveDrawer();
}
</script>

<template>
  <TreeList v-if="rows.length > 0" v-slot="{ row }" label="Outline" :rows="rows" :current @choose="go">
    <span
      v-if="row.section.status !== 'pending'"
      class="outline-status"
      :class="row.section.status"
      role="img"
      :aria-label="row.section.status"
    >
      <AppIcon :name="row.section.status === 'approved' ? 'check' : 'close'" />
    </span>
  </TreeList>
  <p v-else class="panel-note">{{ revision ? 'No headings' : '' }}</p>
  <label v-if="tasks.total > 0" class="task-progress">
    {{ tasks.done }} of {{ tasks.total }} {{ tasks.total === 1 ? 'task' : 'tasks' }} done
    <progress :value="tasks.done" :max="tasks.total" />
  </label>
</template>

<style>
.outline-status {
  display: flex;
  color: var(--danger);

  &.approved {
    color: var(--success);
  }
}

.task-progress {
  padding: 0.75rem 0.8125rem 0.5rem;
  color: var(--text-muted);
  font-size: var(--size-small);

  progress {
    display: block;
    width: 100%;
    max-width: 11rem;
    height: 3px;
    margin-top: 0.375rem;
    border: 0;
    background: var(--line);
    appearance: none;

    &::-webkit-progress-bar {
      background: none;
    }

    &::-webkit-progress-value {
      background: var(--accent);
    }

    &::-moz-progress-bar {
      background: var(--accent);
    }
  }
}
</style>
