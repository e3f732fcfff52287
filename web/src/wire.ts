// Generated from shared/src/wire by scripts/build-web. Do not edit.

export type Action = { "type": "source", revision: RevisionId | null, } | { "type": "history" } | { "type": "restore", revision: RevisionId, over: RevisionId, } | { "type": "markRead", revision: RevisionId, } | { "type": "uncheckedFigures" } | { "type": "reportFigures", results: Array<FigureResult>, } | { "type": "saveDraft", draft: Draft, } | { "type": "discardDraft", draft: string, } | { "type": "comment", target: Target, comment: string, tag: Tag, suggestion: Suggestion | null, draft: string | null, } | { "type": "reply", thread: string, comment: string, addressed: boolean, draft: string | null, } | { "type": "edit", thread: string, reply: string | null, comment: string | null, tag: Tag | null, draft: string | null, } | { "type": "deleteReply", thread: string, reply: string, } | { "type": "reanchor", thread: string, range: ByteRange, } | { "type": "setStatus", thread: string, status: ThreadStatus, } | { "type": "applySuggestion", thread: string, } | { "type": "setSection", slug: string | null, status: SectionStatus, revision: RevisionId | null, } | { "type": "verdict", outcome: Outcome, note: string | null, revision: RevisionId | null, draft: string | null, } | { "type": "dismiss" } | { "type": "sinceReview" } | { "type": "log" } | { "type": "feedback" } | { "type": "acknowledge", sequence: number, whole: boolean, } | { "type": "contents" } | { "type": "commentOnMatch", search: string, comment: string, tag: Tag, inFile: boolean | null, } | { "type": "propose", edits: Array<Replacement>, } | { "type": "proposeAll", edit: Replacement, } | { "type": "decide", changes: Array<string>, accept: boolean, } | { "type": "undo", write: Written, } | { "type": "export", format: ExportFormat, } | { "type": "writeSidecar" };

/**
 * What change marks compare the view with.
 */
export type Against = { "type": "lastLook" } | { "type": "revision", revision: RevisionId, };

/**
 * The text that a thread was written about. It never moves: it is mapped onto each later revision.
 */
export type Anchor = { revision: RevisionId, 
/**
 * `None` for a quote from outside that was not found in the revision.
 */
range: ByteRange | null, 
/**
 * Source text, like the context on each side of it.
 */
quote: string, prefix: string, suffix: string, };

export type AnchorState = "intact" | "changed" | "outdated";

export type Answer = { "type": "done" } | { "type": "status", status: HubStatus, } | { "type": "moved", url: string, } | { "type": "preview", preview: Preview, } | { "type": "folder", entries: Array<FolderEntry>, } | { "type": "hits", hits: Array<SearchHit>, } | { "type": "text", text: string, } | { "type": "history", entries: Array<HistoryEntry>, } | { "type": "written", write: Written, } | { "type": "figures", figures: Array<Figure>, } | { "type": "thread", id: string, } | { "type": "sinceReview", since: SinceReview | null, } | { "type": "log", entries: Array<LogEntry>, } | { "type": "feedback", feedback: Feedback, } | { "type": "review", end: WaitEnd, feedback: Feedback, preview: Preview, } | { "type": "proposed", changes: number, } | { "type": "applied", report: string, complete: boolean, } | { "type": "sidecar", path: string, };

export type Block = { id: BlockId, 
/**
 * Sanitised and balanced.
 */
html: string, 
/**
 * A later piece of a list, table or code block that was too large to be one block.
 */
continues: boolean, 
/**
 * If present, `html` is only the part that differs from that of a block which this patch removes.
 */
like?: Likeness, };

/**
 * Unique in its document, and below 2^53 so that JavaScript holds it exactly. It comes from the
 * block's content: equal ids always mean equal HTML, and a block keeps its id through other edits.
 */
export type BlockId = number;

/**
 * UTF-8 byte offsets into a revision's text, end exclusive. A byte order mark counts.
 */
