import type { Action, Answer, Command, Fault, Response } from '../wire';
import { send } from './connection';
import { listen } from './events';

/** The hub's reason for not carrying out a command. */
export class Refusal extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

/** The hub was away, or left before it answered. */
export class HubAway extends Error {
  constructor() {
    super('The hub is not running. Try again once it is back.');
  }
}

export type AnswerOf<Type extends Answer['type']> = Extract<Answer, { type: Type }>;

/** Sends a command once. For what must not be lost, use `sendDurably`. */
export function request(command: Command, id: string = randomId()): Promise<Answer> {
  return new Promise((resolve, reject) => {
    if (send({ type: 'request', request: { id, command } })) pending.set(id, { resolve, reject });
    else reject(new HubAway());
  });
}

/** Like `request`, for a command whose answer is of a known type. */
export async function ask<Type extends Answer['type']>(command: Command, type: Type): Promise<AnswerOf<Type>> {
  const answer = await request(command);
  if (answer.type !== type) throw new Error(`The hub answered "${answer.type}" instead of "${type}".`);
  return answer as AnswerOf<Type>;
}

export function onDocument(path: string, action: Action): Command {
  return { type: 'document', path, action };
}

/** `crypto.randomUUID` is missing over plain HTTP. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

const pending = new Map<string, { resolve: (answer: Answer) => void; reject: (error: Error) => void }>();

function settle(response: Response): void {
  const waiter = pending.get(response.id);
  pending.delete(response.id);
  if (response.type === 'answered') waiter?.resolve(response.answer);
  else waiter?.reject(new Refusal(response.fault));
}

listen((event) => {
  if (event.type === 'response') settle(event.response);
  if (event.type === 'closed') {
    for (const waiter of pending.values()) waiter.reject(new HubAway());
    pending.clear();
  }
});
