//! Tells its users when a path may have changed. They judge by content.
//!
//! The system's events go straight to their listeners. A thread, the [`Keeper`], moves the
//! system's watches as folders come and go, and polls for what sends no events.

mod keeper;
mod listeners;
mod stamp;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use shared::Fault;

use self::keeper::{Chore, Keeper};
pub use self::stamp::Identity;
use crate::notices::Notices;

pub struct Watcher {
    chores: mpsc::Sender<Chore>,
    next_id: AtomicU64,
}

/// Watching ends when this is dropped.
pub struct Watch {
    id: u64,
    chores: mpsc::Sender<Chore>,
}

impl Watcher {
    pub fn start(notices: Notices) -> Result<Self, Fault> {
        let (chores, inbox) = mpsc::channel();
        let for_events = chores.clone();
        thread::Builder::new()
            .name("watch".to_owned())
            .spawn(move || Keeper::new(for_events, notices).run(&inbox))
            .map_err(|error| Fault::failed(format!("Cannot start watching files: {error}")))?;
        Ok(Self { chores, next_id: AtomicU64::new(0) })
    }

    /// The file and its parents may be missing. `on_change` must be cheap. It is also called once
    /// the watch is in place, so that no write can slip in before.
    pub fn watch(&self, path: &Path, on_change: impl Fn() + Send + Sync + 'static) -> Watch {
        self.add(path, false, Box::new(on_change))
    }

    /// Like [`Self::watch`], for entries that come to a folder or leave it.
    pub fn watch_entries(
        &self,
        path: &Path,
        on_change: impl Fn() + Send + Sync + 'static,
    ) -> Watch {
        self.add(path, true, Box::new(on_change))
    }

    fn add(&self, path: &Path, entries: bool, on_change: Box<dyn Fn() + Send + Sync>) -> Watch {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let target = Target { id, path: path.to_owned(), entries, on_change };
        let _ = self.chores.send(Chore::Add(Arc::new(target)));
        Watch { id, chores: self.chores.clone() }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.chores.send(Chore::Remove(self.id));
    }
}

struct Target {
    id: u64,
    path: PathBuf,
    /// It is a folder, watched for its entries.
    entries: bool,
    on_change: Box<dyn Fn() + Send + Sync>,
}
