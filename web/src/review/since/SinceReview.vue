<script setup lang="ts">
/** The head of a later round: what became of each comment, and what else changed. */
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import { useKeys } from '../../session/keys';
import { documentView } from '../../session/stage';
import { status } from '../../session/state';
import AppIcon from '../../shell/ui/AppIcon.vue';
import { timeAgo } from '../../shell/ui/time';
import { setStatusQuietly } from '../threads/threads';
import AgentRequest from '../verdict/AgentRequest.vue';
import { reviewDialog } from '../verdict/round';
import { count } from '../wording';
import FoldLines from './FoldLines.vue';
import { useFolds } from './folds';
import OutcomeItem from './OutcomeItem.vue';
import { FINDING_NAMES, useOutcomes, type Finding, type Outcome } from './outcomes';
import { setOpen, sinceWantsFocus } from './panel';
import PassageItem from './PassageItem.vue';

const STRETCH = 30;
const UNDONE = {
  applied: 'You applied this edit',
  accepted: 'You accepted this change',
  rejected: 'You rejected this change',
};

const panel = useTemplateRef('panel');
const { since, outcomes, failure } = useOutcomes();
const { foldable, runs, foldAll, unfold } = useFolds();
const outcomeLimit = ref(STRETCH);
const rejectedLimit = ref(STRETCH / 3);
const unrequestedLimit = ref(STRETCH / 3);

const verdict = computed(() => status.value?.decidedRound?.verdict);
const unresolved = computed(() => outcomes.value.filter(({ thread }) => thread.status === 'open'));
const foldedCount = computed(() => runs.value.reduce((sum, { sections }) => sum + sections.length, 0));
const findings = computed(() => [
  ...outcomes.value.map(({ finding }) => finding),
  ...(since.value?.rejected ?? []).map(({ fate }) => fate),
]);
const tally = computed(() =>
  (Object.keys(FINDING_NAMES) as Finding[])
    .map((finding) => ({ finding, amount: findings.value.filter((found) => found === finding).length }))
    .filter(({ amount }) => amount > 0),
);

function items(): HTMLElement[] {
  return [...(panel.value?.querySelectorAll<HTMLElement>('.since-item') ?? [])];
}

function focusedItem(): HTMLElement | undefined {
  return items().find((item) => item.contains(document.activeElement));
}

function focus(item: HTMLElement | undefined): void {
  item?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: 'nearest' });
}

function step(direction: 1 | -1): void {
  const [all, current] = [items(), focusedItem()];
  const next = all[current ? all.indexOf(current) + direction : 0];
  if (next || direction === -1) return focus(next);
  documentView.element.focus({ preventScroll: true });
  documentView.element.scrollIntoView();
  documentView.stepBlock(1);
}

function toggle({ thread }: Outcome): void {
  setStatusQuietly(thread, thread.status === 'open' ? 'resolved' : 'open');
}

/** Resolving moves on to the next open comment, so that `r r r` works through the list. */
function toggleFocused(): void {
  const at = outcomes.value.findIndex(({ thread }) => thread.id === focusedItem()?.dataset.thread);
  const outcome = outcomes.value[at];
  if (!outcome) return;
  toggle(outcome);
  const next =
    outcome.thread.status === 'open' && outcomes.value.slice(at + 1).find(({ thread }) => thread.status === 'open');
  focus(items().find((item) => item.dataset.thread === (next || outcome).thread.id));
}

watch(
  () => sinceWantsFocus.value && (since.value !== null || failure.value !== null),
  async (wanted) => {
    if (!wanted) return;
    sinceWantsFocus.value = false;
    await nextTick();
    (items().find((item) => !item.matches('.settled')) ?? panel.value)?.focus({ preventScroll: true });
    scrollTo({ top: 0 });
  },
);

const when = (): boolean => panel.value?.contains(document.activeElement) ?? false;
const group = 'Since your review';
useKeys([
  { key: 'j', label: 'Next item', group, when, run: () => step(1) },
  { key: 'k', label: 'Previous item', group, when, run: () => step(-1) },
  { key: 'r', label: 'Resolve or reopen, and move on', group, when, run: toggleFocused },
]);
</script>

