//! What became of one revision's text in another.
//!
//! Everything here is one method. Whole lines or blocks that survived are paired first (`coarse`).
//! What is left is cut into `words` and paired too (`alignment`), wherever it has moved to. Anchors
//! read the result as source ranges, and change marks as rendered text.

mod alignment;
mod coarse;
mod gaps;
mod links;
mod pieces;
mod range_map;
mod search;
mod sequence;
mod source_words;
mod word_diff;
mod words;

use shared::wire::{AnchorState, ByteRange};

pub use range_map::RangeMap;
pub use search::{anchor_at, search_anchor};
pub use word_diff::word_diff;

/// Where an anchor lies in a later text. Only an outdated one has no range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Located {
    pub state: AnchorState,
    pub range: Option<ByteRange>,
}

/// A part of the old text and what stands for it in the new. Either may be empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Passage {
    pub before: ByteRange,
    pub after: ByteRange,
}

impl Located {
    const OUTDATED: Self = Self { state: AnchorState::Outdated, range: None };

    fn intact(range: impl Into<ByteRange>) -> Self {
        Self { state: AnchorState::Intact, range: Some(range.into()) }
    }

    fn changed(range: impl Into<ByteRange>) -> Self {
        Self { state: AnchorState::Changed, range: Some(range.into()) }
    }
}
