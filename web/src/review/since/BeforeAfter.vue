<script setup lang="ts">
/** A passage as it was and as it is. A long one that was only edited shows once, so that nothing is read twice. */
import { computed, ref } from 'vue';
import { wordDiff, type Piece, type Stretch } from './wordDiff';

/** `about` is the part that the person pointed at: a comment's words, or a section's heading. */
const { before, after, about = '' } = defineProps<{ before: string; after: string; about?: string }>();

const ONE_LINE = 72;
const LONG = 600;
const CUT = '… ';
const ELEMENTS = { same: 'span', quoted: 'mark', removed: 'del', added: 'ins' };

const expanded = ref(false);

const rows = computed<{ label: string; pieces: Piece[] }[]>(() => {
  const [was, is] = [tidy(before).trim(), tidy(after).trim()];
  const plain = (label: string, text: string): { label: string; pieces: Piece[] } => ({
    label,
    pieces: [{ kind: 'same', text }],
  });
  if (was === is) return [plain('Reads', is)];
  if (!was) return [plain('Added', is)];
  if (!is) return [{ label: 'Removed', pieces: fromQuote(was) }];
  const pieces = wordDiff(was, is, quoteIn(was));
  if (!pieces) return [{ label: 'Before', pieces: fromQuote(was) }, plain('After', is)];
  if (Math.max(was.length, is.length) > ONE_LINE || was.includes('\n')) return [{ label: 'Edited', pieces }];
  return [
    { label: 'Before', pieces: pieces.filter(({ kind }) => kind !== 'added') },
    { label: 'After', pieces: pieces.filter(({ kind }) => kind !== 'removed') },
  ];
});

const isLong = computed(() =>
  rows.value.some(({ pieces }) => pieces[0]?.text === CUT || overflows(pieces.map(({ text }) => text).join(''))),
);

function overflows(text: string): boolean {
  return text.length > LONG || text.split('\n').length > 8;
}

/** Marks the person's words, and starts at their line where the clamp would hide them. */
function fromQuote(passage: string): Piece[] {
  const { start, end } = quoteIn(passage) ?? { start: 0, end: 0 };
  const isHidden = !expanded.value && overflows(passage.slice(0, start));
  const from = isHidden ? Math.max(passage.lastIndexOf('\n', start) + 1, start - ONE_LINE) : 0;
  const pieces: Piece[] = [
    { kind: 'same', text: isHidden ? CUT : '' },
    { kind: 'same', text: passage.slice(from, start).toWellFormed() },
    { kind: 'quoted', text: passage.slice(start, end) },
    { kind: 'same', text: passage.slice(end) },
  ];
  return pieces.filter(({ text }) => text !== '');
}

/** A full line that words carry on from was only wrapped, and would look ragged at another width. Blank lines only take room. */
function tidy(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/\n(?<=.{55}\n)[ \t]*(?=[\p{L}([]|`[^`])/gu, ' ')
    .replace(/\n\s*\n/g, '\n');
}

/** Only where there is no doubt which words are meant, and they are not most of the passage anyway. */
function quoteIn(passage: string): Stretch | null {
  const quote = tidy(about);
  const start = passage.indexOf(quote);
  const isPart = quote !== '' && quote.length < passage.length / 2;
  return isPart && start >= 0 && start === passage.lastIndexOf(quote) ? { start, end: start + quote.length } : null;
}
</script>

<template>
  <dl class="before-after">
    <template v-for="{ label, pieces } in rows" :key="label">
      <dt class="review-aside">{{ label }}</dt>
      <dd
        class="review-text"
        :class="{ clamped: isLong && !expanded, muted: label === 'Before' || label === 'Removed' }"
        dir="auto"
      >
        <component :is="ELEMENTS[kind]" v-for="({ kind, text }, at) in pieces" :key="at" :class="`review-${kind}`">{{
          text
        }}</component>
      </dd>
    </template>
    <dd v-if="isLong || expanded" class="review-controls">
      <button type="button" class="button quiet small" :aria-expanded="expanded" @click="expanded = !expanded">
        {{ expanded ? 'Show less' : 'Show all' }}
      </button>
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

  dd + dt,
  dd + dt + dd {
    padding-top: 0.25rem;
  }

  @media (width < 36rem) {
    display: block;

    dd {
      margin-inline: 0;
    }
  }

  mark {
    background: var(--warning-tint);
    color: inherit;
    text-decoration: underline dotted var(--warning);
  }
}
</style>
