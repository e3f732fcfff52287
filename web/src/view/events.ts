import type { ViewEvents } from './contract';

export class Events {
  private readonly target = new EventTarget();
  private readonly last = new Map<keyof ViewEvents, string>();

  on<Name extends keyof ViewEvents>(name: Name, listener: (value: ViewEvents[Name]) => void): () => void {
    const relay = (event: Event): void => listener((event as CustomEvent<ViewEvents[Name]>).detail);
    this.target.addEventListener(name, relay);
    return () => this.target.removeEventListener(name, relay);
  }

  /** Listeners run afterwards, so they are free to call back into the view. */
  emit<Name extends keyof ViewEvents>(name: Name, detail: ViewEvents[Name]): void {
    queueMicrotask(() => this.target.dispatchEvent(new CustomEvent(name, { detail })));
  }

  emitChanged<Name extends keyof ViewEvents>(name: Name, value: ViewEvents[Name]): void {
    const json = JSON.stringify(value);
    if (this.last.get(name) === json) return;
    this.last.set(name, json);
    this.emit(name, value);
  }
}
