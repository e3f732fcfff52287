//! The work that follows a save at a distance, so that it never delays a paint.

use std::sync::{Arc, Weak};
use std::time::Duration;

use shared::Fault;
use shared::wire::RevisionId;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

use super::{Document, Reading, off_thread};
use crate::library::Caller;
use crate::lifecycle::release_free_memory;

/// Leaves the cores to the browser while it paints the save.
const AFTER_PAINT: Duration = Duration::from_millis(40);
/// Saves that are closer than this are one burst, and one entry in the history.
const BURST_GAP: Duration = Duration::from_millis(700);
/// A burst that goes on and on is stored this often, each time in place of the last.
const LONG_BURST: Duration = Duration::from_secs(5);

pub(super) async fn keep_up(document: Weak<Document>, stirred: Arc<Notify>) {
    loop {
        stirred.notified().await;
        let (mut stored_at, mut partial) = (Instant::now(), None);
        loop {
            sleep(AFTER_PAINT).await;
            attempt(&document, Document::catch_up).await;
            let over = timeout(BURST_GAP, stirred.notified()).await.is_err();
            if over || stored_at.elapsed() > LONG_BURST {
                let superseded = partial.clone();
                let recorded =
                    attempt(&document, move |document| document.record(superseded.as_ref())).await;
                partial = recorded.flatten().or(partial);
                stored_at = Instant::now();
            }
            if over {
                break;
            }
        }
        attempt(&document, Document::rest).await;
    }
}

impl Document {
    /// Stores what the keeper has not come to yet.
    pub fn flush(&self) -> Result<(), Fault> {
        self.catch_up()?;
        self.record(None).map(drop)
    }

    /// Has the keeper look at the document again, and put it to rest.
    pub fn stir(&self) {
        self.keeper.notify_one();
    }

    pub fn has_unstored_text(&self) -> bool {
        self.snapshot()
            .is_some_and(|snapshot| self.recorded.lock().as_ref() != Some(&snapshot.revision))
    }

    /// Sets the first baseline, and takes in the threads of the file and its sidecar.
    pub fn catch_up(&self) -> Result<(), Fault> {
        let first = self.reader.lock().first.clone();
        if self.snapshot().is_none() {
            return self.load_review();
        }
        self.transact(&Caller::hub(), Reading::Shown, |transaction| {
            if let Some(first) = first.as_ref().filter(|first| !first.text().is_empty())
                && transaction.review.progress.baseline.is_none()
            {
                transaction.move_baseline(first);
            }
            Ok(())
        })?;
        self.reader
            .lock()
            .first
            .take_if(|now| first.as_ref().is_some_and(|first| Arc::ptr_eq(first, now)));
        Ok(())
    }

    fn rest(&self) -> Result<(), Fault> {
        self.revisions.lock().rest(self.live.receiver_count() > 0);
        release_free_memory();
        Ok(())
    }

    /// Puts the current text in the history, and returns its revision if that made a new entry.
    pub(super) fn record(
        &self,
        superseded: Option<&RevisionId>,
    ) -> Result<Option<RevisionId>, Fault> {
        // Holding the journal keeps a new thread from pinning a revision while it is pruned.
        let journal = self.journal()?;
        let unstored = self
            .snapshot()
            .filter(|snapshot| !snapshot.text().is_empty() && self.has_unstored_text());
        let Some(snapshot) = unstored else { return Ok(None) };
        let review = self.review.borrow().clone();
        let limit = self.context.services.settings.current().history_limit;
        let is_new = self.context.store.record(
            &self.path,
            &snapshot.kept(),
            superseded,
            &review.pinned(),
            limit,
        )?;
        *self.recorded.lock() = Some(snapshot.revision.clone());
        drop(journal);
        Ok(is_new.then(|| snapshot.revision.clone()))
    }
}

async fn attempt<T: Send + 'static>(
    document: &Weak<Document>,
    work: impl FnOnce(&Document) -> Result<T, Fault> + Send + 'static,
) -> Option<T> {
    let document = document.upgrade()?;
    let context = document.context.clone();
    off_thread(move || work(&document)).await.map_err(|fault| context.report(&fault)).ok()
}
