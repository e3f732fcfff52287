<script setup lang="ts">
/** Files, headings, full text and commands behind one field. */
import { computed, ref, shallowRef, useId, useTemplateRef, watch } from 'vue';
import { bindings, isComposing } from '../session/keys';
import { loadPart } from '../session/parts';
import { ask } from '../session/requests';
import { tabs } from '../session/state';
import { messageOf, reportFailure } from '../session/toasts';
import type { BlockId, SearchHit } from '../wire';
import { allCommands, commands, isAvailable, type ShellCommand } from './commands';
import { jumpTo } from './navigation';
import { distinguishingFolders, fileName } from './paths';
import AppIcon from './ui/AppIcon.vue';
import type { IconName } from './ui/icons';
import { keyName } from './ui/key-names';
import ModalDialog from './ui/ModalDialog.vue';

interface Choice {
  icon: IconName;
  text: string;
  detail: string;
  run: () => void;
}

const emit = defineEmits<{ close: [] }>();

const id = useId();
const list = useTemplateRef('list');
const query = ref('');
const cursor = ref(0);
const failure = ref('');
/** The hub's latest answer, and the query that it answers. */
const found = shallowRef<{ query: string; hits: SearchHit[] }>({ query: '', hits: [] });
let searching: Promise<void> | undefined;

const choices = computed((): Choice[] => {
  const wanted = found.value.query.toLowerCase();
  const hits = wanted
    ? found.value.hits
    : tabs.value.map(({ path }): SearchHit => ({ path, kind: 'file', text: '', block: null }));
  const folders = distinguishingFolders([...new Set([...tabs.value, ...hits].map(({ path }) => path))]);
  const ofHit = ({ path, kind, text, block }: SearchHit): Choice => ({
    icon: kind,
    text: kind === 'file' ? fileName(path) : text,
    detail: [folders.get(path), kind !== 'file' && fileName(path)].filter(Boolean).join('/'),
    run: () => void go(path, block, kind === 'text' ? found.value.query : '').catch(reportFailure),
  });
  const matching = offeredCommands().filter(({ label }) => wanted && label.toLowerCase().includes(wanted));
  return [
    ...hits.filter(({ kind }) => kind !== 'text').map(ofHit),
    ...matching.map(({ label, key, run }): Choice => ({ icon: 'right', text: label, detail: keyName(key ?? ''), run })),
    ...hits.filter(({ kind }) => kind === 'text').map(ofHit),
  ];
});

async function go(path: string, block: BlockId | null, phrase: string): Promise<void> {
  await jumpTo(path, block);
  if (phrase && block !== null) (await loadPart(() => import('./select-match'))).selectMatch(block, phrase);
}

function offeredCommands(): ShellCommand[] {
  const bound = bindings.value.flatMap(({ run, ...binding }) =>
    run && binding.key !== commands.palette.key ? { ...binding, run: () => run(new KeyboardEvent('keydown')) } : [],
  );
  return [...bound, ...allCommands.filter(({ key }) => !key)].filter(isAvailable);
}

/** One search at a time: when it ends, the next is for whatever has been typed by then. */
async function searchUntilCurrent(): Promise<void> {
  while (found.value.query !== query.value.trim()) {
    const asked = query.value.trim();
    let hits: SearchHit[] = [];
    failure.value = '';
    try {
      if (asked) ({ hits } = await ask({ type: 'search', query: asked }, 'hits'));
    } catch (error) {
      failure.value = messageOf(error);
    }
    found.value = { query: asked, hits };
    cursor.value = 0;
  }
}

function choose(choice: Choice | undefined): void {
  if (!choice) return;
  emit('close');
  // After the dialog has gone and has given the focus back.
  setTimeout(choice.run);
}

async function onKey(event: KeyboardEvent): Promise<void> {
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
  if (step === undefined || isComposing(event)) return;
  event.preventDefault();
  await searching;
  if (step === 0) return choose(choices.value[cursor.value]);
  cursor.value = (cursor.value + step + choices.value.length) % Math.max(1, choices.value.length);
  list.value?.children[cursor.value]?.scrollIntoView({ block: 'nearest' });
}

function splitAtMatch(text: string): [before: string, match: string, after: string] {
  const { query: wanted } = found.value;
  const at = text.toLowerCase().indexOf(wanted.toLowerCase());
  return at < 0
    ? [text, '', '']
    : [text.slice(0, at), text.slice(at, at + wanted.length), text.slice(at + wanted.length)];
}

watch(query, () => (searching ??= searchUntilCurrent().finally(() => (searching = undefined))));
</script>

<template>
  <ModalDialog class="palette" title="Search" bare @close="emit('close')">
    <div class="palette-field">
      <AppIcon name="search" />
      <input
        v-model="query"
        role="combobox"
        aria-label="Search"
        placeholder="Search files, headings, text and commands"
        autocomplete="off"
        spellcheck="false"
        autofocus
        :aria-expanded="choices.length > 0"
        :aria-controls="id"
        :aria-activedescendant="choices.length > 0 ? `${id}-option${cursor}` : undefined"
        @keydown="onKey"
      />
    </div>
    <ul v-show="choices.length > 0" :id="id" ref="list" role="listbox" aria-label="Results">
      <li
        v-for="(choice, index) in choices"
        :id="`${id}-option${index}`"
        :key="index"
        role="option"
        :aria-selected="index === cursor"
        @pointermove="cursor = index"
        @click="choose(choice)"
      >
        <AppIcon :name="choice.icon" />
        <span class="palette-text truncated">
          <component :is="part === 1 ? 'b' : 'span'" v-for="(text, part) in splitAtMatch(choice.text)" :key="part">{{
            text
          }}</component>
        </span>
        <small class="muted truncated">{{ choice.detail }}</small>
      </li>
    </ul>
    <p v-if="failure || (found.query && choices.length === 0)" class="muted" role="status">
      {{ failure || 'Nothing matches.' }}
    </p>
  </ModalDialog>
</template>

<style>
.dialog.palette {
  width: min(40rem, 100vw - 1.5rem);
  max-height: min(30rem, 80vh);

  .app-icon {
    color: var(--text-muted);
  }

  ul,
  p {
    margin: 0;
    padding: 0.375rem;
    border-top: 1px solid var(--line);
    overflow-y: auto;
  }

  p {
    padding: 0.875rem 1rem;
  }

  li {
    display: flex;
    align-items: center;
    gap: 0.625rem;
    height: 2.25rem;
    padding: 0 0.625rem;
    border-radius: var(--radius);
    cursor: pointer;

    &[aria-selected='true'] {
      outline: 1px solid transparent;
      background: var(--accent-tint);
    }
  }

  small {
    max-width: 35%;
    font-size: var(--size-small);
  }
}

.palette-field {
  display: flex;
  align-items: center;
  gap: 0.625rem;
  padding: 0 1rem;

  input {
    flex: 1;
    min-width: 0;
    height: 3.125rem;
    padding: 0;
    border: 0;
    outline: none;
    background: none;
    color: inherit;
    font: 1rem var(--font-interface);

    &::placeholder {
      color: var(--text-muted);
    }
  }
}

.palette-text {
  flex: 1;
}
</style>
