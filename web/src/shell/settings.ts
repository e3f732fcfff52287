import { request } from '../session/requests';
import { environment } from '../session/state';
import type { Settings } from '../wire';

/** Changes only the given keys, so that what another window saved meanwhile stays. */
export async function saveSettings(change: Partial<Settings>): Promise<void> {
  if (environment.value)
    await request({ type: 'saveSettings', settings: { ...environment.value.settings, ...change } });
}
