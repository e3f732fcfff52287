/** What became of the last verdict's feedback, kept current while the panel shows. */
import { computed, onScopeDispose, ref, shallowRef, watch, type ComputedRef, type Ref } from 'vue';
import { ask, HubAway, onDocument } from '../../session/requests';
import { connection, overlayRevision, threads } from '../../session/state';
import { messageOf } from '../../session/toasts';
import type { Fate, SinceReview, Thread, ThreadOutcome } from '../../wire';
import { path } from '../actions';
import { threadById } from '../threads/threads';

/** `unbacked`: the agent says that it dealt with the comment, yet the text is as it was. */
export type Finding = Fate | 'unbacked';

export interface Outcome extends Omit<ThreadOutcome, 'thread'> {
  thread: Thread;
  finding: Finding;
}

export const FINDING_NAMES: Record<Finding, string> = {
  unbacked: 'Claimed addressed, but untouched',
  changed: 'Changed',
  removed: 'Removed',
  untouched: 'Untouched',
};

export function useOutcomes(): {
  since: Ref<SinceReview | null>;
  outcomes: ComputedRef<Outcome[]>;
  failure: Ref<string | null>;
} {
  const since = shallowRef<SinceReview | null>(null);
  const failure = ref<string | null>(null);
  let stale = false;
  let loading = false;

  async function refresh(): Promise<void> {
    stale = true;
    if (loading) return;
    loading = true;
    while (stale && path.value !== null) {
      stale = false;
      try {
        since.value = (await ask(onDocument(path.value, { type: 'sinceReview' }), 'sinceReview')).since;
        failure.value = null;
      } catch (error) {
        if (!(error instanceof HubAway)) failure.value = messageOf(error);
      }
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    loading = false;
  }

  watch([overlayRevision, threads, connection], refresh, { immediate: true });
  onScopeDispose(() => (stale = false));

  const outcomes = computed(() =>
    (since.value?.threads ?? [])
      .flatMap((outcome): Outcome[] => {
        const thread = threadById.value.get(outcome.thread);
        if (!thread) return [];
        return [
          { ...outcome, thread, finding: thread.addressed && outcome.fate === 'untouched' ? 'unbacked' : outcome.fate },
        ];
      })
      .sort((a, b) => Number(b.finding === 'unbacked') - Number(a.finding === 'unbacked')),
  );
  return { since, outcomes, failure };
}

/** Between two requests, so that a file that is being streamed does not keep the hub comparing. */
const REST_MS = 300;