export type ByteRange = { start: number, end: number, };

export type ChangeKind = "inserted" | "deleted" | "replaced" | "moved" | "restyled";

/**
 * A difference between the text on screen and an earlier one.
 */
export type ChangeMark = { kind: ChangeKind, 
/**
 * Empty for a deletion.
 */
span: Span, 
/**
 * The rendered text that stood here. For a restyle, what changed, such as "link to a.md".
 */
was: string, };

/**
 * The way by which a command reached the hub.
 */
export type Channel = "page" | "http" | "socket";

/**
 * Paths are absolute. Where no answer is named, it is [`Answer::Done`].
 */
export type Command = { "type": "status" } | { "type": "stop" } | { "type": "restart" } | { "type": "saveSettings", settings: Settings, } | { "type": "dismissNotice", notice: string, } | { "type": "scope", path: string, open: Opening, } | { "type": "openFolder", path: string, open: Opening, } | { "type": "closeFolder", path: string, } | { "type": "listFolder", path: string, } | { "type": "followLink", from: string, href: string, } | { "type": "closeTab", path: string, } | { "type": "search", query: string, } | { "type": "forget", path: string, } | { "type": "apply", batch: string, root: string, dryRun: boolean, } | { "type": "review", path: string, note: string | null, waitMs: number, open: Opening, opens: boolean, } | { "type": "document", path: string, action: Action, };

/**
 * A change to the file that the person decided on: an applied suggestion, or a tracked change.
 */
export type Decision = { kind: DecisionKind, thread: string | null, old: string, new: string, 
/**
 * The text that the decision left in the file.
 */
anchor: Anchor, 
/**
 * The round that was open or next when it was made.
 */
round: number, };

export type DecisionKind = "applied" | "accepted" | "rejected";

export type DecisionReport = { kind: DecisionKind, old: string, new: string, line: number | null, 
/**
 * The file no longer holds what the person decided.
 */
undone: boolean, };

/**
 * Text that the person is still typing.
 */
export type Draft = { id: string, purpose: DraftPurpose, text: string, tag: Tag, suggestion: Suggestion | null, 
/**
 * Set by the hub from the target of a new thread.
 */
anchor: Anchor | null, };

export type DraftPurpose = { "type": "thread", target: Target, } | { "type": "reply", thread: string, } | { "type": "edit", thread: string, reply: string | null, } | { "type": "verdictNote" };

export type Environment = { settings: Settings, 
/**
 * The name that signs the person's comments.
 */
author: string, 
/**
 * The saved host or port is not the one in use.
 */
restartNeeded: boolean, folders: Array<string>, 
/**
 * Troubles that the person should know of, such as a store that was set aside.
 */
notices: Array<string>, };

export type Event = { "type": "roundOpened", round: number, note: string | null, } | { "type": "verdict", round: number, outcome: Outcome, note: string | null, } | { "type": "dismissed", round: number, } | { "type": "commented", thread: string, text: string, } | { "type": "replied", thread: string, text: string, addressed: boolean, } | { "type": "edited", thread: string, text: string, } | { "type": "statusSet", thread: string, status: ThreadStatus, } | { "type": "sectionSet", heading: string, status: SectionStatus, };

export type ExportFormat = "report" | "inline" | "json" | "sarif" | "sidecar" | "jsonl" | "html" | "final" | "original" | "prompt";

export type Fate = "changed" | "removed" | "untouched";

/**
 * Why a command failed, in words that a person or an agent can act on.
 */
export type Fault = { kind: FaultKind, message: string, };

export type FaultKind = "invalid" | "notFound" | "denied" | "conflict" | "failed";

