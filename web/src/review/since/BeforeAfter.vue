<script setup lang="ts">
/** A passage as it was and as it is. A long one that was only edited shows once, so that nothing is read twice. */
import { computed, ref } from 'vue';
import type { Anchor } from '../../wire';
import { wordDiff, type Piece, type Stretch } from './wordDiff';

const { before, after, anchor = null } = defineProps<{ before: string; after: string; anchor?: Anchor | null }>();

const ONE_LINE = 72;
const LONG = 600;
const ELEMENTS = { same: 'span', quoted: 'mark', removed: 'del', added: 'ins' };

const expanded = ref(false);

const rows = computed<{ label: string; pieces: Piece[] }[]>(() => {
  const [was, is] = [tidy(before).trim(), tidy(after).trim()];
  const plain = (label: string, text: string): { label: string; pieces: Piece[] } => ({ label, pieces: [{ kind: 'same', text }] });
  if (was === is) return [plain('Reads', is)];
  if (!was || !is) return [plain(was ? 'Removed' : 'Added', was || is)];
  const pieces = wordDiff(was, is, quoteIn(was));
  if (!pieces) return [plain('Before', was), plain('After', is)];
  if (Math.max(was.length, is.length) > ONE_LINE || was.includes('\n')) return [{ label: 'Edited', pieces }];
  return [
    { label: 'Before', pieces: pieces.filter(({ kind }) => kind !== 'added') },
    { label: 'After', pieces: pieces.filter(({ kind }) => kind !== 'removed') },
  ];
});

const isLong = computed(() =>
  rows.value.some(({ pieces }) => {
    const text = pieces.map((piece) => piece.text).join('');
    return text.length > LONG || text.split('\n').length > 8;
  }),
);

/** A full line that words carry on from was only wrapped, and would look ragged at another width. */
function tidy(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/\n(?<=.{55}\n)[ \t]*(?=[\p{L}([]|`[^`])/gu, ' ');
}

/** Only where there is no doubt which words are meant, and they are not most of the passage anyway. */
function quoteIn(passage: string): Stretch | null {
  const quote = tidy(anchor?.quote ?? '');
  const start = passage.indexOf(quote);
  const isPart = quote !== '' && quote.length < passage.length / 2;
  return isPart && start >= 0 && start === passage.lastIndexOf(quote) ? { start, end: start + quote.length } : null;
}
</script>

<template>
  <dl class="before-after">
    <template v-for="{ label, pieces } in rows" :key="label">
      <dt class="review-aside">{{ label }}</dt>
      <dd class="review-text" :class="{ clamped: isLong && !expanded, muted: label === 'Before' || label === 'Removed' }" dir="auto">
        <component :is="ELEMENTS[kind]" v-for="({ kind, text }, at) in pieces" :key="at" :class="`review-${kind}`">{{ text }}</component>
      </dd>
    </template>
    <dd v-if="isLong" class="review-controls">
      <button type="button" class="button quiet small" :aria-expanded="expanded" @click="expanded = !expanded">{{ expanded ? 'Show less' : 'Show all' }}</button>
    </dd>
  </dl>
</template>

<style>
.before-after {
  display: grid;
  grid-template-columns: 3.5rem minmax(0, 1fr);
  align-items: baseline;
  gap: 0.25rem 0.5rem;
  margin: 0;
  padding: 0.5rem 0.75rem;
  border-radius: var(--radius);
  background: var(--sunken);

  dd {
    grid-column: 2;
    margin-top: 0;
    font: 0.9375rem / 1.55 var(--font-document);

    &.clamped {
      -webkit-line-clamp: 8;
    }
  }

  mark {
    background: var(--warning-tint);
    color: inherit;
    text-decoration: underline dotted var(--warning);
  }
}
</style>