<template>
  <section id="since" ref="panel" class="since" tabindex="-1" aria-labelledby="since-title">
    <header class="since-head">
      <div class="review-row">
        <h2 id="since-title">Since your review</h2>
        <button type="button" class="button quiet small pushed" @click="reviewDialog = 'log'">Log</button>
        <button
          type="button"
          class="button quiet small icon"
          aria-label="Close and show the whole document"
          title="Close (s)"
          @click="setOpen(false)"
        >
          <AppIcon name="close" />
        </button>
      </div>
      <p v-if="verdict" class="review-text muted clamped">
        You {{ verdict.outcome === 'approve' ? 'approved' : 'requested changes in' }} round
        {{ status?.decidedRound?.number }}, {{ timeAgo(verdict.at)
        }}<template v-if="verdict.note"
          >: <q dir="auto">{{ verdict.note }}</q></template
        ><template v-else>.</template>
      </p>
      <AgentRequest />
      <p v-if="tally.length" class="review-row since-tally">
        <span v-for="{ finding, amount } in tally" :key="finding" class="badge finding" :class="finding">
          {{ amount }} {{ FINDING_NAMES[finding].toLowerCase() }}
        </span>
        <span v-if="since?.undone.length" class="badge finding unbacked"
          >{{ count(since.undone.length, 'decision') }} undone</span
        >
        <span v-if="since?.unrequested.length" class="badge finding">{{
          count(since.unrequested.length, 'other change')
        }}</span>
      </p>
      <p v-if="failure" class="review-warning" role="alert">{{ failure }}</p>
    </header>

    <template v-if="since?.undone.length">
      <h3>Your decisions that were undone</h3>
      <ul>
        <PassageItem
          v-for="(decision, at) in since.undone"
          :key="at"
          class="unbacked"
          :title="UNDONE[decision.kind]"
          :before="decision.old"
          :after="decision.new"
        />
      </ul>
    </template>

    <template v-if="outcomes.length">
      <h3 class="review-row">
        Your comments
        <span class="review-aside" role="status"
          >{{ outcomes.length - unresolved.length }} of {{ outcomes.length }} resolved</span
        >
        <span class="review-aside pushed since-keys" aria-hidden="true"
          ><kbd>j</kbd> <kbd>k</kbd> move <kbd>r</kbd> resolve</span
        >
      </h3>
      <ul>
        <OutcomeItem
          v-for="outcome in outcomes.slice(0, outcomeLimit)"
          :key="outcome.thread.id"
          :outcome
          @toggle="toggle(outcome)"
        />
      </ul>
      <button
        v-if="outcomes.length > outcomeLimit"
        type="button"
        class="button quiet since-more"
        @click="outcomeLimit += STRETCH"
      >
        {{ count(outcomes.length - outcomeLimit, 'more comment') }}
      </button>
    </template>

    <template v-if="since?.rejected.length">
      <h3>Sections that you rejected</h3>
      <ul>
        <PassageItem
          v-for="({ heading, ...outcome }, at) in since.rejected.slice(0, rejectedLimit)"
          :key="at"
          :title="heading"
          v-bind="outcome"
        />
      </ul>
      <button
        v-if="since.rejected.length > rejectedLimit"
        type="button"
        class="button quiet since-more"
        @click="rejectedLimit += STRETCH"
      >
        {{ count(since.rejected.length - rejectedLimit, 'more section') }}
      </button>
    </template>

    <template v-if="since?.unrequested.length">
      <h3>Changes that nobody asked for</h3>
      <ul>
        <PassageItem
          v-for="({ heading, ...change }, at) in since.unrequested.slice(0, unrequestedLimit)"
          :key="at"
          :title="heading ?? 'At the start'"
          v-bind="change"
        />
      </ul>
      <button
        v-if="since.unrequested.length > unrequestedLimit"
        type="button"
        class="button quiet since-more"
        @click="unrequestedLimit += STRETCH"
      >
        {{ count(since.unrequested.length - unrequestedLimit, 'more change') }}
      </button>
    </template>

    <footer v-if="since && (foldable.length || !since.unrequested.length)" class="review-row since-foot review-aside">
      <span>
        <template v-if="!since.unrequested.length">{{ 'Nothing changed that you did not ask about. ' }}</template>
        <template v-if="foldedCount">{{ count(foldedCount, 'unchanged or approved section') }} folded below.</template>
      </span>
      <button v-if="foldedCount" type="button" class="button quiet small pushed" @click="unfold(foldable)">
        Unfold all
      </button>
      <button v-else-if="foldable.length" type="button" class="button quiet small pushed" @click="foldAll">
        Fold unchanged sections
      </button>
    </footer>
    <Teleport to="#over-sheet"><FoldLines :runs @unfold="unfold($event.sections)" /></Teleport>
  </section>
</template>

<style src="./since.css"></style>
