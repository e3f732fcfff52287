<script setup lang="ts">
import { computed } from 'vue';
import { bindings, type KeyBinding } from '../session/keys';
import { keyName } from './ui/key-names';
import ModalDialog from './ui/ModalDialog.vue';

const groups = computed(() => {
  const byName = new Map<string, KeyBinding[]>();
  for (const binding of bindings.value) byName.set(binding.group, [...(byName.get(binding.group) ?? []), binding]);
  return byName;
});
</script>

<template>
  <ModalDialog title="Keyboard shortcuts" wide>
    <div class="shortcuts">
      <section v-for="[group, members] in groups" :key="group">
        <h3>{{ group }}</h3>
        <dl>
          <div v-for="{ key, label } in members" :key="key + label">
            <dt>{{ label }}</dt>
            <dd>
              <kbd>{{ keyName(key) }}</kbd>
            </dd>
          </div>
        </dl>
      </section>
    </div>
  </ModalDialog>
</template>

<style>
.shortcuts {
  columns: 14rem;
  column-gap: 2.5rem;

  section {
    padding-bottom: 1.125rem;
    break-inside: avoid;
  }

  h3 {
    margin: 0 0 0.25rem;
    color: var(--text-muted);
    font-size: var(--size-small);
    font-weight: 600;
  }

  dl,
  dd {
    margin: 0;
  }

  dl div {
    display: flex;
    justify-content: space-between;
    gap: 1rem;
    padding: 0.1875rem 0;
  }
}
</style>
