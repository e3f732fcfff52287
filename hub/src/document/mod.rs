//! One Markdown file: its text as it changes, and its review.
//!
//! The two change apart, so that neither waits for the other. [`live`] reads the disk and publishes
//! a [`Snapshot`] without touching the store. A [`Transaction`] changes the review, and perhaps the
//! file, one at a time. Methods that are not `async` block: call them through [`off_thread`].

mod actions;
mod journal;
mod keeper;
mod live;
mod problems;
pub mod references;
mod revisions;
mod snapshot;
mod transaction;
pub mod write;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use shared::Fault;
use shared::wire::{RevisionId, Tab};
use tokio::sync::{Notify, watch};
use tokio::task::AbortHandle;

pub use live::{Live, read_text};
pub use snapshot::Snapshot;
pub use transaction::{Reading, Transaction};

use crate::library::Context;
use crate::review::{Locator, Review, Waiting};
use crate::watch::Watch;

pub struct Document {
    /// Absolute, with symlinks resolved.
    pub path: PathBuf,
    pub context: Arc<Context>,
    pub live: watch::Sender<Live>,
    /// Empty until [`Document::load_review`] or a transaction has run.
    pub review: watch::Sender<Arc<Review>>,
    /// What the person should know about the threads' homes outside the store.
    pub warnings: watch::Sender<Vec<String>>,
    pub waiting: Waiting,
    pub locator: Locator,
    /// The next write opens the browser.
    pub announces_write: AtomicBool,
    reader: Mutex<live::Reader>,
    journal: Mutex<journal::Journal>,
    revisions: Mutex<revisions::Cache>,
    figures: Mutex<problems::CheckedFigures>,
    /// The revision that the keeper last put in the history.
    recorded: Mutex<Option<RevisionId>>,
    keeper: Arc<Notify>,
    tasks: [AbortHandle; 2],
    _watch: Watch,
}

impl Document {
    /// Starts watching, but reads nothing yet.
    pub fn new(context: Arc<Context>, path: PathBuf) -> Arc<Self> {
        Arc::new_cyclic(|this| {
            let (saved, keeper) = (Arc::new(Notify::new()), Arc::new(Notify::new()));
            let waker = |notify: &Arc<Notify>| {
                let notify = notify.clone();
                move || notify.notify_one()
            };
            let homes = crate::formats::Homes::new(&context.services, &path, waker(&keeper));
            Self {
                live: watch::Sender::default(),
                review: watch::Sender::default(),
                warnings: watch::Sender::default(),
                waiting: Waiting::default(),
                locator: Locator::default(),
                announces_write: AtomicBool::new(false),
                reader: Mutex::default(),
                journal: Mutex::new(journal::Journal::new(homes)),
                revisions: Mutex::default(),
                figures: Mutex::default(),
                recorded: Mutex::default(),
                _watch: context.services.watcher.watch(&path, waker(&saved)),
                tasks: [
                    tokio::spawn(live::follow(this.clone(), saved)).abort_handle(),
                    tokio::spawn(keeper::keep_up(this.clone(), keeper.clone())).abort_handle(),
                ],
                keeper,
                context,
                path,
            }
        })
    }

    /// The last good text, which a deleted or unreadable file keeps.
    pub fn snapshot(&self) -> Option<Arc<Snapshot>> {
        self.live.borrow().snapshot.clone()
    }

    pub fn tab(&self) -> Tab {
        let (live, review) = (self.live.borrow().clone(), self.review.borrow().clone());
        let baseline = review.progress.baseline.as_ref();
        Tab {
            path: self.path.clone(),
            unread: live
                .snapshot
                .zip(baseline)
                .is_some_and(|(now, baseline)| now.revision != *baseline),
            state: live.state,
            awaiting_review: review.open_round().is_some(),
        }
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.tasks.iter().for_each(AbortHandle::abort);
    }
}

/// Runs disk, store or engine work away from the async threads. A panic fails that work alone.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|error| Err(Fault::failed(format!("The hub hit a bug: {error}"))))
}