export type Feedback = { path: string, 
/**
 * The latest round.
 */
round: RoundReport | null, 
/**
 * The last round with a verdict, where that is not the latest.
 */
earlierRound: RoundReport | null, 
/**
 * Verdicts with a note that a later one replaced before any agent had heard them.
 */
unheardRounds: Array<RoundReport>, 
/**
 * This very text is approved.
 */
approved: boolean, 
/**
 * Open and resolved threads, in the order of the text.
 */
threads: Array<ThreadReport>, sections: Array<SectionReport>, decisions: Array<DecisionReport>, problems: Array<Problem>, 
/**
 * Diagrams and formulas that no page has checked.
 */
uncheckedFigures: number, 
/**
 * The last log entry that this feedback covers.
 */
sequence: number, };

export type Figure = { kind: FigureKind, source: string, };

export type FigureKind = "diagram" | "inline_maths" | "display_maths";

export type FigureResult = { figure: Figure, error: string | null, };

export type FileState = { "type": "waiting" } | { "type": "live" } | { "type": "deleted" } | { "type": "unreadable", reason: string, };

export type FolderEntry = { path: string, isFolder: boolean, };

export type HistoryEntry = { revision: RevisionId, at: Timestamp, bytes: number, };

export type HitKind = "file" | "heading" | "text";

/**
 * Where a thread lives besides the store.
 */
export type Home = "store" | "file" | "sidecar";

export type HubMessage = { "type": "welcome", version: string, proof: string, imageKey: string, 
/**
 * The lasting key, for a page that came with an entry code.
 */
key: string | null, } | { "type": "environment", environment: Environment, } | { "type": "tabs", splices: Array<Splice<Tab>>, } | { "type": "attention", path: string, } | { "type": "folderChanged", path: string, } | { "type": "imageChanged", src: string, } | { "type": "patch", patch: Patch, } | { "type": "overlay", overlay: Overlay, } | { "type": "viewFailed", serial: number, fault: Fault, } | { "type": "response", response: Response, };

export type HubStatus = { version: string, pid: number, 
/**
 * Holds a fresh entry code, never the token.
 */
url: string, host: string, port: number, startedAt: Timestamp, agents: number, pages: number, files: Array<Tab>, notices: Array<string>, };

/**
 * How many UTF-16 units at each end of its HTML a block shares with another.
 */
export type Likeness = { block: BlockId, head: number, tail: number, };

/**
 * One line of a document's append-only log.
 */
export type LogEntry = { sequence: number, at: Timestamp, author: string, channel: Channel, event: Event, };

/**
 * When scoping opens the browser.
 */
export type Opening = "on_write" | "now" | "never" | "resume";

export type Outcome = "approve" | "request_changes";

/**
 * What lies over the blocks. It follows their patch, so it never delays a paint. The first overlay
 * of a serial applies to empty lists.
 */
export type Overlay = { serial: number, revision: RevisionId, marks: Array<Splice<ChangeMark>>, sections: Array<Splice<Section>>, threads: Array<Splice<Thread>>, drafts: Array<Splice<Draft>>, 
/**
 * Of the threads and drafts that have an anchor.
 */
placements: Array<Splice<Placement>>, tracked: Array<Splice<TrackedChange>>, 
/**
 * Present when it changed.
 */
status: ReviewStatus | null, };

export type PageMessage = { "type": "show", serial: number, view: View | null, near: BlockId | null, } | { "type": "painted" } | { "type": "presence", visible: boolean, idleMs: number, } | { "type": "request", request: Request, };

/**
 * The first patch of a serial applies to an empty list.
 */
export type Patch = { serial: number, revision: RevisionId, splices: Array<Splice<Block>>, 
/**
 * False while more of this revision is on its way.
 */
complete: boolean, };

/**
 * Where a thread or a draft lies in the text on screen.
 */
export type Placement = { id: string, state: AnchorState, span: Span | null, };

/**
 * An offset into the `textContent` of a block's HTML, as it was sent.
 */
export type Point = { block: BlockId, offset: Utf16Offset, };

/**
 * Like a [`Point`], but by the block's index, which means the same to any hub that has the revision.
 */
