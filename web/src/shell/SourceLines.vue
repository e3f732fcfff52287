<script setup lang="ts">
/** A run of source lines. Far from the screen it is one text node, which the browser's find still reaches. */
import { ref } from 'vue';

const { lines } = defineProps<{ lines: string[]; firstNumber: number; startsNear: boolean }>();
const cameNear = ref(false);

function notice(event: Event): void {
  cameNear.value ||= !(event as ContentVisibilityAutoStateChangeEvent).skipped;
}
</script>

<template>
  <div
    class="source-lines"
    :style="{ containIntrinsicHeight: `auto ${lines.length * 1.3}rem` }"
    @contentvisibilityautostatechange="notice"
  >
    <template v-if="startsNear || cameNear">
      <div v-for="(line, index) in lines" :key="index" :data-line="firstNumber + index">{{ line + '\n' }}</div>
    </template>
    <template v-else>{{ lines.join('\n') }}</template>
  </div>
</template>

<style>
.source-lines {
  padding-left: 3.75rem;
  content-visibility: auto;
  font: 0.8125rem / 1.3rem var(--font-code);
  overflow-wrap: anywhere;
  tab-size: 4;
  white-space: pre-wrap;

  div::before {
    content: attr(data-line) / '';
    position: absolute;
    left: 0;
    width: 2.75rem;
    color: var(--text-muted);
    font-size: 0.71875rem;
    text-align: right;
    white-space: nowrap;
  }
}
</style>
