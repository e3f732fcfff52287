/** The entry: connect, paint the document, and only then load the shell around it. */
import './styles/tokens.css';
import './styles/page.css';
import { stayConnected } from './session/connection';
import { nextPaint } from './session/events';
import { receive } from './session/stage';

/** With no text to paint, such as for a file not yet written, the shell waits no longer than this. */
const LONGEST_WAIT_MS = 200;

let shell: Promise<void> | undefined;

function loadShell(): void {
  shell ??= import('./shell/start').then(({ startShell }) => startShell());
}

history.scrollRestoration = 'manual';
void stayConnected((event) => {
  receive(event);
  if (event.type === 'patch' && !shell) void nextPaint().then(loadShell);
});
setTimeout(loadShell, LONGEST_WAIT_MS);
