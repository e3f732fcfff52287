/** When "Since your review" shows. It opens by itself for a new round, and never because of a save. */
import { computed, nextTick, ref, watch } from 'vue';
import { documentView } from '../../session/stage';
import { status } from '../../session/state';
import { load, save } from '../../session/storage';
import { toast } from '../../session/toasts';
import { path } from '../actions';

/** There is a verdict to look back on, and something has happened since. */
export const reviewedBefore = computed(() => {
  const now = status.value;
  return Boolean(now?.decidedRound && (!now.verdictHolds || now.round?.status === 'pending'));
});

export const sinceIsOpen = ref(false);

export function toggleSince(): void {
  const inView = (document.getElementById('since')?.getBoundingClientRect().bottom ?? 0) > 100;
  if (inView) sinceIsOpen.value = false;
  else void goToSince();
}

/** The panel takes the focus when this turns true and it is on the page. */
export const sinceWantsFocus = ref(false);

async function goToSince(): Promise<void> {
  sinceIsOpen.value = true;
  await nextTick();
  sinceWantsFocus.value = true;
}

const laterRound = computed(() => {
  const round = status.value?.round;
  return reviewedBefore.value && round?.status === 'pending' ? `${path.value}#${round.number}@${round.openedAt}` : null;
});

watch(
  [laterRound, () => status.value?.decidedRound?.verdict?.sequence, path],
  ([round]) => {
    sinceIsOpen.value = round !== null;
    // Once a round: after a reload or a change of tab, the reader keeps their place.
    if (round === null || load<boolean>(sessionStorage, `since:${round}`)) return;
    save(sessionStorage, `since:${round}`, true);
    if (document.activeElement?.matches('textarea, dialog *')) return;
    const place = scrollY > innerHeight ? documentView.place() : null;
    if (place) toast('The agent asks for another look', { label: 'Back to where you were', run: () => documentView.restore(place) });
    void goToSince();
  },
  { immediate: true },
);
