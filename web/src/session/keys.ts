/** The page's shortcuts. The help dialog lists what is registered here. */
import { onScopeDispose, shallowRef } from 'vue';

export interface KeyBinding {
  /** A `KeyboardEvent.key`, such as `n` or `N`, or one with Ctrl (⌘ on a Mac), such as `Ctrl+K`. */
  key: string;
  label: string;
  group: string;
  /** Without it, the key is only listed in the help: a field handles it itself. */
  run?: (event: KeyboardEvent) => void;
  when?: () => boolean;
}

export const bindings = shallowRef<KeyBinding[]>([]);

/** Binds keys for the life of the calling component. Plain keys are silent while the person types. */
export function useKeys(added: KeyBinding[]): void {
  bindings.value = [...bindings.value, ...added];
  onScopeDispose(() => {
    bindings.value = bindings.value.filter((binding) => !added.includes(binding));
  });
}

/** The key belongs to an input method. Safari ends the composition before it reports its last key. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

const TEXT_FIELD = 'textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])';

function dispatch(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event) || document.querySelector('dialog:modal')) return;
  // On many layouts `[` and `]` need AltGr, which Windows reports as Ctrl+Alt, or Option.
  const withControl = event.metaKey || (event.ctrlKey && !event.altKey);
  if (event.altKey && /^([a-z]|\w{2,})$/i.test(event.key)) return;
  if (withControl && event.shiftKey) return;
  if (!withControl && event.target instanceof Element && event.target.matches(TEXT_FIELD)) return;

  const pressed = withControl ? `Ctrl+${event.key.length === 1 ? event.key.toUpperCase() : event.key}` : event.key;
  const binding = bindings.value.findLast(({ key, run, when }) => key === pressed && run && (when?.() ?? true));
  if (!binding) return;
  event.preventDefault();
  binding.run?.(event);
}

addEventListener('keydown', dispatch);
