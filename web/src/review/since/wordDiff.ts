/** Picks out the words that differ between two short passages, in any script. */
import { diffArrays } from 'diff';

export interface Piece {
  text: string;
  changed: boolean;
}

export function wordDiff(before: string, after: string): { before: Piece[]; after: Piece[] } {
  const parts = before.length + after.length <= LONGEST ? diffArrays(words(before), words(after), { maxEditLength: MOST_EDITS }) : undefined;
  const kept = (parts ?? []).reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : value.join('').trim().length), 0);
  // The odd word that a rewrite happens to keep is only noise.
  if (!parts || kept < Math.min(before.length, after.length) / 3) {
    return { before: [{ text: before, changed: true }], after: [{ text: after, changed: true }] };
  }
  const side = (other: 'added' | 'removed'): Piece[] =>
    tidy(parts.flatMap((part) => (part[other] ? [] : [{ text: part.value.join(''), changed: part.added || part.removed }])));
  return { before: side('added'), after: side('removed') };
}

const LONGEST = 20_000;
const MOST_EDITS = 400;
const CONTEXT = 60;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

function words(text: string): string[] {
  return Array.from(segmenter.segment(text.replaceAll('\r\n', '\n')), ({ segment }) => segment);
}

/** Joins changes that only a space parts, and shortens what lies far from any change. */
function tidy(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  pieces.forEach(({ text, changed }, at) => {
    const last = joined.at(-1);
    const marked = changed || (text === ' ' && Boolean(last?.changed && pieces[at + 1]?.changed));
    if (last?.changed === marked) last.text += text;
    else joined.push({ text, changed: marked });
  });
  return joined.map((piece, at) => {
    if (piece.changed || piece.text.length <= 3 * CONTEXT || joined.length === 1) return piece;
    const head = at > 0 ? piece.text.slice(0, CONTEXT).replace(/\s\S*$/, '') : '';
    const tail = at < joined.length - 1 ? piece.text.slice(-CONTEXT).replace(/^\S*\s/, '') : '';
    return { text: `${head} … ${tail}`.toWellFormed(), changed: false };
  });
}
