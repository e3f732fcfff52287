/** The open folders. A folder is listed when it is first expanded, and again when the hub says that it changed. */
import { computed, shallowReactive, watch } from 'vue';
import { listen } from '../session/events';
import { ask, HubAway } from '../session/requests';
import { environment } from '../session/state';
import { reportFailure } from '../session/toasts';
import type { FolderEntry } from '../wire';
import { fileName } from './paths';
import type { TreeRow } from './ui/tree';

const listings = shallowReactive(new Map<string, FolderEntry[]>());
const expanded = shallowReactive(new Set<string>());

export const folderRows = computed(() =>
  (environment.value?.folders ?? []).flatMap((root) => rowsOf({ path: root, isFolder: true }, root, 1)),
);

export interface FolderRow extends TreeRow {
  path: string;
}

export function toggleFolder(path: string): void {
  if (expanded.delete(path)) return;
  expanded.add(path);
  list(path).catch(reportFailure);
}

function rowsOf({ path, isFolder }: FolderEntry, root: string, level: number): FolderRow[] {
  // One open folder may lie inside another, so a path alone is not unique.
  const row = {
    id: `${root}\n${path}`,
    path,
    label: fileName(path),
    level,
    expanded: isFolder ? expanded.has(path) : undefined,
  };
  const children = row.expanded ? (listings.get(path) ?? []) : [];
  return [row, ...children.flatMap((child) => rowsOf(child, root, level + 1))];
}

async function list(path: string): Promise<void> {
  listings.set(path, (await ask({ type: 'listFolder', path }, 'folder')).entries);
}

function refresh(path: string): void {
  list(path).catch((error: unknown) => {
    // The folder has gone, and its parent's next listing will not hold it.
    if (!(error instanceof HubAway)) expanded.delete(path);
  });
}

watch(
  () => environment.value?.folders ?? [],
  (roots, before) => roots.filter((root) => !before?.includes(root) && !expanded.has(root)).forEach(toggleFolder),
  { immediate: true },
);
listen((event) => {
  if (event.type === 'welcome') expanded.forEach(refresh);
  if (event.type === 'folderChanged' && expanded.has(event.path)) refresh(event.path);
});
