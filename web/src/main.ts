/** The entry: paint the document, and only then load the shell around it. */
import './styles/tokens.css';
import './styles/page.css';
import { hubLink, type HubEvent } from './session/connection';
import { nextPaint } from './session/events';
import { hideEntryCode } from './session/first-view';
import { followHub, loadPart } from './session/parts';
import { receive } from './session/stage';

/** With no text to paint, such as for a file not yet written, the shell waits no longer than this. */
const LONGEST_WAIT_MS = 150;

let shell: Promise<void> | undefined;

function loadShell(): void {
  hideEntryCode();
  shell ??= loadPart(() => import('./shell/start')).then(({ startShell }) => startShell());
}

function loadShellWhenDue({ type }: HubEvent): void {
  if (type === 'patch') void nextPaint().then(loadShell);
  if (type === 'tabs') setTimeout(loadShell, LONGEST_WAIT_MS);
  if (type === 'closed') loadShell();
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', hideEntryCode);
hubLink.attach((event) => {
  followHub(event);
  receive(event);
  if (!shell) loadShellWhenDue(event);
});
