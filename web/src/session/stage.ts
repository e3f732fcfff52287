/** Puts the hub's patches on screen. This is the whole path of a save, and no Vue code is on it. */
import { createDocumentView } from '../view';
import type { BlockId, View } from '../wire';
import { hubLink, send, type HubEvent } from './connection';
import { announce, nextPaint } from './events';
import { keepPlace, placeIn } from './places';
import { save } from './storage';
import { setTheme } from './theme';

export const documentView = createDocumentView(document.getElementById('document') as HTMLElement);

let shown: View | null = null;
let serial = 0;
/** False while the text on screen is still that of the file before. */
let painted = false;
/** The hub holds back the rest of a view until it hears that the first screen is painted. */
let awaitsFirstScreen = false;
let imageKey: string | null = null;

/** Replaces what is on screen. `near` names the block to send first, if not the reader's place. */
export function show(view: View | null, near?: BlockId): void {
  rememberPlace();
  const first = near ?? (view && placeIn(view.path)?.block) ?? null;
  send({ type: 'show', serial: serial + 1, view, near: first });
  awaitView(view);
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
      if (awaitsFirstScreen) void nextPaint().then(afterFirstScreen);
      awaitsFirstScreen = false;
      painted = true;
      break;
    case 'overlay':
      if (event.overlay.serial !== serial) return;
      break;
    case 'viewFailed':
      if (event.serial !== serial) return;
      break;
    case 'welcome':
      if (serial === 0) awaitView(hubLink.firstView ?? null);
      else show(shown);
      imageKey = event.imageKey;
      break;
    case 'closed':
      imageKey = null;
      documentView.configure({ imageKey });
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

/** With the key, the view starts on images and on the libraries for code, maths and diagrams. */
function afterFirstScreen(): void {
  send({ type: 'painted' });
  documentView.configure({ imageKey });
}

function awaitView(view: View | null): void {
  if (view?.path !== shown?.path) painted = false;
  shown = view;
  serial += 1;
  awaitsFirstScreen = true;
  documentView.reset(view?.path ?? null, view && placeIn(view.path));
  save(localStorage, 'lastFile', view?.path ?? null);
  announce({ type: 'showing', view });
}
