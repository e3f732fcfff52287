import { ref } from 'vue';
import type { Timestamp } from '../../wire';

const MINUTE_MS = 60_000;
const now = ref(Date.now());
setInterval(() => (now.value = Date.now()), MINUTE_MS / 2);

/** "just now", "5 min ago", "3 h ago", then the date. A template that calls it stays current. */
export function timeAgo(at: Timestamp): string {
  const minutes = Math.floor((now.value - Date.parse(at)) / MINUTE_MS);
  if (Number.isNaN(minutes)) return at;
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

export function exactTime(at: Timestamp): string {
  const date = new Date(at);
  return Number.isNaN(date.getTime())
    ? at
    : date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
}
