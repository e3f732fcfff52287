/**
 * Commands that must arrive exactly once. Each waits in localStorage, under a key of its own so that
 * two windows never overwrite each other, and is sent again with the same id until the hub answers.
 */
import { shallowRef } from 'vue';
import type { Answer, Command, Fault } from '../wire';
import { listen } from './events';
import { HubAway, randomId, Refusal, request } from './requests';
import { load, save } from './storage';

export interface OutboxEntry {
  id: string;
  command: Command;
  queuedAt: number;
  replaceKey?: string;
  /** The hub refused it after its sender had gone. It stays, so that its text can be copied, until discarded. */
  fault?: Fault;
}

/** What the hub has not yet taken, from every window, oldest first. */
export const outbox = shallowRef<OutboxEntry[]>([]);

/**
 * Resolves once the hub has answered, however long it is away; rejects with a `Refusal`.
 * Commands arrive in the order in which they were sent. A later command with the same `replaceKey`
 * takes the place of one that still waits, which then resolves as done.
 */
export function sendDurably(command: Command, replaceKey?: string): Promise<Answer> {
  const waiting = allEntries();
  for (const entry of waiting) {
    if (replaceKey !== undefined && entry.replaceKey === replaceKey) discard(entry.id);
  }
  const queuedAt = Math.max(Date.now(), (waiting.at(-1)?.queuedAt ?? 0) + 1);
  const entry: OutboxEntry = { id: randomId(), command, queuedAt, replaceKey };
  return new Promise((resolve, reject) => {
    own.set(entry.id, { entry, resolve, reject });
    save(localStorage, PREFIX + entry.id, entry);
    refresh();
    void flush();
  });
}

export function discard(id: string): void {
  own.get(id)?.resolve({ type: 'done' });
  own.delete(id);
  localStorage.removeItem(PREFIX + id);
  refresh();
}

const PREFIX = 'outbox:';

/** This window's entries. It sends them even if another window got there first, to learn the answer. */
const own = new Map<
  string,
  { entry: OutboxEntry; resolve: (answer: Answer) => void; reject: (error: unknown) => void }
>();
let flushing = false;

function allEntries(): OutboxEntry[] {
  const stored = Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX) && !own.has(key.slice(PREFIX.length)))
    .flatMap((key) => load<OutboxEntry>(localStorage, key) ?? []);
  return [...stored, ...Array.from(own.values(), ({ entry }) => entry)].sort((a, b) => a.queuedAt - b.queuedAt);
}

function refresh(): void {
  outbox.value = allEntries();
}

async function flush(): Promise<void> {
  if (flushing) return;
  flushing = true;
  for (;;) {
    const entry = allEntries().find(({ fault }) => !fault);
    if (!entry || !(await deliver(entry))) break;
  }
  flushing = false;
}

/** False if the hub is away. */
async function deliver(entry: OutboxEntry): Promise<boolean> {
  const sender = own.get(entry.id);
  try {
    const answer = await request(entry.command, entry.id);
    sender?.resolve(answer);
    discard(entry.id);
  } catch (error) {
    if (error instanceof HubAway) return false;
    sender?.reject(error);
    discard(entry.id);
    if (!sender && error instanceof Refusal) save(localStorage, PREFIX + entry.id, { ...entry, fault: error.fault });
    refresh();
  }
  return true;
}

refresh();
// This module may load after the connection was made.
void flush();
addEventListener('storage', ({ key }) => {
  if (key?.startsWith(PREFIX)) refresh();
});
listen((event) => {
  if (event.type === 'welcome') void flush();
});
