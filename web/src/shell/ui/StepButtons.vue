<script setup lang="ts">
/** Previous and next, for a bar that steps through things in the document. */
import AppIcon from './AppIcon.vue';

defineProps<{ noun: string; previousKey: string; nextKey: string }>();
defineEmits<{ step: [direction: 1 | -1] }>();
</script>

<template>
  <button
    type="button"
    class="button quiet small icon"
    :aria-label="`Previous ${noun}`"
    :title="`Previous ${noun} (${previousKey})`"
    @click="$emit('step', -1)"
  >
    <AppIcon name="up" />
  </button>
  <button
    type="button"
    class="button quiet small icon"
    :aria-label="`Next ${noun}`"
    :title="`Next ${noun} (${nextKey})`"
    @click="$emit('step', 1)"
  >
    <AppIcon name="down" />
  </button>
</template>
