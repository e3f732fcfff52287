<script setup lang="ts">
import ModalDialog from './ModalDialog.vue';

const { cancel = 'Cancel' } = defineProps<{ title: string; action: string; cancel?: string }>();
defineEmits<{ confirm: []; close: [] }>();
</script>

<template>
  <ModalDialog :title="title" @close="$emit('close')">
    <p><slot /></p>
    <template #actions>
      <button type="button" class="button" autofocus @click="$emit('close')">{{ cancel }}</button>
      <button type="button" class="button primary" @click="$emit('confirm')">{{ action }}</button>
    </template>
  </ModalDialog>
</template>
