<script setup lang="ts">
/** A setting's name and explanation, with its control beside them, or below if `stacked`. */
defineProps<{ name: string; about?: string; stacked?: boolean }>();
</script>

<template>
  <label class="form-row" :class="{ stacked }">
    <span
      >{{ name }} <small v-if="about" class="muted">{{ about }}</small></span
    >
    <slot />
  </label>
</template>

<style>
.form-row {
  display: grid;
  grid-template-columns: 1fr auto;
  align-items: center;
  gap: 0.375rem 1.25rem;
  padding: 0.375rem 0;

  small {
    display: block;
    font-size: var(--size-small);
  }

  &:not(.stacked) .field {
    width: 9.5rem;
  }

  &.stacked {
    grid-template-columns: 1fr;
  }

  [type='checkbox'] {
    width: 1rem;
    height: 1rem;
    margin: 0;
  }
}
</style>
