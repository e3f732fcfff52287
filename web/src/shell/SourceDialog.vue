<script setup lang="ts">
import { computed, nextTick, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { copyText } from '../session/clipboard';
import { revision, sections, view } from '../session/state';
import { messageOf } from '../session/toasts';
import { fetchText } from './commands';
import { fileName } from './paths';
import { currentSection } from './reading-position';
import SourceLines from './SourceLines.vue';
import ModalDialog from './ui/ModalDialog.vue';

const RUN_LENGTH = 200;

const box = useTemplateRef('box');
const source = shallowRef<string>();
const outcome = ref('');
const firstLine = ref(0);

const lines = computed(() => source.value?.replace(/^\uFEFF|\r?\n$/g, '').split(/\r\n?|\n/) ?? []);
const runs = computed(() =>
  Array.from({ length: Math.ceil(lines.value.length / RUN_LENGTH) }, (_, run) =>
    lines.value.slice(run * RUN_LENGTH, (run + 1) * RUN_LENGTH),
  ),
);

async function load(): Promise<void> {
  const isFirst = source.value === undefined;
  source.value = await fetchText({ type: 'source', revision: view.value?.revision ?? null });
  if (!isFirst) return;
  firstLine.value = lineOfCurrentSection();
  await nextTick();
  if (firstLine.value > 0) box.value?.querySelector(`[data-line="${firstLine.value + 1}"]`)?.scrollIntoView();
}

/** A good guess: the page does not parse Markdown. Among equal headings, it counts. */
function lineOfCurrentSection(): number {
  const heading = sections.value[currentSection.value]?.heading;
  if (!heading || currentSection.value === 0) return 0;
  const words = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
  const wanted = words(heading);
  let earlier = sections.value.slice(0, currentSection.value).filter((section) => section.heading === heading).length;
  return Math.max(
    0,
    lines.value.findIndex((line) => line.startsWith('#') && words(line) === wanted && earlier-- === 0),
  );
}

async function copy(): Promise<void> {
  outcome.value = await copyText(source.value ?? '').then(() => 'Copied', messageOf);
}

watch(revision, () => load().catch((error: unknown) => (outcome.value = messageOf(error))), { immediate: true });
</script>

<template>
  <ModalDialog :title="`Source of ${fileName(view?.path ?? '')}`" wide>
    <div ref="box" class="source">
      <SourceLines
        v-for="(run, index) in runs"
        :key="index"
        :lines="run"
        :first-number="index * RUN_LENGTH + 1"
        :starts-near="index === Math.floor(firstLine / RUN_LENGTH)"
      />
    </div>
    <template #actions>
      <span class="dialog-outcome muted" role="status">{{ outcome }}</span>
      <button type="button" class="button" @click="copy">Copy all</button>
    </template>
  </ModalDialog>
</template>

<style>
.source {
  min-height: 66vh;
}
</style>
