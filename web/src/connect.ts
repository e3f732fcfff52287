/**
 * Inlined in index.html, so that the text is on its way while the rest of the page is still loading.
 * It connects, asks for the first view, and connects again whenever the hub goes away.
 */
import type { HubEvent, HubLink } from './session/connection';
import { firstView } from './session/first-view';
import { NoAccess, openSocket } from './session/handshake';
import { placeIn } from './session/places';

const RETRY_MS = 500;
/** A page without a key gets one when the person opens a fresh link. */
const NO_ACCESS_RETRY_MS = 1500;

const early: HubEvent[] = [];
let receive = (event: HubEvent): void => void early.push(event);
let current: WebSocket | undefined;

const link: HubLink = {
  send(message) {
    if (current?.readyState !== WebSocket.OPEN) return false;
    current.send(JSON.stringify(message));
    return true;
  },
  attach(receiver) {
    receive = receiver;
    for (const event of early.splice(0)) receive(event);
  },
};

window.hubLink = link;
void stayConnected();
// Opening the browser's storage takes a few milliseconds, best spent while the socket connects.
placeIn('');

async function stayConnected(): Promise<never> {
  for (;;) {
    let state: 'offline' | 'noAccess' = 'offline';
    try {
      const { socket, welcome } = await openSocket((message) => receive(message));
      const closed = new Promise((resolve) => socket.addEventListener('close', resolve));
      current = socket;
      if (link.firstView === undefined) askForFirstView();
      receive(welcome);
      await closed;
    } catch (error) {
      if (error instanceof NoAccess) state = 'noAccess';
    }
    current?.close();
    receive({ type: 'closed', state });
    await new Promise((resolve) => setTimeout(resolve, state === 'offline' ? RETRY_MS : NO_ACCESS_RETRY_MS));
  }
}

function askForFirstView(): void {
  const view = (link.firstView = firstView());
  link.send({ type: 'show', serial: 1, view, near: (view && placeIn(view.path)?.block) ?? null });
}
