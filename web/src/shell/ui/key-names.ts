const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** A binding's key as the keyboard labels it. */
export function keyName(key: string): string {
  if (/^[A-Z]$/.test(key)) return `Shift+${key}`;
  return isApple ? key.replace('Ctrl+', '⌘') : key;
}
