//! Carrying anchors from one revision to another.

use std::sync::OnceLock;

use memchr::memmem;
use shared::wire::{Anchor, AnchorState, ByteRange};

use super::Located;
use super::alignment::align;
use super::coarse::Sides;
use super::pieces::{Fate, Piece, pieces};
use super::search::{DISTINCTIVE, search_anchor};
use super::source_lines::source_sides;
use super::words::{Word, same_wording, source_glyphs, source_words, weight_of};
use crate::source::Text;

/// Building one costs about as much as the two texts differ; each anchor is then a look-up.
pub struct RangeMap {
    old: Text,
    new: Text,
    pieces: Vec<Piece>,
    sides: Sides,
    /// The key and index of each new word, sorted.
    new_words: OnceLock<Vec<(u64, usize)>>,
}

impl RangeMap {
    pub fn new(old: &Text, new: &Text) -> Self {
        let sides = source_sides(old, new);
        let pieces = pieces(old, new, &sides, &align(&sides));
        Self { old: old.clone(), new: new.clone(), pieces, sides, new_words: OnceLock::new() }
    }

    /// An anchor whose range does not hold its quote in the old text is searched for instead.
    pub fn locate(&self, anchor: &Anchor) -> Located {
        let holds_quote = |range: &ByteRange| {
            self.old.get(range.bytes()).is_some_and(|text| same_wording(text, &anchor.quote))
        };
        let Some(range) = anchor.range.filter(holds_quote) else {
            return search_anchor(&self.new, anchor);
        };
        let carried = self.carry(range);
        match carried.state {
            AnchorState::Intact => carried,
            _ => self.find_moved(range).map_or(carried, Located::intact),
        }
    }

    fn carry(&self, range: ByteRange) -> Located {
        let quote = &self.old[range.bytes()];
        let first = self.pieces.partition_point(|piece| piece.old.end <= range.start);
        let count = self.pieces[first..].partition_point(|piece| piece.old.start < range.end);
        let touched = &self.pieces[first..first + count];
        match touched {
            [piece] if piece.fate != Fate::Replaced && piece.old.contains(range) => {
                return if self.is_lookalike(piece) {
                    Located::OUTDATED
                } else {
                    Located::intact(piece.carry(range))
                };
            }
            _ if source_glyphs(quote).next().is_none() => return self.carry_place(range, first),
            _ => {}
        }
        let Some(found) = main_part(touched, range) else { return Located::OUTDATED };
        let current = &self.new[found.bytes()];
        let has_words = |text: &str| source_glyphs(text).any(|it| it.character.is_alphanumeric());
        if same_wording(quote, current) {
            Located::intact(self.with_edges_of(quote, found))
        } else if has_words(current) || touched.iter().any(|it| it.fate == Fate::Replaced) {
            Located::changed(found)
        } else {
            Located::OUTDATED
        }
    }

    /// A range without words holds on to the text beside it. `next` is the first piece past its start.
    fn carry_place(&self, range: ByteRange, next: usize) -> Located {
        let point = |at: usize| at..at;
        let survives_beside = |piece: &&Piece, from: usize, to: usize| {
            piece.fate != Fate::Replaced && (from >= to || self.old[from..to].trim().is_empty())
        };
        let (before, after) = (self.pieces[..next].last(), self.pieces.get(next));
        let beside = (before.filter(|it| survives_beside(it, it.old.end, range.start)))
            .map(|piece| piece.new.end)
            .or_else(|| {
                let piece = after.filter(|it| survives_beside(it, range.end, it.old.start))?;
                Some(piece.carry(range).start)
            });
        let quote = &self.old[range.bytes()];
        let inside = after.filter(|piece| piece.old.start <= range.start);
        match (beside, inside, before) {
            (Some(at), ..) if self.new[at..].starts_with(quote) => {
                Located::intact(at..at + quote.len())
            }
            (Some(at), ..) => Located::changed(point(at)),
            (_, Some(piece), _) => Located::changed(point(piece.new.start)),
            (_, _, Some(piece)) => Located::changed(point(piece.new.end)),
            _ if self.old.is_empty() => Located::intact(point(0)),
            _ if self.pieces.is_empty() => Located::OUTDATED,
            _ => Located::changed(point(0)),
        }
    }

