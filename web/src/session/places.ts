/** Where the reader is in each file. A window trusts its own memory first, and a new window takes the latest of any. */
import type { Place } from '../view';
import { load, save } from './storage';

type Places = [path: string, place: Place][];

const MOST_PLACES = 100;

export function placeIn(path: string): Place | null {
  const find = (store: Storage): Place | undefined => placesIn(store).find(([kept]) => kept === path)?.[1];
  return find(sessionStorage) ?? find(localStorage) ?? null;
}

export function keepPlace(path: string, place: Place): void {
  for (const store of [sessionStorage, localStorage]) {
    const others = placesIn(store).filter(([kept]) => kept !== path);
    save(store, 'places', [[path, place], ...others].slice(0, MOST_PLACES));
  }
}

function placesIn(store: Storage): Places {
  return load<Places>(store, 'places') ?? [];
}
