<script setup lang="ts">
import { icons, type IconName } from './icons';

defineProps<{ name: IconName }>();
</script>

<template>
  <svg class="app-icon" viewBox="0 0 16 16" aria-hidden="true"><path :d="icons[name]" /></svg>
</template>

<style>
.app-icon {
  flex: none;
  width: 1rem;
  height: 1rem;
  fill: none;
  stroke: currentcolor;
  stroke-width: 1.4;
  stroke-linecap: round;
  stroke-linejoin: round;
}
</style>
