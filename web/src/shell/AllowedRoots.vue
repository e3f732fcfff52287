<script setup lang="ts">
import { ref, watch } from 'vue';
import FormRow from './ui/FormRow.vue';

const roots = defineModel<string[]>({ required: true });
const text = ref(roots.value.join('\n'));
watch(
  text,
  () =>
    (roots.value = text.value
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean)),
);
</script>

<template>
  <FormRow name="Allowed folders" about="One absolute path a line. Empty allows any Markdown file." stacked>
    <textarea v-model="text" class="field" rows="2" spellcheck="false" />
  </FormRow>
</template>
