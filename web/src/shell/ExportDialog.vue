<script setup lang="ts">
import { ref } from 'vue';
import { copyText } from '../session/clipboard';
import { ask, onDocument } from '../session/requests';
import { view } from '../session/state';
import { messageOf } from '../session/toasts';
import type { ExportFormat } from '../wire';
import { fetchText } from './commands';
import { fileName } from './paths';
import AppIcon from './ui/AppIcon.vue';
import ModalDialog from './ui/ModalDialog.vue';

defineEmits<{ close: [] }>();

const FORMATS: Record<ExportFormat, { name: string; about: string; suffix: string }> = {
  prompt: { name: 'Feedback as a prompt', about: 'To paste into any agent', suffix: '.feedback.txt' },
  report: { name: 'Review report', about: 'Sections and comments, in Markdown', suffix: '.review-report.md' },
  inline: { name: 'Inline comments', about: 'The document with each comment beside its text', suffix: '.reviewed.md' },
  html: { name: 'Web page', about: 'One self-contained HTML file', suffix: '.html' },
  final: { name: 'Final text', about: 'Every tracked change accepted', suffix: '.final.md' },
  original: { name: 'Original text', about: 'Every tracked change rejected', suffix: '.original.md' },
  json: { name: 'JSON', about: 'Comments and sections, for scripts', suffix: '.annotations.json' },
  sarif: { name: 'SARIF', about: 'For code scanning tools', suffix: '.annotations.sarif' },
  jsonl: { name: 'JSONL edits', about: 'A batch for “markdown-mcp apply”', suffix: '.edits.jsonl' },
  sidecar: { name: 'Sidecar', about: 'Annotations in mdprobe’s YAML', suffix: '.annotations.yaml' },
};

const outcome = ref('');

async function report(work: Promise<string>): Promise<void> {
  outcome.value = await work.catch(messageOf);
}

async function copy(format: ExportFormat): Promise<string> {
  await copyText(await fetchText({ type: 'export', format }));
  return `Copied: ${FORMATS[format].name}`;
}

async function download(format: ExportFormat): Promise<string> {
  const link = document.createElement('a');
  link.download = fileName(view.value?.path ?? '').replace(/\.[^.]*$/, '') + FORMATS[format].suffix;
  link.href = URL.createObjectURL(
    new Blob([await fetchText({ type: 'export', format })], { type: 'application/octet-stream' }),
  );
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return `Downloaded ${link.download}`;
}

async function writeSidecar(path: string): Promise<string> {
  return `Wrote ${fileName((await ask(onDocument(path, { type: 'writeSidecar' }), 'sidecar')).path)}`;
}
</script>

<template>
  <ModalDialog title="Export" @close="$emit('close')">
    <ul class="formats">
      <li v-for="({ name, about }, format) in FORMATS" :key="format">
        <span
          >{{ name }}<small class="muted">{{ about }}</small></span
        >
        <button
          v-if="format === 'sidecar' && view"
          type="button"
          class="button quiet small"
          @click="report(writeSidecar(view.path))"
        >
          Keep beside the file
        </button>
        <button
          type="button"
          class="button quiet icon"
          :aria-label="`Copy ${name}`"
          title="Copy"
          @click="report(copy(format))"
        >
          <AppIcon name="copy" />
        </button>
        <button
          type="button"
          class="button quiet icon"
          :aria-label="`Download ${name}`"
          title="Download"
          @click="report(download(format))"
        >
          <AppIcon name="download" />
        </button>
      </li>
    </ul>
    <template #actions>
      <span class="dialog-outcome muted" role="status">{{ outcome }}</span>
      <button type="button" class="button" @click="$emit('close')">Done</button>
    </template>
  </ModalDialog>
</template>

<style>
.formats {
  padding: 0;
  list-style: none;

  li {
    display: flex;
    align-items: center;
    margin-right: -0.5rem;
    padding: 0.3125rem 0;
  }

  li > span {
    flex: 1;
  }

  small {
    display: block;
    font-size: var(--size-small);
  }
}
</style>
