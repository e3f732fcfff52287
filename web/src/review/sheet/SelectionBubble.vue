<script setup lang="ts">
/** Offers a comment or a suggested edit on the selected text. Its keys fall back on the focused block. */
import { computed, onScopeDispose, shallowRef } from 'vue';
import { useKeys } from '../../session/keys';
import { documentView } from '../../session/stage';
import AppIcon from '../../shell/ui/AppIcon.vue';
import type { Selected } from '../../view';
import { boxOfSpanEnd } from '../geometry';
import { startComment } from '../rail/cards';
import FloatingBubble from './FloatingBubble.vue';

const selected = shallowRef(documentView.selection());
const box = computed(
  () => selected.value && boxOfSpanEnd({ start: lastBlockStart(selected.value), end: selected.value.span.end }),
);

/** The bubble would get in the way of a selection that is still being dragged out. */
let dragging = false;
const listening = new AbortController();
onScopeDispose(() => listening.abort());
for (const type of ['mousedown', 'mouseup', 'dragend', 'selectionchange']) {
  document.addEventListener(type, follow, { signal: listening.signal });
}

function follow(event: Event): void {
  if (event.type !== 'selectionchange')
    dragging = event.type === 'mousedown' && !event.defaultPrevented && (event as MouseEvent).button === 0;
  selected.value = dragging ? null : documentView.selection();
}

/** Measuring all of a long selection would lay out the whole of it. */
function lastBlockStart({ span: { start, end } }: Selected): Selected['span']['start'] {
  return start.block === end.block || end.offset === 0 ? start : { block: end.block, offset: 0 };
}

function subject(): Selected | null {
  const block = documentView.focusedBlock();
  return documentView.selection() ?? (block === null ? null : documentView.selectBlock(block));
}

function comment(): void {
  startComment(subject());
}

function suggest(): void {
  const on = subject();
  if (on) startComment(on, { type: 'replace', text: on.selection.quote });
}

useKeys([
  { key: 'c', label: 'Comment on the selection or block', group: 'Comments', run: comment },
  { key: 'C', label: 'Comment on the whole document', group: 'Comments', run: () => startComment(null) },
  { key: 'e', label: 'Suggest an edit', group: 'Comments', run: suggest },
]);
</script>

<template>
  <FloatingBubble v-if="box" :box label="Selection">
    <button type="button" class="button quiet small" @click="comment">
      <AppIcon name="addComment" />Comment<kbd aria-hidden="true">c</kbd>
    </button>
    <button type="button" class="button quiet small" @click="suggest">
      Suggest edit<kbd aria-hidden="true">e</kbd>
    </button>
  </FloatingBubble>
</template>
