//! The tabs that every page shows. A tab keeps its document in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use shared::wire::Tab;
use shared::{Fault, Timestamp};
use tokio::sync::{Notify, watch};

use super::Context;
use crate::document::{Document, off_thread};
use crate::store::{Store, StoredTab};

/// A tab that nobody has asked for in this long does not come back with a new hub.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Default)]
pub struct Tabs {
    list: Mutex<List>,
    shown: watch::Sender<Arc<Vec<Tab>>>,
    unstored: Notify,
    /// Held while storing, so that an older list never overwrites a newer one.
    storing: Mutex<()>,
}

#[derive(Default)]
struct List {
    open: Vec<Entry>,
    closed: HashMap<PathBuf, Timestamp>,
    changed: bool,
}

struct Entry {
    document: Arc<Document>,
    used_at: Timestamp,
    /// False for a tab that only came back from the store.
    asked_for: bool,
}

impl Tabs {
    pub fn subscribe(&self) -> watch::Receiver<Arc<Vec<Tab>>> {
        self.shown.subscribe()
    }

    pub fn documents(&self) -> Vec<Arc<Document>> {
        self.list.lock().open.iter().map(|entry| entry.document.clone()).collect()
    }

    /// Tells the pages if the document's tab looks different now.
    pub fn refresh(&self, document: &Document) {
        self.shown.send_if_modified(|shown| {
            let tab = document.tab();
            let stale = shown
                .iter()
                .position(|old| old.path.as_os_str() == tab.path.as_os_str() && *old != tab);
            stale.map(|index| Arc::make_mut(shown)[index] = tab).is_some()
        });
    }

    pub(super) fn knows(&self, path: &Path) -> bool {
        let list = self.list.lock();
        list.position(path).is_some() || list.closed.contains_key(path)
    }

    pub(super) fn restore(
        &self,
        stored: Vec<StoredTab>,
        document: impl Fn(&Path) -> Arc<Document>,
    ) -> Vec<Arc<Document>> {
        let mut list = self.list.lock();
        for StoredTab { path, open, used_at } in stored {
            match used_at.age() {
                Some(age) if age > KEPT_FOR => {}
                _ if open => {
                    list.open.push(Entry { document: document(&path), used_at, asked_for: false })
                }
                _ => drop(list.closed.insert(path, used_at)),
            }
        }
        self.show(&list);
        drop(list);
        self.documents()
    }

    /// Tells whether this hub is asked for the document for the first time.
    /// A bridge that is only `resuming` asks for nothing, and leaves a closed tab closed.
    pub(super) fn open(&self, document: &Arc<Document>, resuming: bool) -> bool {
        self.change(|list| {
            if resuming && list.closed.contains_key(&document.path) {
                return false;
            }
            let index = list
                .position(&document.path)
                .unwrap_or_else(|| list.insert(list.open.len(), document));
            let entry = &mut list.open[index];
            entry.used_at = Timestamp::now();
            !resuming && !std::mem::replace(&mut entry.asked_for, true)
        })
    }

    pub(super) fn close(&self, path: &Path) -> Option<Arc<Document>> {
        self.change(|list| {
            let entry = list.open.remove(list.position(path)?);
            list.closed.insert(path.to_owned(), Timestamp::now());
            Some(entry.document)
        })
    }

    /// Puts `document` where `old` was.
    pub(super) fn replace(&self, old: &Path, document: &Arc<Document>) {
        self.change(|list| {
            let index = list.position(old)?;
            list.open.remove(index);
            list.position(&document.path).or_else(|| Some(list.insert(index, document)))
        });
    }

    pub(super) fn forget(&self, path: &Path) {
        self.change(|list| {
            list.open.retain(|entry| entry.document.path != path);
            list.closed.remove(path);
            list.closed.insert(tombstone(path), Timestamp::now());
        });
    }

    /// Whether nobody has asked for the file since it was forgotten.
    pub(super) fn is_forgotten(&self, path: &Path) -> bool {
        self.list.lock().closed.contains_key(&tombstone(path))
    }

    pub(super) fn store(&self, store: &Store) -> Result<(), Fault> {
        let _turn = self.storing.lock();
        let mut list = self.list.lock();
        if !std::mem::take(&mut list.changed) {
            return Ok(());
        }
        let open = list.open.iter().map(|entry| (&entry.document.path, true, &entry.used_at));
        let closed = list.closed.iter().map(|(path, at)| (path, false, at));
        let tabs = open.chain(closed).map(|(path, open, at)| StoredTab {
            path: path.clone(),
            open,
            used_at: at.clone(),
        });
        let tabs: Vec<_> = tabs.collect();
        drop(list);
        store.save_tabs(&tabs).inspect_err(|_| self.list.lock().changed = true)
    }

    fn change<T>(&self, change: impl FnOnce(&mut List) -> T) -> T {
        let mut list = self.list.lock();
        let result = change(&mut list);
        list.changed = true;
        self.show(&list);
        self.unstored.notify_one();
        result
    }

    fn show(&self, list: &List) {
        self.shown.send_if_modified(|shown| {
            let tabs = Arc::new(list.open.iter().map(|entry| entry.document.tab()).collect());
            std::mem::replace(shown, Arc::clone(&tabs)) != tabs
        });
    }
}

impl List {
    fn position(&self, path: &Path) -> Option<usize> {
        self.open.iter().position(|entry| entry.document.path.as_os_str() == path.as_os_str())
    }

    fn insert(&mut self, index: usize, document: &Arc<Document>) -> usize {
        self.closed.remove(&document.path);
        self.closed.remove(&tombstone(&document.path));
        self.open.insert(
            index,
            Entry { document: document.clone(), used_at: Timestamp::now(), asked_for: false },
        );
        index
    }
}

/// Stands among the closed tabs for a forgotten file, whose very name must not be stored.
fn tombstone(path: &Path) -> PathBuf {
    engine::source::revision_id(&path.to_string_lossy()).0.into()
}

/// Stores the tabs after the call that changed them has been answered.
pub(super) async fn keep_stored(context: Arc<Context>) {
    loop {
        context.tabs.unstored.notified().await;
        let stored = off_thread({
            let context = context.clone();
            move || context.tabs.store(&context.store)
        });
        stored.await.unwrap_or_else(|fault| context.report(&fault));
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
