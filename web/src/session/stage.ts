/** Puts the hub's patches on screen. This is the whole path of a save, and no Vue code is on it. */
import { createDocumentView } from '../view';
import type { BlockId, View } from '../wire';
import { send, type HubEvent } from './connection';
import { announce } from './events';
import { keepPlace, placeIn } from './places';
import { load, save } from './storage';
import { setTheme } from './theme';

export const documentView = createDocumentView(document.getElementById('document') as HTMLElement);

let shown: View | null = null;
let serial = 0;
/** False while the text on screen is still that of the file before. */
let painted = false;

/** The path that the page's address names. */
export function addressed(kind: 'file' | 'folder'): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get(kind) ?? undefined;
}

export function latestOf(path: string): View {
  return { path, revision: null, against: { type: 'lastLook' }, tracked: 'marked' };
}

/** Replaces what is on screen. `near` names the block to send first, if not the reader's place. */
export function show(view: View | null, near?: BlockId): void {
  rememberPlace();
  if (view?.path !== shown?.path) painted = false;
  shown = view;
  serial += 1;
  const place = view && placeIn(view.path);
  send({ type: 'show', serial, view, near: near ?? place?.block ?? null });
  documentView.reset(view?.path ?? null, place);
  save(localStorage, 'lastFile', view?.path ?? null);
  announce({ type: 'showing', view });
}

/** The view keeps one file's text until the next file's arrives. This is for when none will. */
export function dropOldText(): void {
  if (painted || !shown) return;
  documentView.reset(null);
  documentView.reset(shown.path, placeIn(shown.path));
}

export function rememberPlace(): void {
  const place = painted && documentView.place();
  if (shown && place) keepPlace(shown.path, place);
}

export function receive(event: HubEvent): void {
  switch (event.type) {
    case 'patch':
      if (event.patch.serial !== serial) return;
      documentView.apply(event.patch);
      painted = true;
      break;
    case 'overlay':
      if (event.overlay.serial !== serial) return;
      break;
    case 'viewFailed':
      if (event.serial !== serial) return;
      break;
    case 'welcome':
      show(serial === 0 ? firstView() : shown);
      documentView.configure({ imageKey: event.imageKey });
      break;
    case 'closed':
      documentView.configure({ imageKey: null });
      break;
    case 'environment': {
      const { theme, loadRemoteImages, preserveScroll } = event.environment.settings;
      setTheme(theme);
      documentView.configure({ loadRemoteImages, preserveScroll });
      break;
    }
    case 'imageChanged':
      documentView.imageChanged(event.src);
      break;
  }
  announce(event);
}

/** The file in the page's address, or else the one that was read last. */
function firstView(): View | null {
  const path = addressed('file') ?? load<string>(localStorage, 'lastFile');
  return path ? latestOf(path) : null;
}
