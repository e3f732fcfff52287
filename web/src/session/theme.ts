import type { Theme } from '../wire';
import { load, save } from './storage';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
// Remembered, so that the page has its colours before the hub has spoken.
let chosen = load<Theme>(localStorage, 'theme') ?? 'system';

export function setTheme(theme: Theme): void {
  if (theme === chosen) return;
  chosen = theme;
  save(localStorage, 'theme', theme);
  apply();
}

function apply(): void {
  const resolved = chosen === 'system' ? (systemIsDark.matches ? 'dark' : 'light') : chosen;
  const { dataset } = document.documentElement;
  if (dataset.theme !== resolved) dataset.theme = resolved;
}

systemIsDark.addEventListener('change', apply);
apply();
