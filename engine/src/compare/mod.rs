//! What became of one revision's text in another.
//!
//! Everything here is one method. Whole lines or blocks that survived are paired first (`coarse`).
//! What is left is cut into `words` and paired too (`alignment`), wherever it has moved to. Anchors
//! read the result as source ranges, and change marks as rendered text.

mod alignment;
mod bag;
mod block_words;
mod changes;
mod coarse;
mod gaps;
mod layout;
mod links;
mod marks;
mod passages;
mod pieces;
mod range_map;
mod rendered;
mod search;
mod sections;
mod sequence;
mod source_lines;
mod word_diff;
mod words;

use shared::wire::{AnchorState, ByteRange};

pub use marks::change_marks;
pub use passages::changed_passages;
pub use range_map::RangeMap;
pub use search::{anchor_at, search_anchor};
pub(crate) use sections::Digest;
pub use sections::{SectionContent, section_contents};
pub(crate) use sequence::{common_runs, gaps};
pub use word_diff::word_diff;
pub(crate) use words::is_cjk;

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
