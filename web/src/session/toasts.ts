import { shallowRef } from 'vue';

export interface ToastAction {
  label: string;
  run: () => void;
}

export interface Toast {
  id: number;
  text: string;
  action?: ToastAction;
  isFailure: boolean;
}

export const toasts = shallowRef<Toast[]>([]);

/** A short message that leaves by itself. One with an action, such as Undo, stays longer. */
export function toast(text: string, action?: ToastAction): void {
  add({ id: nextId++, text, action, isFailure: false });
}

export function reportFailure(error: unknown): void {
  add({ id: nextId++, text: messageOf(error), isFailure: true });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function dismissToast(id: number): void {
  toasts.value = toasts.value.filter((shown) => shown.id !== id);
}

const MOST_SHOWN = 3;
const BRIEF_MS = 3000;
const LONG_MS = 12_000;
let nextId = 0;

function add(added: Toast): void {
  const others = toasts.value.filter(({ text, action }) => action || text !== added.text);
  toasts.value = [...others, added].slice(-MOST_SHOWN);
  setTimeout(() => dismissToast(added.id), added.action || added.isFailure ? LONG_MS : BRIEF_MS);
}
