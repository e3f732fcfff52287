//! Threads, drafts, sections and rounds. The store keeps these as JSON: a change needs a migration.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{BlockId, ByteRange, RevisionId, Selection, Span};
use crate::Timestamp;

/// A comment, question or suggested edit with its replies, whoever wrote it and wherever it lives.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    pub id: String,
    pub tag: Tag,
    pub status: ThreadStatus,
    pub author: String,
    pub by_agent: bool,
    pub comment: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// `None` for a comment on the whole document.
    pub anchor: Option<Anchor>,
    pub suggestion: Option<Suggestion>,
    /// The person applied the suggestion.
    pub applied: bool,
    /// The agent claims to have dealt with it.
    pub addressed: bool,
    pub replies: Vec<Reply>,
    pub home: Home,
    /// The log entry of the last change that the agent should hear of.
    pub sequence: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tag {
    Bug,
    Question,
    Suggestion,
    Nitpick,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ThreadStatus {
    Open,
    Resolved,
    /// Its review was dismissed.
    Archived,
    /// Kept so that the deletion can be undone.
    Deleted,
}

impl ThreadStatus {
    /// Still part of the review.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Open | Self::Resolved)
    }
}

/// Where a thread lives besides the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Home {
    Store,
    File,
    Sidecar,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub id: String,
    pub author: String,
    pub by_agent: bool,
    pub comment: String,
    pub created_at: Timestamp,
}

/// The text that a thread was written about. It never moves: it is mapped onto each later revision.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Anchor {
    pub revision: RevisionId,
    /// `None` for a quote from outside that was not found in the revision.
    pub range: Option<ByteRange>,
    /// Source text, like the context on each side of it.
    pub quote: String,
    pub prefix: String,
    pub suffix: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AnchorState {
    Intact,
    /// On the text that replaced the quote.
    Changed,
    Outdated,
}

/// Where a thread or a draft lies in the text on screen.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    pub id: String,
    pub state: AnchorState,
    pub span: Option<Span>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Suggestion {
    /// After the quote.
    Insert {
        text: String,
    },
    Delete,
    Replace {
        text: String,
    },
}

/// What a new thread or draft is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Target {
    Document,
    Selection {
        selection: Selection,
    },
    /// Source bytes of the text now on disk.
    Source {
        range: ByteRange,
    },
}

/// Text that the person is still typing.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    pub id: String,
    pub purpose: DraftPurpose,
    pub text: String,
    pub tag: Tag,
    pub suggestion: Option<Suggestion>,
    /// Set by the hub from the target of a new thread.
    pub anchor: Option<Anchor>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum DraftPurpose {
    Thread { target: Target },
    Reply { thread: String },
    Edit { thread: String, reply: Option<String> },
    VerdictNote,
}

/// A heading and the text under it. The outline is the list of these.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Section {
    /// GitHub's link name, unique in the document.
    pub slug: String,
    pub heading: String,
    pub level: u8,
    pub block: BlockId,
    pub status: SectionStatus,
    /// The status that all its subsections share; `None` where they differ.
    pub computed: Option<SectionStatus>,
    /// Whether its own text differs from the last verdict's. False before the first verdict.
    pub changed_since_review: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SectionStatus {
    Pending,
    Approved,
    Rejected,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Round {
    pub number: u32,
    pub status: RoundStatus,
    pub opened_at: Timestamp,
    /// What the agent asked the person to look at.
    pub request: Option<String>,
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RoundStatus {
    Pending,
    Approved,
    ChangesRequested,
    Dismissed,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub outcome: Outcome,
    pub note: Option<String>,
    /// The revision that was on screen.
    pub revision: RevisionId,
    /// That revision without thread markup: the verdict holds for any text with this digest.
    pub content: RevisionId,
    pub channel: Channel,
    pub at: Timestamp,
    pub sequence: u64,
    /// An agent has received it.
    pub delivered: bool,
    /// An agent replied to a thread after receiving it.
    pub answered: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Approve,
    RequestChanges,
}

/// The way by which a command reached the hub.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Page,
    Http,
    /// An MCP tool, a hook or the command line.
    Socket,
}

/// One line of a document's append-only log.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LogEntry {
    pub sequence: u64,
    pub at: Timestamp,
    pub author: String,
    pub channel: Channel,
    pub event: Event,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    RoundOpened { round: u32, note: Option<String> },
    Verdict { round: u32, outcome: Outcome, note: Option<String> },
    Dismissed { round: u32 },
    Commented { thread: String, text: String },
    Replied { thread: String, text: String, addressed: bool },
    Edited { thread: String, text: String },
    StatusSet { thread: String, status: ThreadStatus },
    SectionSet { heading: String, status: SectionStatus },
}

/// A change to the file that the person decided on: an applied suggestion, or a tracked change.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub kind: DecisionKind,
    pub thread: Option<String>,
    pub old: String,
    pub new: String,
    /// The text that the decision left in the file.
    pub anchor: Anchor,
    /// The round that was open or next when it was made.
    pub round: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    Applied,
    Accepted,
    Rejected,
}

/// What became of the last verdict's feedback.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SinceReview {
    pub round: Round,
    pub threads: Vec<ThreadOutcome>,
    pub rejected: Vec<SectionOutcome>,
    pub unrequested: Vec<UnrequestedChange>,
    /// The person's decisions that the file no longer holds.
    pub undone: Vec<Decision>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ThreadOutcome {
    pub thread: String,
    pub fate: Fate,
    pub before: String,
    pub after: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Changed,
    Removed,
    Untouched,
}

/// What became of a section that the person rejected.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SectionOutcome {
    pub heading: String,
    pub fate: Fate,
    pub before: String,
    pub after: String,
    /// Its heading now.
    pub span: Option<Span>,
}

/// A changed passage that no comment or rejected section asked for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UnrequestedChange {
    pub heading: Option<String>,
    pub before: String,
    pub after: String,
    pub span: Option<Span>,
}
