import { listen } from '../session/events';
import { ask } from '../session/requests';
import { view } from '../session/state';

/** The page may not probe another origin, so it gives the new hub this long to take its port. */
const START_MS = 1500;

/** Restarts the hub on its saved host and port, and follows it there. */
export async function restartHub(): Promise<void> {
  const gone = new Promise<void>((resolve) => listen((event) => event.type === 'closed' && resolve()));
  const url = new URL((await ask({ type: 'restart' }, 'moved')).url);
  await gone;
  // At the same address the page reconnects by itself.
  if (url.origin === location.origin) return;
  if (view.value) url.hash += `&${new URLSearchParams({ file: view.value.path })}`;
  await new Promise((resolve) => setTimeout(resolve, START_MS));
  location.replace(url);
}
