<script setup lang="ts">
/** The document's append-only log, newest first. */
import { computed, ref, shallowRef, watch } from 'vue';
import { ask, onDocument } from '../../session/requests';
import { sections, status, threads } from '../../session/state';
import { messageOf } from '../../session/toasts';
import ModalDialog from '../../shell/ui/ModalDialog.vue';
import { exactTime, timeAgo } from '../../shell/ui/time';
import type { Event, LogEntry } from '../../wire';
import { path } from '../actions';
import { threadById } from '../threads/threads';

defineEmits<{ close: [] }>();

const STRETCH = 200;
const THREAD_VERBS = { open: 'reopened', resolved: 'resolved', archived: 'archived', deleted: 'deleted' };
const SECTION_VERBS = { approved: 'approved', rejected: 'rejected', pending: 'reset' };
const CHANNELS = { page: 'on the page', http: 'over HTTP', socket: 'over the local socket' };

const entries = shallowRef<LogEntry[] | null>(null);
const failure = ref<string | null>(null);
const limit = ref(STRETCH);
const shown = computed(() =>
  (entries.value ?? []).slice(0, limit.value).map((entry) => ({ ...entry, ...describe(entry) })),
);

watch([threads, sections, status], load, { immediate: true });

async function load(): Promise<void> {
  if (path.value === null) return;
  try {
    const answer = await ask(onDocument(path.value, { type: 'log' }), 'log');
    entries.value = answer.entries.toSorted((a, b) => b.sequence - a.sequence);
    failure.value = null;
  } catch (error) {
    failure.value = messageOf(error);
  }
}

function describe({ event, channel }: LogEntry): { did: string; said?: string | null } {
  switch (event.type) {
    case 'roundOpened':
      return { did: `opened round ${event.round}`, said: event.note };
    case 'verdict':
      return {
        did: `${event.outcome === 'approve' ? 'approved' : 'requested changes in'} round ${event.round}, ${CHANNELS[channel]}`,
        said: event.note,
      };
    case 'dismissed':
      return { did: `dismissed round ${event.round}` };
    case 'commented':
      return {
        did: `commented on ${excerpt(threadById.value.get(event.thread)?.anchor?.quote) ?? 'the document'}`,
        said: event.text,
      };
    case 'replied':
      return {
        did: `replied to ${nameOf(event)}${event.addressed ? ', and claimed it addressed' : ''}`,
        said: event.text,
      };
    case 'edited':
      return { did: `edited ${nameOf(event)}`, said: event.text };
    case 'statusSet':
      return { did: `${THREAD_VERBS[event.status]} ${nameOf(event)}` };
    case 'sectionSet':
      return { did: `${SECTION_VERBS[event.status]} the section “${event.heading}”` };
  }
}

function nameOf({ thread }: Extract<Event, { thread: string }>): string {
  return excerpt(threadById.value.get(thread)?.comment) ?? 'a comment';
}

function excerpt(text: string | undefined): string | undefined {
  const characters = [...(text ?? '').slice(0, 200)];
  return text ? `“${characters.slice(0, 48).join('')}${characters.length > 48 ? '…' : ''}”` : undefined;
}
</script>

<template>
  <ModalDialog title="Review log" @close="$emit('close')">
    <p v-if="failure" class="review-warning" role="alert">{{ failure }}</p>
    <p v-if="entries?.length === 0" class="muted">Nothing has happened yet.</p>
    <ol v-else class="review-log" tabindex="0" aria-label="Entries, newest first">
      <li v-for="entry in shown" :key="entry.sequence" :class="{ milestone: 'round' in entry.event }">
        <span
          ><b>{{ entry.author }}</b> {{ entry.did }}</span
        >
        <time class="review-aside" :datetime="entry.at" :title="exactTime(entry.at)">{{ timeAgo(entry.at) }}</time>
        <p v-if="entry.said" class="review-text muted" dir="auto">{{ entry.said }}</p>
      </li>
    </ol>
    <button v-if="entries && entries.length > limit" type="button" class="button small" @click="limit += STRETCH">
      Show older entries
    </button>
  </ModalDialog>
</template>

<style>
.review-log {
  padding: 0;
  list-style: none;

  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 0.125rem 1rem;
    padding: 0.375rem 0.625rem;
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }

  b {
    font-weight: 600;
  }

  .milestone {
    margin-block: 0.25rem;
    background: var(--hover);
  }
}
</style>
