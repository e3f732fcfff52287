/** The document's threads, and what the person can do to one. */
import { computed, reactive } from 'vue';
import { environment, placements, status, threads } from '../../session/state';
import type { Reply, Tag, Thread, ThreadStatus } from '../../wire';
import { perform, performUndoably } from '../actions';

export const threadById = computed(() => new Map(threads.value.map((thread) => [thread.id, thread])));
export const placementById = computed(() => new Map(placements.value.map((placement) => [placement.id, placement])));
export const openThreads = computed(() => threads.value.filter((thread) => thread.status === 'open'));

/** The open threads that ask something of the agent, which its own unanswered notes do not. */
export const openRequests = computed(() => openThreads.value.filter(hasPersonsWord));

export const filter = reactive<{ status: Exclude<ThreadStatus, 'deleted'> | 'all'; tag: Tag | 'all' }>({
  status: 'open',
  tag: 'all',
});

export function passesFilter(thread: Thread): boolean {
  return (
    (filter.status === 'all' || filter.status === thread.status) && (filter.tag === 'all' || filter.tag === thread.tag)
  );
}

export function hasPersonsWord(thread: Thread): boolean {
  return [thread, ...thread.replies].some(({ byAgent }) => !byAgent);
}

/** A file or a sidecar may hold other people's words, which are not the person's to change. */
export function isOwn(thread: Thread, message: Thread | Reply): boolean {
  return !message.byAgent && (thread.home === 'store' || message.author === environment.value?.author);
}

export function isDelivered(thread: Thread): boolean {
  return thread.sequence <= (status.value?.deliveredThrough ?? 0);
}

export function toggleResolved(thread: Thread): void {
  if (thread.status === 'open') setStatus(thread, 'resolved', 'Comment resolved');
  else setStatus(thread, 'open', 'Comment reopened');
}

export function deleteThread(thread: Thread): void {
  setStatus(thread, 'deleted', 'Comment deleted');
}

export function deleteReply(thread: Thread, reply: string): void {
  const deleted = thread.replies.find(({ id }) => id === reply);
  if (!deleted) return;
  const again = { type: 'reply', thread: thread.id, comment: deleted.comment, addressed: false, draft: null } as const;
  performUndoably({ type: 'deleteReply', thread: thread.id, reply }, 'Reply deleted', again);
}

export function applySuggestion(thread: Thread): void {
  performUndoably({ type: 'applySuggestion', thread: thread.id }, 'Suggestion applied to the file');
}

/** For where the thread stays in view, and the same control takes it back. */
export function setStatusQuietly(thread: Thread, status: ThreadStatus): void {
  perform({ type: 'setStatus', thread: thread.id, status });
}

function setStatus(thread: Thread, status: ThreadStatus, done: string): void {
  const action = { type: 'setStatus', thread: thread.id } as const;
  performUndoably({ ...action, status }, done, { ...action, status: thread.status });
}
