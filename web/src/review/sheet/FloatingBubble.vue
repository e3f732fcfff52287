<script setup lang="ts">
/** A few buttons under a line of text, kept within the sheet. Pressing one leaves the selection alone. */
import type { Box } from '../geometry';

defineProps<{ box: Box; label: string }>();
</script>

<template>
  <div
    class="review-bubble card floating under-text"
    role="group"
    :aria-label="label"
    :style="{ top: `${box.bottom + 6}px`, left: `clamp(7.5rem, ${(box.left + box.right) / 2}px, 100% - 7.5rem)` }"
    @mousedown.prevent
  >
    <slot />
  </div>
</template>

<style>
.under-text {
  z-index: 1;
  translate: -50%;
}
</style>
