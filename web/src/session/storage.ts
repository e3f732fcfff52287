/** JSON in the browser's storage. What cannot be read is absent, and a full store costs only the memory of it. */

export function load<T>(store: Storage, key: string): T | undefined {
  try {
    return (JSON.parse(store.getItem(key) ?? 'null') as T | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function save(store: Storage, key: string, value: unknown): void {
  try {
    store.setItem(key, JSON.stringify(value));
  } catch (error) {
    console.warn(`Could not keep ${key}`, error);
  }
}