export type Position = { index: number, offset: Utf16Offset, };

/**
 * A link to a document, and whether the person will get to see it.
 */
export type Preview = { path: string, 
/**
 * Holds an entry code, never the token.
 */
url: string, exists: boolean, 
/**
 * Why no browser can open, and what to do instead.
 */
advice: string | null, };

/**
 * Something that the person would see broken.
 */
export type Problem = { line: number, kind: ProblemKind, detail: string, };

export type ProblemKind = "invalid_diagram" | "invalid_maths" | "missing_image" | "dead_link" | "unclosed_fence" | "sidecar";

export type Replacement = { search: string, replacement: string, };

export type Reply = { id: string, author: string, byAgent: boolean, comment: string, createdAt: Timestamp, };

export type Request = { 
/**
 * Random, and the same on every retry: the hub carries out a change once per id.
 */
id: string, command: Command, };

export type Response = { "type": "answered", id: string, answer: Answer, } | { "type": "refused", id: string, fault: Fault, };

export type ReviewStatus = { round: Round | null, 
/**
 * The last round with a verdict, which may be `round` itself.
 */
decidedRound: Round | null, 
/**
 * That verdict is about the text on screen.
 */
verdictHolds: boolean, agentWaiting: boolean, 
/**
 * A thread is delivered when its `sequence` is at most this.
 */
deliveredThrough: number, 
/**
 * A sidecar that cannot be read, or that was written for another text.
 */
warnings: Array<string>, };

/**
 * A digest of a text: equal texts are one revision.
 */
export type RevisionId = string;

export type Round = { number: number, status: RoundStatus, openedAt: Timestamp, 
/**
 * What the agent asked the person to look at.
 */
request: string | null, verdict: Verdict | null, };

export type RoundReport = { number: number, status: RoundStatus, 
/**
 * The person's note on the verdict.
 */
note: string | null, channel: Channel | null, decidedAt: Timestamp | null, 
/**
 * The verdict is about another text than the file holds now.
 */
stale: boolean, };

export type RoundStatus = "pending" | "approved" | "changes_requested" | "dismissed";

export type SearchHit = { path: string, kind: HitKind, 
/**
 * The heading, or the words around the match.
 */
text: string, block: BlockId | null, };

/**
 * A heading and the text under it. The outline is the list of these.
 */
export type Section = { 
/**
 * GitHub's link name, unique in the document.
 */
slug: string, heading: string, level: number, block: BlockId, status: SectionStatus, 
/**
 * The status that all its subsections share; `None` where they differ.
 */
computed: SectionStatus | null, 
/**
 * Whether its own text differs from the last verdict's. False before the first verdict.
 */
changedSinceReview: boolean, };

/**
 * What became of a section that the person rejected.
 */
export type SectionOutcome = { heading: string, fate: Fate, before: string, after: string, 
/**
 * Its heading now.
 */
span: Span | null, };

export type SectionReport = { heading: string, level: number, status: SectionStatus, computed: SectionStatus | null, slug: string, line: number, };

export type SectionStatus = "pending" | "approved" | "rejected";

export type Selection = { revision: RevisionId, start: Position, end: Position, 
/**
 * The rendered text, which places the selection if the hub died before it stored the revision.
 */
quote: string, };

export type Settings = { theme: Theme, bindHost: string, preferredPort: number | null, 
/**
 * Empty means any path.
 */
allowedRoots: Array<string>, openBrowserOnFirstFileEvent: boolean, preserveScroll: boolean, showChangesByDefault: boolean, historyLimit: number, loadRemoteImages: boolean, firstRunCompleted: boolean, 
/**
 * Signs the person's comments. Without it, git's `user.name` does.
 */
authorName: string | null, };

/**
 * What became of the last verdict's feedback.
 */
export type SinceReview = { round: Round, threads: Array<ThreadOutcome>, rejected: Array<SectionOutcome>, unrequested: Array<UnrequestedChange>, 
/**
 * The person's decisions that the file no longer holds.
 */
undone: Array<Decision>, };

