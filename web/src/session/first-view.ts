import type { View } from '../wire';
import { load } from './storage';

/** The file in the page's address, or else the one that was read last. */
export function firstView(): View | null {
  const path = addressed('file') ?? load<string>(localStorage, 'lastFile');
  return path ? latestOf(path) : null;
}

/** The path that the page's address names. */
export function addressed(kind: 'file' | 'folder'): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get(kind) ?? undefined;
}

export function latestOf(path: string): View {
  return { path, revision: null, against: { type: 'lastLook' }, tracked: 'marked' };
}
