/**
 * What the person is typing. Each keystroke goes to the hub through the outbox. The drafts on screen are the
 * hub's, overlaid by what the outbox still holds, overlaid by what this window has not yet seen come back.
 */
import { computed, shallowReactive, watch } from 'vue';
import { drafts } from '../../session/state';
import { messageOf, reportFailure } from '../../session/toasts';
import type { Action, Draft, DraftPurpose, Suggestion } from '../../wire';
import { act, offerUndo, path, waitingActions } from '../actions';

export interface OpenDraft extends Draft {
  /** The person has sent it, and the hub has not yet shown the result. */
  sent: boolean;
}

export const openDrafts = computed<OpenDraft[]>(() => {
  const anchors = new Map(drafts.value.map(({ id, anchor }) => [id, anchor]));
  const merged = new Map(drafts.value.map((draft) => [draft.id, { ...draft, sent: false }]));
  const local = [...unconfirmed.values()].flatMap((entry) => (entry.path === path.value ? [entry.action] : []));
  for (const action of [...waitingActions.value, ...local]) {
    if (action.type === 'saveDraft') {
      merged.set(action.draft.id, { ...action.draft, anchor: anchors.get(action.draft.id) ?? null, sent: false });
    } else if (action.type === 'discardDraft') {
      merged.delete(action.draft);
    } else if ('draft' in action) {
      const draft = merged.get(action.draft ?? '');
      if (draft) draft.sent = true;
    }
  }
  return [...merged.values()];
});

/** Why the hub would not keep a draft, by its id. */
export const saveFailures = shallowReactive(new Map<string, string>());

export function findDraft(matches: (purpose: DraftPurpose) => boolean): OpenDraft | undefined {
  return openDrafts.value.find(({ purpose, sent }) => !sent && matches(purpose));
}

export function isBlank(draft: Draft): boolean {
  return draft.text.trim() === '' && suggestionOf(draft) === null;
}

/** Null if it would change nothing. A text field turns CRLF into LF. */
export function suggestionOf({ suggestion, anchor }: Draft): Suggestion | null {
  if (!suggestion || suggestion.type === 'delete') return suggestion;
  const untouched = suggestion.type === 'insert' ? '' : anchor?.quote;
  return suggestion.text.replaceAll('\r', '') === untouched?.replaceAll('\r', '') ? null : suggestion;
}

export function saveDraft({ id, purpose, text, tag, suggestion }: Draft): void {
  const draft: Draft = { id, purpose, text, tag, suggestion, anchor: null };
  change(id, { type: 'saveDraft', draft }, `draft:${id}`).then(
    () => saveFailures.delete(id),
    (error: unknown) => saveFailures.set(id, messageOf(error)),
  );
}

export function discardDraft(draft: Draft): void {
  change(draft.id, { type: 'discardDraft', draft: draft.id }, `draft:${draft.id}`).catch(reportFailure);
  if (isBlank(draft)) return;
  const on = path.value;
  offerUndo('Draft discarded', () => path.value === on && saveDraft(draft));
}

/** Sends the action that a draft turns into. If the hub refuses it, the draft opens again. */
export function sendDraft(draft: Draft, action: Action): void {
  const on = path.value;
  change(draft.id, action).catch((error: unknown) => {
    unconfirmed.set(draft.id, { path: on, action: { type: 'saveDraft', draft } });
    reportFailure(error);
  });
}

/** This window's last word on each draft. */
const unconfirmed = shallowReactive(new Map<string, { path: string | null; action: Action }>());

function change(id: string, action: Action, replaceKey?: string): Promise<unknown> {
  unconfirmed.set(id, { path: path.value, action });
  return act(action, replaceKey);
}

// Once the hub agrees, its copy rules again, so that what another window types comes through.
watch([drafts, waitingActions], () => {
  if (waitingActions.value.length > 0) return;
  const contents = (draft?: Draft): string => JSON.stringify(draft && [draft.text, draft.tag, draft.suggestion]);
  for (const [id, { path: on, action }] of unconfirmed) {
    const stored = drafts.value.find((draft) => draft.id === id);
    if (on === path.value && action.type === 'saveDraft' && contents(stored) === contents(action.draft))
      unconfirmed.delete(id);
  }
});
