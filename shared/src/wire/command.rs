//! What a client can ask of the hub, and what it gets back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    ByteRange, Draft, Feedback, FolderEntry, HistoryEntry, HubStatus, LogEntry, Outcome, Preview,
    RevisionId, SearchHit, SectionStatus, SinceReview, Suggestion, Tag, Target, ThreadStatus,
    WaitEnd,
};
use crate::Fault;
use crate::settings::Settings;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// Random, and the same on every retry: the hub carries out a change once per id.
    pub id: String,
    pub command: Command,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Response {
    Answered { id: String, answer: Answer },
    Refused { id: String, fault: Fault },
}

/// Paths are absolute. Where no answer is named, it is [`Answer::Done`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    /// Answers `Status`.
    Status,
    Stop,
    /// Starts a new hub on the saved host and port. Answers `Moved`.
    Restart,
    SaveSettings {
        settings: Settings,
    },
    DismissNotice {
        notice: String,
    },
    /// Watches a file and gives it a tab. Answers `Preview`.
    Scope {
        path: PathBuf,
        open: Opening,
    },
    /// Shows a folder's tree. Answers `Preview`.
    OpenFolder {
        path: PathBuf,
        open: Opening,
    },
    CloseFolder {
        path: PathBuf,
    },
    /// One level of an open folder. Answers `Folder`.
    ListFolder {
        path: PathBuf,
    },
    /// Scopes the Markdown file that a link in `from` names. Answers `Preview`.
    FollowLink {
        from: PathBuf,
        href: String,
    },
    CloseTab {
        path: PathBuf,
    },
    /// Answers `Hits`.
    Search {
        query: String,
    },
    Forget {
        path: PathBuf,
    },
    /// A JSONL batch of edits. Answers `Applied`.
    Apply {
        batch: String,
        root: PathBuf,
        dry_run: bool,
    },
    /// Opens or joins a round, and waits for its verdict. Answers `Review`.
    /// Only a call that `opens` may start a round after a dismissal; a continued wait reports it.
    Review {
        path: PathBuf,
        note: Option<String>,
        wait_ms: u64,
        open: Opening,
        opens: bool,
    },
    Document {
        path: PathBuf,
        action: Action,
    },
}

/// When scoping opens the browser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    /// On the file's first create or change, or at once if it was written in the last minute.
    OnWrite,
    Now,
    Never,
    /// A bridge registers its files with a new hub: like `OnWrite`, but a closed tab stays closed.
    Resume,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    /// The source of a revision, or of the file. Answers `Text`.
    Source {
        revision: Option<RevisionId>,
    },
    /// Newest first. Answers `History`.
    History,
    /// Answers `Written`.
    Restore {
        revision: RevisionId,
        over: RevisionId,
    },
    /// Moves the baseline of change marks.
    MarkRead {
        revision: RevisionId,
    },
    /// Diagrams and formulas that no page has checked. Answers `Figures`.
    UncheckedFigures,
    ReportFigures {
        results: Vec<FigureResult>,
    },

    SaveDraft {
        draft: Box<Draft>,
    },
    DiscardDraft {
        draft: String,
    },
    /// `draft` names the draft that this text came from, which goes with it. Answers `Thread`.
    Comment {
        target: Target,
        comment: String,
        tag: Tag,
        suggestion: Option<Suggestion>,
        draft: Option<String>,
    },
    /// Answers `Thread`.
    Reply {
        thread: String,
        comment: String,
        addressed: bool,
        draft: Option<String>,
    },
    Edit {
        thread: String,
        reply: Option<String>,
        comment: Option<String>,
        tag: Option<Tag>,
        draft: Option<String>,
    },
    DeleteReply {
        thread: String,
        reply: String,
    },
    /// Puts a thread on these source bytes of the text now on disk, as if it had been written there.
    Reanchor {
        thread: String,
        range: ByteRange,
    },
    /// Resolves, reopens, deletes, or undoes a deletion.
    SetStatus {
        thread: String,
        status: ThreadStatus,
    },
    /// Answers `Written`.
    ApplySuggestion {
        thread: String,
    },
    /// Cascades to subsections. No slug means every section; no revision means the file.
    SetSection {
        slug: Option<String>,
        status: SectionStatus,
        revision: Option<RevisionId>,
    },
    Verdict {
        outcome: Outcome,
        note: Option<String>,
        revision: Option<RevisionId>,
        draft: Option<String>,
    },
    Dismiss,
    /// Answers `SinceReview`.
    SinceReview,
    /// Answers `Log`.
    Log,

    /// Answers `Feedback`.
    Feedback,
    /// An agent has received the feedback with this sequence: its verdict, and if `whole`, every thread.
    Acknowledge {
        sequence: u64,
        whole: bool,
    },
    /// The body with threads summarised. Answers `Text`.
    Contents,
    /// An agent's thread on the one match of `search`. Answers `Thread`.
    CommentOnMatch {
        search: String,
        comment: String,
        tag: Tag,
        in_file: Option<bool>,
    },
    /// Tracked changes, each on one match. Answers `Proposed`.
    Propose {
        edits: Vec<Replacement>,
    },
    /// Tracked changes on every match. Answers `Proposed`.
    ProposeAll {
        edit: Replacement,
    },
    /// Accepts or rejects tracked changes by id. Answers `Written`.
    Decide {
        changes: Vec<String>,
        accept: bool,
    },
    /// Takes back a write that answered `Written`, if the file still holds its result.
    Undo {
        write: Written,
    },
    /// Answers `Text`.
    Export {
        format: ExportFormat,
    },
    /// Creates the sidecar if there is none. Answers `Sidecar`.
    WriteSidecar,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Replacement {
    pub search: String,
    pub replacement: String,
}

/// A change that the hub made to a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    pub before: RevisionId,
    pub after: RevisionId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Report,
    Inline,
    Json,
    Sarif,
    Sidecar,
    Jsonl,
    Html,
    Final,
    Original,
    /// The feedback as an agent would get it.
    Prompt,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Figure {
    pub kind: FigureKind,
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FigureKind {
    Diagram,
    InlineMaths,
    DisplayMaths,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FigureResult {
    pub figure: Figure,
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Answer {
    Done,
    Status {
        status: HubStatus,
    },
    /// Where the restarted hub will be.
    Moved {
        url: String,
    },
    Preview {
        preview: Preview,
    },
    Folder {
        entries: Vec<FolderEntry>,
    },
    Hits {
        hits: Vec<SearchHit>,
    },
    Text {
        text: String,
    },
    History {
        entries: Vec<HistoryEntry>,
    },
    Written {
        write: Written,
    },
    Figures {
        figures: Vec<Figure>,
    },
    Thread {
        id: String,
    },
    SinceReview {
        since: Option<Box<SinceReview>>,
    },
    Log {
        entries: Vec<LogEntry>,
    },
    Feedback {
        feedback: Box<Feedback>,
    },
    Review {
        end: WaitEnd,
        feedback: Box<Feedback>,
        preview: Preview,
    },
    Proposed {
        changes: usize,
    },
    /// `complete` is false if an edit could not be located.
    Applied {
        report: String,
        complete: bool,
    },
    Sidecar {
        path: PathBuf,
    },
}
