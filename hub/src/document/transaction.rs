//! A command's changes to a review and to its file, which take effect together or not at all.

use std::sync::Arc;

use shared::wire::{Event, LogEntry, RevisionId, Written};
use shared::{Fault, Timestamp, limits};

use super::{Document, Snapshot};
use crate::library::Caller;
use crate::review::Review;
use crate::store::Kept;

pub struct Transaction<'a> {
    pub document: &'a Document,
    pub caller: &'a Caller,
    /// A copy to change; `before` is as it was when the transaction began.
    pub review: Review,
    pub before: Arc<Review>,
    /// The file's text, with this transaction's writes.
    pub snapshot: Arc<Snapshot>,
    pub(super) on_disk: Arc<Snapshot>,
    pub(super) log: Vec<LogEntry>,
    pub(super) kept: Vec<Kept>,
}

/// Which text a transaction starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// The disk, at this moment. It is an error if the file cannot be read.
    Disk,
    /// The last good text, so that the person can go on while the file is deleted or half written.
    Shown,
}

impl Transaction<'_> {
    /// Gives the file new text, once the transaction commits.
    pub fn write(&mut self, text: String) -> Result<Written, Fault> {
        self.write_parsed(self.snapshot.parsed.update(Arc::new(text))?)
    }

    pub fn write_parsed(&mut self, parsed: engine::document::Document) -> Result<Written, Fault> {
        if parsed.text().len() as u64 > limits::FILE_BYTES {
            return Err(Fault::invalid(format!(
                "The file would pass the limit of {} MB.",
                limits::FILE_BYTES >> 20
            )));
        }
        let before = self.snapshot.revision.clone();
        self.snapshot = Snapshot::of(parsed);
        self.keep(&self.snapshot.clone());
        Ok(Written { before, after: self.snapshot.revision.clone() })
    }

    /// Puts a revision in the history. Whatever refers to one must keep it.
    pub fn keep(&mut self, snapshot: &Snapshot) {
        if self.kept.iter().all(|kept| kept.revision != snapshot.revision) {
            self.kept.push(snapshot.kept());
        }
    }

    /// Appends to the log, and returns the entry's sequence.
    pub fn log(&mut self, event: Event) -> u64 {
        self.review.progress.sequence += 1;
        let sequence = self.review.progress.sequence;
        let (author, channel) = (self.author(), self.caller.channel);
        self.log.push(LogEntry { sequence, at: Timestamp::now(), author, channel, event });
        sequence
    }

    pub fn author(&self) -> String {
        self.caller.name(&self.document.context.services)
    }

    /// The revision that a page names, or the transaction's own.
    pub fn snapshot_of(&self, revision: Option<&RevisionId>) -> Result<Arc<Snapshot>, Fault> {
        match revision.filter(|revision| **revision != self.snapshot.revision) {
            Some(revision) => self.document.revision(revision),
            None => Ok(self.snapshot.clone()),
        }
    }

    pub fn move_baseline(&mut self, to: &Snapshot) {
        self.keep(to);
        self.review.progress.baseline = Some(to.revision.clone());
    }
}
