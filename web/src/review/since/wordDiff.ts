/** Picks out the words that differ between two passages, in any script. */
import { diffArrays } from 'diff';

/** `quoted` is text that both passages share, and that a comment is about. */
export interface Piece {
  kind: 'same' | 'quoted' | 'removed' | 'added';
  text: string;
}

/** Offsets into the earlier passage. */
export interface Stretch {
  start: number;
  end: number;
}

/** Null for a rewrite, where the odd word that happens to be kept would only be noise. */
export function wordDiff(before: string, after: string, quote: Stretch | null): Piece[] | null {
  const parts = diffArrays(words(before), words(after), { comparator: isSameWord, maxEditLength: MOST_EDITS }) ?? [];
  const pieces: Piece[] = [];
  let offset = 0;
  let kept = 0;
  for (const { added, removed, value } of parts) {
    const text = value.join('');
    if (added || removed) {
      pieces.push({ kind: added ? 'added' : 'removed', text });
    } else {
      const [from, to] = [quote?.start ?? 0, quote?.end ?? 0].map((at) => Math.max(0, at - offset));
      pieces.push(
        { kind: 'same', text: text.slice(0, from) },
        { kind: 'quoted', text: text.slice(from, to) },
        { kind: 'same', text: text.slice(to) },
      );
      kept += text.trim().length;
    }
    if (!added) offset += text.length;
  }
  if (kept === 0 || kept < Math.min(before.length, after.length) / 3) return null;
  return joinRuns(pieces.filter(({ text }) => text !== '')).map(shorten);
}

const MOST_EDITS = 400;
const CONTEXT = 60;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

function words(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** Re-wrapping changes nothing. */
function isSameWord(a: string, b: string): boolean {
  return a.trim() === b.trim();
}

function isChange(piece: Piece | undefined): boolean {
  return piece?.kind === 'removed' || piece?.kind === 'added';
}

/** Changes that only a space parts read as one: all that was removed, then all that was added. */
function joinRuns(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  let run: Piece[] = [];
  pieces.forEach((piece, at) => {
    const next = pieces[at + 1];
    const inRun = isChange(piece) || (piece.text === ' ' && run.length > 0 && isChange(next));
    if (inRun) run.push(piece);
    if (inRun && next) return;
    for (const kind of ['removed', 'added'] as const) {
      const own = run.filter((part) => part.kind === kind || !isChange(part));
      if (own.length > 0) joined.push({ kind, text: own.map(({ text }) => text).join('') });
    }
    run = [];
    if (!inRun) joined.push(piece);
  });
  return joined;
}

/** Leaves out what lies far from any change. */
function shorten(piece: Piece, at: number, all: Piece[]): Piece {
  const [isFirst, isLast] = [at === 0, at === all.length - 1];
  if (isChange(piece) || (isFirst && isLast) || piece.text.length <= (isFirst || isLast ? 2 : 3) * CONTEXT)
    return piece;
  const head = isFirst ? '' : `${piece.text.slice(0, CONTEXT).replace(/\s\S*$/, '')} `;
  const tail = isLast ? '' : ` ${piece.text.slice(-CONTEXT).replace(/^\S*\s/, '')}`;
  return { ...piece, text: `${head}…${tail}`.toWellFormed() };
}
