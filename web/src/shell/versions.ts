/** The stored versions of the file on screen, newest first. Loaded only while something shows them. */
import { computed, onScopeDispose, shallowRef, watch } from 'vue';
import { ask, HubAway, onDocument } from '../session/requests';
import { changeView, connection, revision, view } from '../session/state';
import { reportFailure } from '../session/toasts';
import type { HistoryEntry, RevisionId } from '../wire';
import { showMarks } from './changes';

/** The hub stores a version once its burst of saves is over, and tells nobody. */
const REFRESH_EVERY_MS = 2000;

const path = computed(() => view.value?.path);
const loaded = shallowRef<{ path: string; entries: HistoryEntry[] }>();
export const versions = computed(() => (loaded.value && loaded.value.path === path.value ? loaded.value.entries : []));

/** Keeps `versions` current for the life of the calling component. */
export function useVersions(): void {
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_EVERY_MS);
  onScopeDispose(() => clearInterval(timer));
  watch([path, revision, connection], refresh, { immediate: true });
}

/** Shows a version, with marks for what it changed. The newest follows the file. */
export function viewVersion(index: number): void {
  const [entry, previous] = [versions.value[index], versions.value[index + 1]];
  if (!entry) return;
  compare(index === 0 ? null : entry.revision, (previous ?? entry).revision);
}

export function compare(shown: RevisionId | null, against: RevisionId): void {
  showMarks.value = true;
  changeView({ revision: shown, against: { type: 'revision', revision: against } });
}

export function leaveHistory(): void {
  changeView({ revision: null, against: { type: 'lastLook' } });
}

export function versionName({ at }: HistoryEntry): string {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(
    undefined,
    isToday ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' },
  );
}

function refresh(): void {
  const asked = path.value;
  if (!asked || !revision.value) return;
  ask(onDocument(asked, { type: 'history' }), 'history').then(
    ({ entries }) => (loaded.value = { path: asked, entries }),
    (error: unknown) => error instanceof HubAway || reportFailure(error),
  );
}
