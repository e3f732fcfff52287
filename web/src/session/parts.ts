/** Loads the later parts of the page from a hub that comes and goes. */
import type { HubEvent } from './connection';
import { load, save } from './storage';

/** A part that still fails after a reload is reported instead. */
const LEAST_MS_BETWEEN_RELOADS = 10_000;

let firstVersion: string | undefined;
let arrive: (() => void) | undefined;
let arrival = nextArrival();

/** Waits while the hub is away: another program may hold its port, and that program's code must never run here. */
export function loadPart<Part>(importPart: () => Promise<Part>): Promise<Part> {
  return arrival.then(importPart).catch(reloadOnceHubIsThere);
}

export function followHub(event: HubEvent): void {
  if (event.type === 'closed' && event.state === 'offline') {
    if (!arrive) arrival = nextArrival();
  } else if (event.type === 'welcome' || event.type === 'closed') {
    arrive?.();
    arrive = undefined;
  }
  // Another version has other files, and perhaps other messages.
  if (event.type === 'welcome' && event.version !== (firstVersion ??= event.version)) location.reload();
}

/** A browser never tries a failed import again, so only a reload helps. */
async function reloadOnceHubIsThere(error: unknown): Promise<never> {
  // The failure may be noticed before the socket closes.
  await new Promise((resolve) => setTimeout(resolve, 250));
  await arrival;
  if (Date.now() - (load<number>(sessionStorage, 'reloadedAt') ?? 0) < LEAST_MS_BETWEEN_RELOADS) throw error;
  save(sessionStorage, 'reloadedAt', Date.now());
  location.reload();
  return new Promise(() => {});
}

function nextArrival(): Promise<void> {
  return new Promise((resolve) => (arrive = resolve));
}
