/** Stands cards level with their text, as far as they leave each other room. */

export interface Slot {
  id: string;
  /** The top of its text. */
  wanted: number;
  height: number;
  /** Shown however far from its text it ends up. */
  pinned: boolean;
}

/** A card, or a button that stands for a run of cards that would have been too far from their text. */
export interface Row {
  id: string;
  top: number;
  height: number;
  hidden: number;
}

/** `slots` are in order. The card `level` keeps to its text, and the others make way for it. */
export function stack(slots: readonly Slot[], level: string | null, ceiling: number): Row[] {
  const at = Math.max(
    0,
    slots.findIndex(({ id }) => id === level),
  );
  const above = flow(slots.slice(0, at), ceiling);
  const below = flow(
    slots.slice(at),
    above.reduce((top, { height }) => top + height + GAP, ceiling),
  );
  let limit = below[0]?.top ?? Infinity;
  for (const row of above.toReversed()) limit = row.top = Math.min(row.top, limit - GAP - row.height);
  return [...above, ...below];
}

const GAP = 8;
const BUTTON_HEIGHT = 26;
const FURTHEST_FROM_TEXT = 700;

function flow(slots: readonly Slot[], from: number): Row[] {
  const rows: Row[] = [];
  for (const { id, wanted, height, pinned } of slots) {
    const last = rows.at(-1);
    const top = Math.max(wanted, last ? last.top + last.height + GAP : from);
    if (pinned || top - wanted <= FURTHEST_FROM_TEXT) rows.push({ id, top, height, hidden: 0 });
    else if (last?.hidden) last.hidden++;
    else rows.push({ id, top, height: BUTTON_HEIGHT, hidden: 1 });
  }
  return rows;
}
