/** Hands the hub's messages from the entry, which paints, to the shell, which must never delay a paint. */
import type { View } from '../wire';
import type { HubEvent } from './connection';

/** `showing`: the page asked for a view. Patches and overlays that follow belong to it. */
export type SessionEvent = HubEvent | { type: 'showing'; view: View | null };

type Listener = (event: SessionEvent) => void;

const listeners = new Set<Listener>();
const backlog: SessionEvent[] = [];
let shellIsListening = false;
let awaitingPaint = false;
let delivering = false;

/** Returns the function that stops listening. */
export function listen(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A patch, and whatever follows it, reaches the listeners only once it is on screen. */
export function announce(event: SessionEvent): void {
  backlog.push(event);
  if (event.type === 'patch' && !awaitingPaint) {
    awaitingPaint = true;
    void nextPaint().then(() => {
      awaitingPaint = false;
      deliverBacklog();
    });
  }
  if (!awaitingPaint || event.type === 'showing') deliverBacklog();
}

/** The shell has loaded: it gets what it missed. */
export function startDelivering(): void {
  shellIsListening = true;
  deliverBacklog();
}

/** Other threads turn a frame into pixels after this one is done with it, and they need the cores. */
const RASTER_MS = 4;

/** A hidden window draws no frames, hence the second timer. */
export function nextPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve, RASTER_MS));
    setTimeout(resolve, document.hidden ? 0 : 100);
  });
}

function deliverBacklog(): void {
  if (!shellIsListening || delivering) return;
  delivering = true;
  // What a listener announces meanwhile joins the end of the backlog, so the order holds.
  for (const event of backlog) {
    for (const listener of listeners) {
      try {
        listener(event);
      } catch (error) {
        reportError(error);
      }
    }
  }
  backlog.length = 0;
  delivering = false;
}
