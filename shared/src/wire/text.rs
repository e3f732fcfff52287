//! Places in a document: bytes in its source, and UTF-16 offsets in its rendered blocks.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// UTF-8 byte offsets into a revision's text, end exclusive. A byte order mark counts.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
pub struct ByteRange {
    pub start: usize,
    pub end: usize,
}

impl ByteRange {
    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The smallest range that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// For indexing: `&text[range.bytes()]`.
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for ByteRange {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// Counts UTF-16 units, as a browser does.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
pub struct Utf16Offset(pub u32);

/// A digest of a text: equal texts are one revision.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct RevisionId(pub String);

/// Unique in its document, and below 2^53 so that JavaScript holds it exactly. It comes from the
/// block's content: equal ids always mean equal HTML, and a block keeps its id through other edits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct BlockId(pub u64);

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub id: BlockId,
    /// Sanitised and balanced.
    pub html: Arc<str>,
    /// A later piece of a list, table or code block that was too large to be one block.
    pub continues: bool,
    /// If present, `html` is only the part that differs from that of a block which this patch removes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub like: Option<Likeness>,
}

/// How many UTF-16 units at each end of its HTML a block shares with another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Likeness {
    pub block: BlockId,
    pub head: usize,
    pub tail: usize,
}

/// An offset into the `textContent` of a block's HTML, as it was sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Point {
    pub block: BlockId,
    pub offset: Utf16Offset,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Span {
    pub start: Point,
    pub end: Point,
}

/// Like a [`Point`], but by the block's index, which means the same to any hub that has the revision.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub index: usize,
    pub offset: Utf16Offset,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    pub revision: RevisionId,
    pub start: Position,
    pub end: Position,
    /// The rendered text, which places the selection if the hub died before it stored the revision.
    pub quote: String,
}

/// One edit to a list. Splices apply in order, each to the list that the one before left.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Splice<T> {
    pub at: usize,
    pub remove: usize,
    pub insert: Vec<T>,
}

/// A difference between the text on screen and an earlier one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangeMark {
    pub kind: ChangeKind,
    /// Empty for a deletion.
    pub span: Span,
    /// The rendered text that stood here. For a restyle, what changed, such as "link to a.md".
    pub was: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Inserted,
    Deleted,
    Replaced,
    Moved,
    /// The same words with another link target, checkbox, heading level or emphasis.
    Restyled,
}

/// A CriticMarkup insertion, deletion or substitution.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrackedChange {
    /// Comes from the change's texts and surroundings, so it survives edits elsewhere.
    pub id: String,
    pub old: String,
    pub new: String,
    pub span: Option<Span>,
}
