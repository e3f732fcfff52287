/** Starting and finishing the drafts of comments, replies and edits. */
import { nextTick } from 'vue';
import { railOpen } from '../../session/layout';
import { randomId } from '../../session/requests';
import { documentView } from '../../session/stage';
import type { Action, Draft, DraftPurpose, Reply, Thread } from '../../wire';
import { discardDraft, findDraft, isBlank, openDrafts, saveDraft, sendDraft, suggestionOf } from './drafts';

/** Opens a draft, and closes those that were opened and left empty. */
export function startDraft(purpose: DraftPurpose, start: Partial<Draft> = {}): string {
  for (const draft of openDrafts.value) if (!draft.sent && isBlank(draft)) discardDraft(draft);
  const draft: Draft = {
    id: randomId(),
    purpose,
    text: '',
    tag: 'suggestion',
    suggestion: null,
    anchor: null,
    ...start,
  };
  saveDraft(draft);
  return draft.id;
}

export function startReply(thread: Thread): string {
  const started = findDraft((purpose) => purpose.type === 'reply' && purpose.thread === thread.id);
  return started?.id ?? startDraft({ type: 'reply', thread: thread.id });
}

export function startEdit(thread: Thread, reply: Reply | null): string {
  const purpose: DraftPurpose = { type: 'edit', thread: thread.id, reply: reply?.id ?? null };
  return startDraft(purpose, { text: (reply ?? thread).comment, tag: thread.tag });
}

export function send(draft: Draft): void {
  const action = actionOf(draft);
  if (action) sendDraft(draft, action);
}

/** `within` tells apart the places that show the same draft. */
export async function focusComposer(id: string, within: ParentNode | null): Promise<void> {
  cameFrom = document.activeElement;
  await nextTick();
  const composer = within?.querySelector(`[data-draft="${id}"]`);
  const field = composer?.querySelector('textarea');
  field?.focus({ preventScroll: true });
  if (field?.matches('.suggested-text')) field.select();
  // Its card has been measured and placed by then.
  requestAnimationFrame(() => requestAnimationFrame(() => composer?.scrollIntoView({ block: 'nearest' })));
}

/** Gives the focus back to the thread around the composer, or to where the person was reading. */
export function leaveComposer(composer: Element): void {
  const reading =
    cameFrom instanceof HTMLElement && documentView.element.contains(cameFrom) ? cameFrom : documentView.element;
  const thread = composer.closest<HTMLElement>('[data-thread]');
  (thread ?? reading).focus({ preventScroll: true });
  if (!thread) railOpen.value = false;
}

let cameFrom: Element | null = null;

function actionOf(written: Draft): Action | null {
  const { id: draft, purpose, text, tag } = written;
  const comment = text.trim();
  switch (purpose.type) {
    case 'thread':
      return { type: 'comment', target: purpose.target, comment, tag, suggestion: suggestionOf(written), draft };
    case 'reply':
      return { type: 'reply', thread: purpose.thread, comment, addressed: false, draft };
    case 'edit':
      return {
        type: 'edit',
        thread: purpose.thread,
        reply: purpose.reply,
        comment,
        tag: purpose.reply ? null : tag,
        draft,
      };
    case 'verdictNote':
      return null;
  }
}
