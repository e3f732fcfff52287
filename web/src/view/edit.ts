import type { Block, Splice } from '../wire';
import { type BlockTree, Entry } from './block-tree';

/** Applies splices to the tree, and then tells what became of each block that they removed. */
export class Edit {
  readonly removed: Entry[];
  readonly inserted: Entry[];
  private readonly hunks: Hunk[];
  private readonly hunkOf = new Map<Entry, [Hunk, number]>();

  constructor(
    private readonly tree: BlockTree,
    splices: readonly Splice<Block>[],
  ) {
    this.hunks = splices.map(({ at, remove, insert }) => {
      const inserted = insert.map((block) => new Entry(block));
      return { at, inserted, removed: tree.splice(at, remove, inserted) };
    });
    this.removed = this.hunks.flatMap((hunk) => hunk.removed);
    this.inserted = this.hunks.flatMap((hunk) => hunk.inserted);
    for (const hunk of this.hunks) {
      hunk.removed.forEach((entry, index) => {
        const moved = tree.get(entry.id);
        if (moved) moved.element = entry.element;
        if (entry.visited) this.hunkOf.set(entry, [hunk, index]);
      });
    }
    tree.publishHeights();
  }

  /** The block where the first change is. */
  get first(): Entry | undefined {
    return this.hunks[0] && (this.tree.entries[this.hunks[0].at] ?? this.tree.entries.at(-1));
  }

  /** Whether it only added to the end. The last block may have been half-written, so its start is what counts. */
  onlyContinues(last: Entry): boolean {
    if (this.removed.length === 0) return this.tree.entries.at(-1 - this.inserted.length) === last;
    return this.removed[0] === last && !!this.inserted[0]?.html.startsWith(last.html.slice(0, last.html.length / 2));
  }

  /** The same block, wherever it is now, or its edited form. Only for blocks that were visited. */
  successor(old: Entry): Entry | undefined {
    const same = this.tree.get(old.id);
    const [hunk, index] = this.hunkOf.get(old) ?? [];
    if (same || !hunk || index === undefined) return same;
    if (hunk.removed.length === 1 && hunk.inserted.length === 1) return hunk.inserted[0];

    const words = wordsOf(old);
    const expected = proportional(hunk, index);
    const from = Math.max(0, expected - CANDIDATES);
    let best: Entry | undefined;
    let bestScore = LEAST_LIKENESS;
    hunk.inserted.slice(from, expected + CANDIDATES).forEach((entry, at) => {
      const score = likeness(words, wordsOf(entry)) - Math.abs(from + at - expected) * DISTANCE_COST;
      if (score > bestScore) [best, bestScore] = [entry, score];
    });
    return best;
  }

  /** Whatever stands where a removed block stood. */
  standIn(old: Entry): Entry | undefined {
    const [hunk, index] = this.hunkOf.get(old) ?? [];
    if (!hunk || index === undefined) return undefined;
    return this.tree.entries[hunk.at + proportional(hunk, index)] ?? this.tree.entries.at(-1);
  }
}

/** The splices that turn the tree into a whole new list, leaving alone what is already in order. */
export function splicesTo(tree: BlockTree, blocks: readonly Block[]): Splice<Block>[] {
  const oldIndex = new Map(tree.entries.map((entry, index) => [entry.id, index]));
  const splices: Splice<Block>[] = [];
  let [oldAt, newAt] = [0, 0];
  const spliceUpTo = (oldEnd: number, newEnd: number): void => {
    if (oldEnd > oldAt || newEnd > newAt) {
      splices.push({ at: newAt, remove: oldEnd - oldAt, insert: blocks.slice(newAt, newEnd) });
    }
    [oldAt, newAt] = [oldEnd + 1, newEnd + 1];
  };
  blocks.forEach((block, index) => {
    const found = oldIndex.get(block.id) ?? -1;
    if (found >= oldAt && tree.entries[found]?.continues === block.continues) spliceUpTo(found, index);
  });
  spliceUpTo(tree.entries.length, blocks.length);
  return splices;
}

/** Where an offset into a block's old text lies in its new text. */
export function mapOffset(oldText: string, newText: string, offset: number): number {
  // Re-wrapping swaps spaces and line breaks.
  const [before, after] = [oldText.replaceAll('\n', ' '), newText.replaceAll('\n', ' ')];
  if (after.startsWith(before.slice(0, offset + 1))) return offset;
  if (after.endsWith(before.slice(offset))) return offset + after.length - before.length;
  for (const from of [offset, Math.max(0, offset - CONTEXT)]) {
    const context = before.slice(from, from + CONTEXT);
    const found = [after.indexOf(context, from), after.lastIndexOf(context, from)].filter((at) => at >= 0);
    const nearest = found.sort((a, b) => Math.abs(a - from) - Math.abs(b - from))[0];
    if (nearest !== undefined) return nearest + offset - from;
  }
  return Math.min(offset, after.length);
}

interface Hunk {
  at: number;
  removed: Entry[];
  inserted: Entry[];
}

/** How many new blocks on each side of the expected one are compared. */
const CANDIDATES = 60;
const LEAST_LIKENESS = 0.3;
/** Only settles ties. */
const DISTANCE_COST = 0.0001;
const COMPARED_LENGTH = 2000;
const CONTEXT = 32;

const knownWords = new WeakMap<Entry, Set<string>>();

function proportional(hunk: Hunk, index: number): number {
  return Math.floor((index * hunk.inserted.length) / hunk.removed.length);
}

function wordsOf(entry: Entry): Set<string> {
  const words = knownWords.get(entry) ?? new Set(entry.html.slice(0, COMPARED_LENGTH).match(/\w+|\p{L}/gu));
  knownWords.set(entry, words);
  return words;
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / Math.max(1, a.size + b.size);
}
