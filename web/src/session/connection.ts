/** The socket to the hub. It is on the path to the first paint, so it knows nothing of Vue. */
import type { HubMessage, PageMessage } from '../wire';
import { NoAccess, openSocket } from './handshake';

export type ConnectionState = 'connecting' | 'online' | 'offline' | 'noAccess';

/** Each connection begins with the hub's `welcome`, and ends with `closed`. */
export type HubEvent = HubMessage | { type: 'closed'; state: 'offline' | 'noAccess' };

const RETRY_MS = 500;
/** A page without a key gets one when the person opens a fresh link in another window. */
const NO_ACCESS_RETRY_MS = 2000;

let current: WebSocket | undefined;

/** Connects, and connects again whenever the hub goes away. */
export async function stayConnected(receive: (event: HubEvent) => void): Promise<never> {
  for (;;) {
    let state: 'offline' | 'noAccess' = 'offline';
    try {
      const { socket, welcome } = await openSocket(receive);
      const closed = new Promise((resolve) => socket.addEventListener('close', resolve));
      current = socket;
      receive(welcome);
      if (socket.readyState !== WebSocket.CLOSED) await closed;
    } catch (error) {
      if (error instanceof NoAccess) state = 'noAccess';
    }
    current = undefined;
    receive({ type: 'closed', state });
    await new Promise((resolve) => setTimeout(resolve, state === 'offline' ? RETRY_MS : NO_ACCESS_RETRY_MS));
  }
}

/** False if the hub is away. */
export function send(message: PageMessage): boolean {
  if (current?.readyState !== WebSocket.OPEN) return false;
  current.send(JSON.stringify(message));
  return true;
}