    /// A short, common line that went in one place and came in another has not moved.
    fn is_lookalike(&self, piece: &Piece) -> bool {
        const SURELY_MOVED: usize = 48;
        piece.fate == Fate::Moved
            && piece.old.len() < SURELY_MOVED
            && self.is_whole_line(piece.old)
            && !self.is_unique(piece.old)
    }

    fn is_whole_line(&self, range: ByteRange) -> bool {
        self.old[..range.start].trim_end_matches([' ', '\t']).ends_with('\n')
            && self.old[range.end..].starts_with(['\r', '\n'])
    }

    fn is_unique(&self, range: ByteRange) -> bool {
        memmem::find_iter(self.old.as_bytes(), &self.old[range.bytes()]).nth(1).is_none()
    }

    /// Finds a distinctive quote that the old text held once, and that the changed lines hold once.
    fn find_moved(&self, range: ByteRange) -> Option<ByteRange> {
        const MOST_CANDIDATES: usize = 64;
        let quote = source_words(&self.old[range.bytes()], 0);
        if weight_of(&quote) < DISTINCTIVE {
            return None;
        }
        let words = &self.sides.new;
        let index = self.new_words.get_or_init(|| {
            let mut index: Vec<_> = words.iter().map(|word| word.key).zip(0..).collect();
            index.sort_unstable();
            index
        });
        let places = |word: &Word| {
            let rest = &index[index.partition_point(|&(key, _)| key < word.key)..];
            &rest[..rest.partition_point(|&(key, _)| key == word.key)]
        };
        let (offset, rarest) = quote.iter().map(places).enumerate().min_by_key(|it| it.1.len())?;
        if rarest.len() > MOST_CANDIDATES {
            return None;
        }
        let mut matches = rarest.iter().filter_map(|&(_, at)| {
            let found = words.get(at.checked_sub(offset)?..)?.get(..quote.len())?;
            let is_same = found.iter().zip(&quote).all(|(a, b)| a.key == b.key);
            is_same.then_some(ByteRange::from(found.first()?.range.start..found.last()?.range.end))
        });
        let found = matches.next()?;
        (matches.next().is_none() && self.is_unique(range))
            .then(|| self.with_edges_of(&self.old[range.bytes()], found))
    }

    /// Words were matched without the white space round them; this gives it back where it is still there.
    fn with_edges_of(&self, quote: &str, found: ByteRange) -> ByteRange {
        let lead = source_glyphs(quote).next().map_or(0, |glyph| glyph.at);
        let start = found.start.saturating_sub(lead);
        let whole = start..start + quote.len();
        if self.new.get(whole.clone()) == Some(quote) { whole.into() } else { found }
    }
}

/// Where most of `range` went. Its parts may have been moved apart.
fn main_part(touched: &[Piece], range: ByteRange) -> Option<ByteRange> {
    const WIDEST_INSERTION: usize = 2000;
    let stay_together = |a: &Piece, b: &Piece| {
        let widest = WIDEST_INSERTION.max(range.len());
        b.new.start.checked_sub(a.new.end).is_some_and(|gap| gap <= widest)
    };
    let hull = |pieces: &mut dyn Iterator<Item = &Piece>| {
        let parts = pieces.map(|piece| piece.carry(range));
        parts.reduce(ByteRange::hull)
    };
    // Parts that only changed places among themselves are still one passage.
    let whole = hull(&mut touched.iter())?;
    if whole.len() <= 2 * range.len() {
        return Some(whole);
    }
    let share = |piece: &Piece| piece.old.end.min(range.end) - piece.old.start.max(range.start);
    let parts = touched.chunk_by(stay_together);
    hull(&mut parts.max_by_key(|part| part.iter().map(share).sum::<usize>())?.iter())
}
