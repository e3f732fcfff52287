<script setup lang="ts">
import type { Theme } from '../wire';
import FormRow from './ui/FormRow.vue';

const theme = defineModel<Theme>({ required: true });
</script>

<template>
  <FormRow name="Theme">
    <select v-model="theme" class="field">
      <option value="system">System</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  </FormRow>
</template>
