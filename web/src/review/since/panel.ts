/** When "Since your review" shows. It opens by itself for a new round, and never because of a save. */
import { computed, ref, watch } from 'vue';
import { documentView } from '../../session/stage';
import { status } from '../../session/state';
import { load, save } from '../../session/storage';
import { toast } from '../../session/toasts';
import type { Place } from '../../view';
import { path } from '../actions';

/** There is a verdict to look back on, and something has happened since. */
export const reviewedBefore = computed(() => {
  const now = status.value;
  return Boolean(now?.decidedRound && (!now.verdictHolds || now.round?.status === 'pending'));
});

export const sinceIsOpen = ref(false);

/** The panel takes the focus, and brings the window to it, once it has something to show. */
export const sinceWantsFocus = ref(false);

export function setOpen(open: boolean): void {
  sinceIsOpen.value = open;
  save(sessionStorage, `since:${roundKey.value}`, open);
}

/** Closes the panel if it is in view, and otherwise goes to it. */
export function toggleSince(): void {
  const inView = (document.getElementById('since')?.getBoundingClientRect().bottom ?? 0) > 100;
  setOpen(!inView);
  sinceWantsFocus.value = !inView;
}

/** Names the round under which this window remembers how the person left the panel and its folds. */
export const roundKey = computed(() => `${path.value}#${status.value?.round?.number}@${status.value?.round?.openedAt}`);

const isLaterRound = computed(() => reviewedBefore.value && status.value?.round?.status === 'pending');

watch(
  [roundKey, isLaterRound],
  () => {
    const leftOpen = load<boolean>(sessionStorage, `since:${roundKey.value}`);
    sinceIsOpen.value = isLaterRound.value && (leftOpen ?? true);
    // Once a round: after a reload or a change of tab, the reader keeps their place.
    if (!isLaterRound.value || leftOpen !== undefined) return;
    setOpen(true);
    if (document.activeElement?.matches('textarea, dialog *')) return;
    const place = scrollY > innerHeight ? documentView.place() : null;
    if (place) toast('The agent asks for another look', { label: 'Back to where you were', run: () => goBack(place) });
    sinceWantsFocus.value = true;
  },
  { immediate: true },
);

/** Only going to the block opens a fold over it. */
function goBack(place: Place): void {
  documentView.scrollToBlock(place.block);
  documentView.restore(place);
}
