/** The switches of the change marks, and the page's two ways of moving their baseline. The third is a verdict. */
import { computed, ref, watch, watchEffect } from 'vue';
import { sendDurably } from '../session/outbox';
import { onDocument } from '../session/requests';
import { documentView } from '../session/stage';
import { activeTab, environment, marks, overlayRevision, view } from '../session/state';
import { reportFailure } from '../session/toasts';

export const showMarks = ref(true);
export const showDeleted = ref(false);

/** The marks on screen are those since the reader last looked, not a comparison of two versions. */
export const marksAreUnread = computed(() => view.value?.revision === null && view.value.against.type === 'lastLook');

/** Names the revision whose marks are on screen, so that a save on its way stays unread. */
export function markAsRead(): void {
  if (!view.value || !overlayRevision.value || !marksAreUnread.value) return;
  const { path } = view.value;
  const command = onDocument(path, { type: 'markRead', revision: overlayRevision.value });
  sendDurably(command, `read:${path}`).catch(reportFailure);
}

/** For when the reader leaves a tab. */
export function markAsReadIfSeen(): void {
  if (!activeTab.value?.unread || view.value?.tracked !== 'marked') return;
  if (marks.value.length === 0 || (showMarks.value && documentView.allMarksSeen())) markAsRead();
}

export function stepChange(direction: 1 | -1): void {
  showMarks.value = true;
  documentView.stepChange(direction);
}

watch(
  () => environment.value?.settings.showChangesByDefault,
  (byDefault) => (showMarks.value = byDefault ?? true),
  { flush: 'sync' },
);
watchEffect(() => documentView.configure({ showMarks: showMarks.value, showDeleted: showDeleted.value }), {
  flush: 'sync',
});
