/**
 * Opens the socket without telling the other end a secret: another program may hold the hub's old port.
 * Each side signs the hub's challenge and the page's nonce. `hub/src/web/access.rs` is the other half.
 */
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { HubMessage } from '../wire';
import { addressed } from './first-view';
import { load, save } from './storage';

type Welcome = Extract<HubMessage, { type: 'welcome' }>;
type Receiver = (message: HubMessage) => void;

export interface OpenSocket {
  socket: WebSocket;
  welcome: Welcome;
}

/** The hub is there, but this page has neither a good entry code nor a good key. */
export class NoAccess extends Error {}

const KEY = 'key';
/** A stranger may accept the connection and then say nothing. */
const PATIENCE_MS = 5000;

/** The challenge that came with the page, which saves the first connection a round trip. */
let servedChallenge = document.querySelector<HTMLMetaElement>('meta[name="challenge"]')?.content;
let entryCode: string | undefined;
/** Serves where the browser keeps nothing in storage. */
let lastKey: string | undefined;

readEntryCode();
addEventListener('hashchange', readEntryCode);

/**
 * Resolves once the hub has proved itself. `receive` gets every later message, each in a task of its
 * own, so the caller's `await` resumes before the first. Any error but `NoAccess` means the hub is away.
 */
export async function openSocket(receive: Receiver): Promise<OpenSocket> {
  const challenge = servedChallenge ?? (await fetchChallenge());
  servedChallenge = undefined;

  const code = entryCode;
  for (const secret of secrets(code)) {
    const opened = secret && (await connect(challenge, secret, secret === code, receive));
    if (!opened) continue;
    entryCode = undefined;
    if (opened.welcome.key) save(localStorage, KEY, (lastKey = opened.welcome.key));
    return opened;
  }
  // A browser does not say why a socket failed. If the same hub still answers, it refused us.
  throw (await fetchChallenge()) === challenge ? new NoAccess() : new Error('The hub has restarted');
}

/** Storage is slow to open, so it is asked only if the code does not do. */
function* secrets(code: string | undefined): Generator<string | undefined> {
  yield code;
  yield load<string>(localStorage, KEY) ?? lastKey;
}

/** It leaves the address after the first paint: changing that now would delay the socket. */
function readEntryCode(): void {
  entryCode = addressed('code') ?? entryCode;
}

async function fetchChallenge(): Promise<string> {
  const response = await fetch('/challenge', { cache: 'no-store', signal: AbortSignal.timeout(PATIENCE_MS) });
  const challenge = await response.text();
  if (!/^markdown-mcp-\w+$/.test(challenge)) throw new Error('Another program holds the port');
  return challenge;
}

function connect(
  challenge: string,
  secret: string,
  isCode: boolean,
  receive: Receiver,
): Promise<OpenSocket | undefined> {
  const nonce = bytesToHex(crypto.getRandomValues(new Uint8Array(16)));
  // `crypto.subtle` is missing over plain HTTP from another device.
  const sign = (role: string): string =>
    bytesToHex(hmac(sha256, utf8ToBytes(secret), utf8ToBytes([role, location.host, challenge, nonce].join('\n'))));

  const query = new URLSearchParams({ nonce, proof: sign('page') });
  // The part of a code before the dot is its expiry, from which the hub works out the rest.
  if (isCode) query.set('expiry', secret.slice(0, secret.indexOf('.')));
  const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/ws?${query}`);

  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      reject(new Error('What holds the port has not proved to be the hub'));
      socket.close();
    };
    const timer = setTimeout(giveUp, PATIENCE_MS);
    socket.onclose = () => {
      clearTimeout(timer);
      resolve(undefined);
    };
    socket.onmessage = (first: MessageEvent<string>) => {
      clearTimeout(timer);
      const welcome = welcomeIn(first.data);
      if (welcome?.proof !== sign('hub')) return giveUp();
      socket.onmessage = (next: MessageEvent<string>) => receive(JSON.parse(next.data) as HubMessage);
      resolve({ socket, welcome });
    };
  });
}

function welcomeIn(text: string): Welcome | undefined {
  try {
    const message = JSON.parse(text) as HubMessage;
    return message.type === 'welcome' ? message : undefined;
  } catch {
    return undefined;
  }
}
