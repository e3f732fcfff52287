/** The page's side of the socket that `connect.ts` holds. */
import type { HubMessage, PageMessage, View } from '../wire';

export type ConnectionState = 'connecting' | 'online' | 'offline' | 'noAccess';

/** Each connection begins with the hub's `welcome`, and ends with `closed`. */
export type HubEvent = HubMessage | { type: 'closed'; state: 'offline' | 'noAccess' };

export interface HubLink {
  /** False if the hub is away. */
  send(message: PageMessage): boolean;
  /** `receive` gets every event, from the first. */
  attach(receive: (event: HubEvent) => void): void;
  /** What was asked for, with serial 1, on the first `welcome`. */
  firstView?: View | null;
}

declare global {
  interface Window {
    hubLink: HubLink;
  }
}

export const { hubLink } = window;
export const { send } = hubLink;