export type Span = { start: Point, end: Point, };

/**
 * One edit to a list. Splices apply in order, each to the list that the one before left.
 */
export type Splice<T> = { at: number, remove: number, insert: Array<T>, };

export type Suggestion = { "type": "insert", text: string, } | { "type": "delete" } | { "type": "replace", text: string, };

export type Tab = { 
/**
 * Absolute, with symlinks resolved. This names the document in every message.
 */
path: string, state: FileState, 
/**
 * The text differs from what the reader last looked at.
 */
unread: boolean, 
/**
 * A round waits for the person's verdict.
 */
awaitingReview: boolean, };

export type Tag = "bug" | "question" | "suggestion" | "nitpick";

/**
 * What a new thread or draft is about.
 */
export type Target = { "type": "document" } | { "type": "selection", selection: Selection, } | { "type": "source", range: ByteRange, };

export type Theme = "system" | "light" | "dark";

/**
 * A comment, question or suggested edit with its replies, whoever wrote it and wherever it lives.
 */
export type Thread = { id: string, tag: Tag, status: ThreadStatus, author: string, byAgent: boolean, comment: string, createdAt: Timestamp, updatedAt: Timestamp, 
/**
 * `None` for a comment on the whole document.
 */
anchor: Anchor | null, suggestion: Suggestion | null, 
/**
 * The person applied the suggestion.
 */
applied: boolean, 
/**
 * The agent claims to have dealt with it.
 */
addressed: boolean, replies: Array<Reply>, home: Home, 
/**
 * The log entry of the last change that the agent should hear of.
 */
sequence: number, };

export type ThreadOutcome = { thread: string, fate: Fate, before: string, after: string, };

export type ThreadReport = { id: string, tag: Tag, status: ThreadStatus, author: string, byAgent: boolean, comment: string, 
/**
 * `None` for a comment on the whole document.
 */
quote: string | null, anchor: AnchorState, range: ByteRange | null, 
/**
 * Counts from 1.
 */
line: number | null, heading: string | null, 
/**
 * The text at `range`.
 */
current: string | null, suggestion: Suggestion | null, applied: boolean, addressed: boolean, createdAt: Timestamp, updatedAt: Timestamp, replies: Array<Reply>, };

export type ThreadStatus = "open" | "resolved" | "archived" | "deleted";

/**
 * An RFC 3339 time. Times from outside formats are kept as they were written.
 */
export type Timestamp = string;

/**
 * A CriticMarkup insertion, deletion or substitution.
 */
export type TrackedChange = { 
/**
 * Comes from the change's texts and surroundings, so it survives edits elsewhere.
 */
id: string, old: string, new: string, span: Span | null, };

export type TrackedView = "marked" | "original" | "final";

/**
 * A changed passage that no comment or rejected section asked for.
 */
export type UnrequestedChange = { heading: string | null, before: string, after: string, span: Span | null, };

/**
 * Counts UTF-16 units, as a browser does.
 */
export type Utf16Offset = number;

export type Verdict = { outcome: Outcome, note: string | null, 
/**
 * The revision that was on screen.
 */
revision: RevisionId, 
/**
 * That revision without thread markup: the verdict holds for any text with this digest.
 */
content: RevisionId, channel: Channel, at: Timestamp, sequence: number, 
/**
 * An agent has received it.
 */
delivered: boolean, 
/**
 * An agent replied to a thread after receiving it.
 */
answered: boolean, };

export type View = { path: string, 
/**
 * `None` follows the file.
 */
revision: RevisionId | null, against: Against, tracked: TrackedView, };

/**
 * How a wait for a verdict ended.
 */
export type WaitEnd = "decided" | "pending" | "absent" | "dismissed";

/**
 * A change that the hub made to a file.
 */
export type Written = { before: RevisionId, after: RevisionId, };
