import { computed, shallowRef } from 'vue';
import { documentView } from '../session/stage';
import { sections } from '../session/state';
import type { BlockId } from '../wire';

const topBlock = shallowRef<BlockId | null>(documentView.place()?.block ?? null);
documentView.on('topBlock', (block) => (topBlock.value = block));

/** The index of the section at the top of the screen, or -1 above the first heading. */
export const currentSection = computed(() => {
  const top = topBlock.value === null ? 0 : documentView.indexOf(topBlock.value);
  let [low, high] = [0, sections.value.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const block = sections.value[middle]?.block;
    if (block !== undefined && documentView.indexOf(block) <= top) low = middle + 1;
    else high = middle;
  }
  return low - 1;
});
