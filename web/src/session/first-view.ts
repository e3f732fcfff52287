import type { View } from '../wire';
import { load } from './storage';

/** The file in the page's address, or else the one that was read last. */
export function firstView(): View | null {
  const path = addressed('file') ?? load<string>(localStorage, 'lastFile');
  return path ? latestOf(path) : null;
}

/** What the page's address names. */
export function addressed(kind: 'file' | 'folder' | 'code'): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get(kind) ?? undefined;
}

/** Keeps the code out of bookmarks and shared screens. */
export function hideEntryCode(): void {
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (!fragment.has('code')) return;
  fragment.delete('code');
  history.replaceState(history.state, '', fragment.size > 0 ? `#${fragment}` : location.pathname);
}

export function latestOf(path: string): View {
  return { path, revision: null, against: { type: 'lastLook' }, tracked: 'marked' };
}
