<script setup lang="ts">
/** What the sheet says when it has no text. */
import { computed, watchEffect } from 'vue';
import { dropOldText } from '../session/stage';
import { activeTab, connection, environment, revision, tabs, viewFault } from '../session/state';
import { fileName } from './paths';

interface Message {
  title: string;
  text: string;
  code?: string;
}

const message = computed((): Message | undefined => {
  if (revision.value) return undefined;
  const tab = activeTab.value;
  if (tab?.state.type === 'waiting') {
    return {
      title: `Waiting for ${fileName(tab.path)}`,
      text: 'It appears here as soon as it is written.',
      code: tab.path,
    };
  }
  if (connection.value === 'noAccess') {
    return {
      title: 'This page needs a fresh link',
      text: 'A link lets a new browser in for an hour. This command prints another:',
      code: 'markdown-mcp status',
    };
  }
  if (connection.value === 'offline') {
    return {
      title: 'Not connected',
      text: 'The page reconnects as soon as an agent starts the hub, or you do:',
      code: 'markdown-mcp FILE',
    };
  }
  if (tab?.state.type === 'deleted')
    return { title: `${fileName(tab.path)} was deleted`, text: 'It appears again if it is written.', code: tab.path };
  if (tab?.state.type === 'unreadable')
    return { title: `${fileName(tab.path)} cannot be shown`, text: tab.state.reason };
  if (viewFault.value) return { title: 'This file cannot be shown', text: viewFault.value.message };
  if (!environment.value || tabs.value.length > 0) return undefined;
  if (environment.value.folders.length > 0)
    return { title: 'Choose a file', text: 'Pick one from the folder tree, or search for it.' };
  return {
    title: 'Nothing to read yet',
    text: 'Files appear here when an agent previews them, or when you run:',
    code: 'markdown-mcp FILE',
  };
});

watchEffect(() => message.value && dropOldText());
</script>

<template>
  <div v-if="message" class="empty-sheet" role="status">
    <h1>{{ message.title }}</h1>
    <p>{{ message.text }}</p>
    <code v-if="message.code">{{ message.code }}</code>
  </div>
</template>

<style>
.empty-sheet {
  position: absolute;
  z-index: 1;
  inset: 24vh var(--sheet-padding) auto;
  text-align: center;
  overflow-wrap: anywhere;

  h1 {
    margin: 0;
    font: 500 1.5rem / 1.3 var(--font-document);
  }

  p {
    margin: 0.625rem 0 1.125rem;
    color: var(--text-muted);
  }

  code {
    display: inline-block;
    padding: 0.375rem 0.75rem;
    border-radius: var(--radius);
    background: var(--sunken);
    font: var(--size-small) / 1.5 var(--font-code);
    user-select: all;
  }
}
</style>
