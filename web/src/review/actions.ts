/** How the review reaches the hub: through the outbox, so that each action arrives exactly once. */
import { computed, shallowRef } from 'vue';
import { outbox, sendDurably } from '../session/outbox';
import { onDocument } from '../session/requests';
import { revision, view } from '../session/state';
import { reportFailure, toast, toasts } from '../session/toasts';
import type { Action, Answer } from '../wire';

export const path = computed(() => view.value?.path ?? null);

/** The file's own text is on screen, not an old revision or a preview of tracked changes. */
export const reviewable = computed(
  () => revision.value !== null && view.value?.revision === null && view.value.tracked === 'marked',
);

/** What the outbox still holds for the document on screen, from any window. */
export const waitingActions = computed(() =>
  outbox.value.flatMap(({ command, fault }) =>
    !fault && command.type === 'document' && command.path === path.value ? [command.action] : [],
  ),
);

export async function act(action: Action, replaceKey?: string): Promise<Answer> {
  if (path.value === null) throw new Error('No document is open.');
  return sendDurably(onDocument(path.value, action), replaceKey);
}

/** Like `act`, for a caller that has no use for the answer. */
export function perform(action: Action): void {
  act(action).catch(reportFailure);
}

/** Reports `done` once the hub has answered. Without `inverse`, the action's write is what gets undone. */
export function performUndoably(action: Action, done: string, inverse?: Action): void {
  const on = path.value;
  act(action).then((answer) => {
    const undo: Action | undefined = answer.type === 'written' ? { type: 'undo', write: answer.write } : inverse;
    if (on !== null && undo) offerUndo(done, () => void sendDurably(onDocument(on, undo)).catch(reportFailure), on);
  }, reportFailure);
}

export function offerUndo(done: string, undo: () => void, on: string | null = path.value): void {
  const entry: Undoable = {
    path: on,
    run: () => {
      if (!undoables.value.includes(entry)) return;
      undoables.value = undoables.value.filter((other) => other !== entry);
      undo();
    },
  };
  undoables.value = [...undoables.value.slice(-UNDO_DEPTH), entry];
  // Working through a list would pile these over the text; the key reaches the earlier ones.
  toasts.value = toasts.value.filter(({ action }) => action?.label !== 'Undo');
  toast(done, { label: 'Undo', run: entry.run });
}

export const lastUndoable = computed(() => undoables.value.findLast((entry) => entry.path === path.value));

interface Undoable {
  path: string | null;
  run: () => void;
}

const UNDO_DEPTH = 200;
const undoables = shallowRef<Undoable[]>([]);
