//! An alignment of source words, restated in bytes.

use shared::wire::ByteRange;

use super::alignment::Alignment;
use super::coarse::Sides;
use super::words::source_glyphs;

/// A part of the old text that has a place in the new.
#[derive(Debug, Clone, Copy)]
pub struct Piece {
    pub old: ByteRange,
    pub new: ByteRange,
    pub fate: Fate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// The same bytes.
    Stayed,
    /// The same bytes, out of order.
    Moved,
    Replaced,
}

impl Piece {
    /// What became of the part of `range` that lies in this piece.
    pub fn carry(self, range: ByteRange) -> ByteRange {
        if self.fate == Fate::Replaced {
            return self.new;
        }
        let shift =
            |at: usize| self.new.start + at.clamp(self.old.start, self.old.end) - self.old.start;
        (shift(range.start)..shift(range.end)).into()
    }
}

/// In the old order. None is empty, and none overlap.
pub fn pieces(old: &str, new: &str, sides: &Sides, alignment: &Alignment) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for kept in &alignment.kept {
        let fate = if kept.moved { Fate::Moved } else { Fate::Stayed };
        let first = pieces.len();
        let mut push = |before: ByteRange, after: ByteRange| match pieces[first..].last_mut() {
            Some(last) if old[last.old.end..before.start] == new[last.new.end..after.start] => {
                (last.old.end, last.new.end) = (before.end, after.end);
            }
            _ => pieces.push(Piece { old: before, new: after, fate }),
        };
        for (at, other) in kept.run.pairs() {
            let (before, after) = (sides.old[at].range, sides.new[other].range);
            let (old_word, new_word) = (&old[before.bytes()], &new[after.bytes()]);
            if old_word == new_word {
                push(before, after);
                continue;
            }
            // A thread's anchor came or went inside the word.
            let glyphs = source_glyphs(old_word).zip(source_glyphs(new_word));
            for (was, is) in glyphs.filter(|(was, is)| was.character == is.character) {
                push(
                    (before.start + was.at..before.start + was.end()).into(),
                    (after.start + is.at..after.start + is.end()).into(),
                );
            }
        }
    }
    pieces.extend(alignment.replaced.iter().map(|it| Piece {
        old: (sides.old[it.old.start].range.start..sides.old[it.old.end - 1].range.end).into(),
        new: (sides.new[it.new.start].range.start..sides.new[it.new.end - 1].range.end).into(),
        fate: Fate::Replaced,
    }));
    pieces.retain(|piece| !piece.old.is_empty());
    pieces.sort_by_key(|piece| piece.old.start);
    pieces
}
