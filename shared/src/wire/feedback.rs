//! What an agent hears about a file. `markdown-mcp feedback --json` prints [`Feedback`] as it is.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    AnchorState, ByteRange, Channel, DecisionKind, Reply, RoundStatus, SectionStatus, Suggestion,
    Tag, ThreadStatus,
};
use crate::Timestamp;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Feedback {
    pub path: PathBuf,
    /// The latest round.
    pub round: Option<RoundReport>,
    /// The last round with a verdict, where that is not the latest.
    pub earlier_round: Option<RoundReport>,
    /// Verdicts with a note that a later one replaced before any agent had heard them.
    pub unheard_rounds: Vec<RoundReport>,
    /// This very text is approved.
    pub approved: bool,
    /// Open and resolved threads, in the order of the text.
    pub threads: Vec<ThreadReport>,
    pub sections: Vec<SectionReport>,
    pub decisions: Vec<DecisionReport>,
    pub problems: Vec<Problem>,
    /// Diagrams and formulas that no page has checked.
    pub unchecked_figures: usize,
    /// The last log entry that this feedback covers.
    pub sequence: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoundReport {
    pub number: u32,
    pub status: RoundStatus,
    /// The person's note on the verdict.
    pub note: Option<String>,
    pub channel: Option<Channel>,
    pub decided_at: Option<Timestamp>,
    /// The verdict is about another text than the file holds now.
    pub stale: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ThreadReport {
    pub id: String,
    pub tag: Tag,
    pub status: ThreadStatus,
    pub author: String,
    pub by_agent: bool,
    pub comment: String,
    /// `None` for a comment on the whole document.
    pub quote: Option<String>,
    pub anchor: AnchorState,
    pub range: Option<ByteRange>,
    /// Counts from 1.
    pub line: Option<usize>,
    pub heading: Option<String>,
    /// The text at `range`.
    pub current: Option<String>,
    pub suggestion: Option<Suggestion>,
    pub applied: bool,
    pub addressed: bool,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub replies: Vec<Reply>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SectionReport {
    pub heading: String,
    pub level: u8,
    pub status: SectionStatus,
    pub computed: Option<SectionStatus>,
    pub slug: String,
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DecisionReport {
    pub kind: DecisionKind,
    pub old: String,
    pub new: String,
    pub line: Option<usize>,
    /// The file no longer holds what the person decided.
    pub undone: bool,
}

/// Something that the person would see broken.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub line: usize,
    pub kind: ProblemKind,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    InvalidDiagram,
    InvalidMaths,
    MissingImage,
    DeadLink,
    UnclosedFence,
    /// The sidecar cannot be read, or was written for another text.
    Sidecar,
}

/// How a wait for a verdict ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WaitEnd {
    /// `Feedback::round` holds the verdict on the text now on disk.
    Decided,
    /// No verdict on this text yet: ask again.
    Pending,
    /// No sign of the person for ten minutes. The round stays open.
    Absent,
    Dismissed,
}
