/** Where the review stands. */
import { computed, shallowRef } from 'vue';
import { sections, status } from '../../session/state';
import type { Outcome } from '../../wire';
import { waitingActions } from '../actions';
import { openRequests } from '../threads/threads';

export const awaitingVerdict = computed(() => status.value?.round?.status === 'pending');

/** The verdict on the text on screen, unless a new round asks for another. */
export const standingVerdict = computed(() => (status.value?.verdictHolds ? (status.value.round?.verdict ?? null) : null));

/** A verdict that has not reached the hub. */
export const unsentVerdict = computed(() => waitingActions.value.findLast((action) => action.type === 'verdict'));

export const rejectedSections = computed(() => sections.value.filter((section) => section.status === 'rejected'));

export const likelyOutcome = computed<Outcome>(() =>
  openRequests.value.length > 0 || rejectedSections.value.length > 0 ? 'request_changes' : 'approve',
);

export const reviewDialog = shallowRef<Outcome | 'log' | 'dismiss' | null>(null);
