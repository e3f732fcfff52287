export interface MenuItem {
  label: string;
  run: () => void;
  /** The shortcut to show beside it. */
  key?: string;
  /** Draws a rule above it. */
  startsGroup?: boolean;
}
