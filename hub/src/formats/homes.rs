//! Keeps the store in step with the threads' other homes: the file itself, and its sidecar.
//!
//! Each transaction first takes in what other tools wrote there, and ends by passing on its own changes.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use engine::formats::monoleaf;
use shared::Fault;
use shared::wire::{Home, RevisionId, Thread, ThreadStatus};

use super::sidecar::LiveSidecar;
use crate::document::{Document, Snapshot, Transaction};
use crate::review::Review;
use crate::services::Services;

pub struct Homes {
    sidecar: LiveSidecar,
    /// The text whose threads the store holds.
    taken_in: Option<RevisionId>,
    /// The text and the review as the running transaction's own work found them.
    pulled: Option<(RevisionId, Review)>,
}

impl Homes {
    pub fn new(
        services: &Arc<Services>,
        path: &Path,
        on_change: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self { sidecar: LiveSidecar::new(services, path, on_change), taken_in: None, pulled: None }
    }

    pub fn pull(&mut self, transaction: &mut Transaction) -> Result<(), Fault> {
        let snapshot = transaction.snapshot.clone();
        let Snapshot { parsed, revision, .. } = &*snapshot;
        if self.taken_in.as_ref() != Some(revision) && !parsed.thread_markup().is_empty() {
            take_in(transaction, |stored| {
                monoleaf::import(parsed, revision, |id| stored.get(id).copied())
            });
        }
        self.sidecar.pull(transaction)?;
        // Feedback that this very transaction gives must not miss an unreadable sidecar.
        let warnings = self.sidecar.warnings(&snapshot);
        if *transaction.document.warnings.borrow() != warnings {
            transaction.document.warnings.send_replace(warnings);
        }
        self.pulled = Some((revision.clone(), transaction.review.clone()));
        Ok(())
    }

    pub fn push(&mut self, transaction: &mut Transaction) -> Result<(), Fault> {
        let Some((_, pulled)) = &self.pulled else { return Ok(()) };
        let changed: Vec<Arc<Thread>> =
            transaction.review.threads_changed_since(pulled).cloned().collect();
        for thread in changed.iter().filter(|thread| thread.home == Home::File) {
            write_into_file(transaction, thread, pulled.thread(&thread.id).ok())?;
        }
        self.sidecar.push(transaction, &changed)
    }

    /// Returns what the person should know about the homes.
    pub fn committed(
        &mut self,
        document: &Document,
        _: &Review,
        snapshot: &Snapshot,
    ) -> Vec<String> {
        self.taken_in = self.pulled.take().map(|(revision, _)| revision);
        self.sidecar.committed(document, snapshot);
        self.sidecar.warnings(snapshot)
    }
}

/// Stores the threads that `import` finds new or changed. They are anchored in the current text.
pub(super) fn take_in(
    transaction: &mut Transaction,
    import: impl FnOnce(&HashMap<&str, &Thread>) -> Vec<Thread>,
) {
    let stored = &transaction.review.threads;
    let imported = import(&stored.iter().map(|thread| (thread.id.as_str(), &**thread)).collect());
    if imported.is_empty() {
        return;
    }
    let positions: HashMap<String, usize> =
        stored.iter().zip(0..).map(|(thread, at)| (thread.id.clone(), at)).collect();
    transaction.keep(&transaction.snapshot.clone());
    let Review { threads, progress } = &mut transaction.review;
    progress.sequence += 1;
    for thread in imported {
        let position = positions.get(&thread.id);
        let thread = Arc::new(Thread { sequence: progress.sequence, ..thread });
        match position {
            Some(&at) => threads[at] = thread,
            None => threads.push(thread),
        }
    }
}

fn write_into_file(
    transaction: &mut Transaction,
    thread: &Thread,
    before: Option<&Arc<Thread>>,
) -> Result<(), Fault> {
    let snapshot = transaction.snapshot.clone();
    let is_there = snapshot.parsed.thread_markup().iter().any(|markup| markup.id == thread.id);
    let belongs_there = is_there || before.is_none_or(|it| it.status == ThreadStatus::Deleted);
    match thread.status {
        ThreadStatus::Deleted if is_there => {
            transaction.write(monoleaf::without_thread(&snapshot.parsed, &thread.id))?;
        }
        // One that somebody took out of the file goes on in the store alone.
        ThreadStatus::Open | ThreadStatus::Resolved if belongs_there => {
            let place = transaction.document.locate(&snapshot, &thread.anchor)?.pop();
            let range = place.and_then(|place| place.range);
            transaction.write_parsed(monoleaf::with_thread(&snapshot.parsed, thread, range)?)?;
            follow_anchors(transaction, thread)?;
        }
        _ => {}
    }
    Ok(())
}

/// Once its quote lies between the file's own anchors, a thread goes wherever they are moved.
fn follow_anchors(transaction: &mut Transaction, thread: &Thread) -> Result<(), Fault> {
    let snapshot = transaction.snapshot.clone();
    let places = monoleaf::Places::of(&snapshot.parsed);
    if let (Some(anchor), Some(range)) = (&thread.anchor, places.range(&thread.id))
        && places.locate(anchor).is_none()
        && snapshot.text()[range.bytes()] == anchor.quote
    {
        transaction.review.thread_mut(&thread.id)?.anchor = Some(transaction.anchor(range));
    }
    Ok(())
}
