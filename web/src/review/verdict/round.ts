/** Where the review stands. */
import { computed, shallowRef } from 'vue';
import { connection, sections, status } from '../../session/state';
import type { Outcome } from '../../wire';
import { waitingActions } from '../actions';
import { openDrafts } from '../drafts/drafts';
import { openRequests } from '../threads/threads';

export const awaitingVerdict = computed(() => status.value?.round?.status === 'pending');

/** Only a page that is connected can know. */
export const agentIsWaiting = computed(() => connection.value === 'online' && status.value?.agentWaiting);

/** The verdict on the text on screen, unless a new round asks for another. */
export const standingVerdict = computed(() =>
  status.value?.verdictHolds ? (status.value.round?.verdict ?? null) : null,
);

/** A verdict that has not reached the hub. */
export const unsentVerdict = computed(() => waitingActions.value.findLast((action) => action.type === 'verdict'));

export const rejectedSections = computed(() => sections.value.filter((section) => section.status === 'rejected'));

/** The open comments, with those that are still on their way to the hub. */
export const commentCount = computed(
  () =>
    openRequests.value.length +
    openDrafts.value.filter(({ sent, purpose }) => sent && purpose.type === 'thread').length,
);

export const likelyOutcome = computed<Outcome>(() =>
  commentCount.value > 0 || rejectedSections.value.length > 0 ? 'request_changes' : 'approve',
);

export const reviewDialog = shallowRef<Outcome | 'log' | 'dismiss' | null>(null);
