//! Outside review formats, as adapters over the one thread model and the one write path.

mod apply;
mod export;
mod homes;
mod sidecar;
mod task;

use std::io::ErrorKind;
use std::path::Path;

use engine::formats::tracked::{self, Proposal};
use engine::formats::{comment_target, contents};
use engine::source::Lines;
use serde::de::DeserializeOwned;
use shared::Fault;
use shared::wire::{Action, Answer, DecisionKind, Home};

pub use self::apply::apply;
pub use self::homes::Homes;
use crate::document::{Document, Reading, Transaction};
use crate::library::Caller;
use crate::review::NewThread;

/// It blocks.
pub fn act(document: &Document, caller: &Caller, action: Action) -> Result<Answer, Fault> {
    let work = |transaction: &mut Transaction| carry_out(transaction, &action);
    match action {
        Action::Contents | Action::Export { .. } | Action::WriteSidecar => {
            document.transact(caller, Reading::Disk, work)
        }
        _ => document.transact_once(caller, Reading::Disk, work),
    }
}

fn carry_out(transaction: &mut Transaction, action: &Action) -> Result<Answer, Fault> {
    let snapshot = transaction.snapshot.clone();
    let parsed = &snapshot.parsed;
    match action {
        Action::Contents => {
            let threads = transaction.thread_reports(&Lines::of(snapshot.text()))?;
            Ok(Answer::Text { text: contents(parsed, &threads) })
        }
        Action::CommentOnMatch { search, comment, tag, in_file } => {
            // Under review, a comment changes no byte unless the agent asks for that.
            let in_file = in_file.unwrap_or(transaction.review.progress.rounds.is_empty());
            let thread = NewThread {
                anchor: Some(transaction.anchor(comment_target(parsed, search)?)),
                comment: comment.clone(),
                tag: *tag,
                suggestion: None,
                home: if in_file { Home::File } else { Home::Store },
            };
            Ok(Answer::Thread { id: transaction.start_thread(thread)? })
        }
        Action::Propose { edits } => write(transaction, tracked::propose(parsed, edits)?),
        Action::ProposeAll { edit } => write(transaction, tracked::propose_all(parsed, edit)?),
        Action::Decide { changes, accept } => {
            let decided = tracked::decide(parsed, changes, *accept)?;
            let write = transaction.write(decided.text)?;
            let kind = if *accept { DecisionKind::Accepted } else { DecisionKind::Rejected };
            for change in decided.changes {
                transaction.decide(kind, None, &change.old, &change.new, change.range);
            }
            Ok(Answer::Written { write })
        }
        Action::Export { format } => Ok(Answer::Text { text: export::text(transaction, *format)? }),
        Action::WriteSidecar => Ok(Answer::Sidecar { path: sidecar::write_whole(transaction)? }),
        _ => Err(Fault::invalid("That action concerns no outside format.")),
    }
}

fn write(transaction: &mut Transaction, proposal: Proposal) -> Result<Answer, Fault> {
    transaction.write_parsed(proposal.document)?;
    Ok(Answer::Proposed { changes: proposal.changes })
}

/// A file that another tool keeps beside a document, or `None` if there is none. It must be a plain
/// file: a link in an untrusted folder could point our writes anywhere.
fn read_beside(path: &Path) -> Result<Option<String>, String> {
    match crate::files::read_plain(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(bytes) => String::from_utf8(bytes).map(Some).map_err(|_| "it is not valid UTF-8".into()),
    }
}

/// Windows tools begin a file with a byte order mark, which JSON readers refuse.
fn parse_json<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text.trim_start_matches('\u{FEFF}'))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
