//! The folders whose trees are open. A level is read, and then watched, once a page asks for it.

mod walk;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use shared::Fault;
use shared::paths::write_private;
use shared::wire::{FolderEntry, HitKind, SearchHit};
use tokio::sync::{Notify, broadcast, watch};

use crate::document::off_thread;
use crate::files;
use crate::services::Services;
use crate::watch::Watch;

/// The least time between two readings of a level that keeps changing.
const THROTTLE: Duration = Duration::from_millis(150);

pub struct Folders {
    services: Arc<Services>,
    roots: watch::Sender<Vec<PathBuf>>,
    levels: Mutex<HashMap<PathBuf, Level>>,
    stale: Arc<Stale>,
    changes: broadcast::Sender<PathBuf>,
}

#[derive(Default)]
struct Level {
    entries: Vec<FolderEntry>,
    watches: HashMap<PathBuf, Watch>,
}

/// The levels that may have changed.
#[derive(Default)]
struct Stale {
    levels: Mutex<HashSet<PathBuf>>,
    added: Notify,
}

impl Folders {
    pub fn open(services: Arc<Services>) -> Arc<Self> {
        let saved = fs::read(services.paths.folders()).unwrap_or_default();
        let mut roots: Vec<PathBuf> = serde_json::from_slice(&saved).unwrap_or_default();
        roots.retain(|root| root.is_dir());
        let folders = Arc::new(Self {
            services,
            roots: watch::Sender::new(roots),
            levels: Mutex::default(),
            stale: Arc::default(),
            changes: broadcast::Sender::new(256),
        });
        tokio::spawn(Arc::clone(&folders).keep_fresh());
        folders
    }

    pub fn roots(&self) -> watch::Receiver<Vec<PathBuf>> {
        self.roots.subscribe()
    }

    /// Levels that differ from when they were last read.
    pub fn changes(&self) -> broadcast::Receiver<PathBuf> {
        self.changes.subscribe()
    }

    pub fn holds(&self, resolved: &Path) -> bool {
        self.roots.borrow().iter().any(|root| resolved.starts_with(root))
    }

    /// Returns the folder's resolved path.
    pub fn add(&self, path: &Path) -> Result<PathBuf, Fault> {
        let root = self.admitted_folder(path)?;
        self.change_roots(|roots| {
            if !roots.contains(&root) {
                roots.push(root.clone());
            }
        });
        Ok(root)
    }

    pub fn remove(&self, root: &Path) {
        self.change_roots(|roots| roots.retain(|kept| kept != root));
        self.levels.lock().retain(|level, _| self.holds(level));
    }

    pub async fn list(self: &Arc<Self>, path: PathBuf) -> Result<Vec<FolderEntry>, Fault> {
        let folders = Arc::clone(self);
        off_thread(move || {
            let folder = folders.admitted_folder(&path)?;
            if !folders.holds(&folder) {
                return Err(Fault::denied(format!("{} is in no open folder.", path.display())));
            }
            Ok(folders.read_level(&folder))
        })
        .await
    }

    /// Files whose paths hold every word of the query.
    pub async fn find(&self, query: String) -> Result<Vec<SearchHit>, Fault> {
        let mut roots = self.roots.borrow().clone();
        roots.retain(|root| self.services.settings.admit(root).is_ok());
        let found = off_thread(move || Ok(walk::find(&roots, &query))).await?;
        let hit = |(path, text)| SearchHit { path, kind: HitKind::File, text, block: None };
        Ok(found.into_iter().map(hit).collect())
    }

    fn admitted_folder(&self, path: &Path) -> Result<PathBuf, Fault> {
        let folder = files::resolve(path)?;
        self.services.settings.admit(&folder)?;
        fs::read_dir(&folder).map_err(|error| {
            Fault::not_found(format!("Cannot list {}: {error}", folder.display()))
        })?;
        Ok(folder)
    }

    fn change_roots(&self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        self.roots.send_modify(|roots| {
            change(roots);
            let save =
                || write_private(&self.services.paths.folders(), &serde_json::to_vec(roots)?);
            if let Err(error) = save() {
                tracing::warn!("The open folders will not outlast this hub: {error}");
            }
        });
    }

    fn read_level(&self, folder: &Path) -> Vec<FolderEntry> {
        let walk::Listing { entries, hidden } = walk::list(folder);
        let mut levels = self.levels.lock();
        let old = levels.remove(folder);
        if old.as_ref().is_some_and(|old| old.entries != entries) {
            let _no_page_listens = self.changes.send(folder.to_owned());
        }
        // A new watch reports a change, so the old ones must be kept or this would never end.
        let mut old_watches = old.unwrap_or_default().watches;
        let watched = hidden.into_iter().chain([folder.to_owned(), folder.join(".gitignore")]);
        let watches = watched.map(|path| {
            let watch = old_watches.remove(&path).unwrap_or_else(|| self.watch(&path, folder));
            (path, watch)
        });
        let level = Level { entries: entries.clone(), watches: watches.collect() };
        levels.insert(folder.to_owned(), level);
        entries
    }

    fn watch(&self, path: &Path, level: &Path) -> Watch {
        let (stale, level) = (Arc::clone(&self.stale), level.to_owned());
        self.services.watcher.watch_entries(path, move || {
            stale.levels.lock().insert(level.clone());
            stale.added.notify_one();
        })
    }

    async fn keep_fresh(self: Arc<Self>) {
        loop {
            self.stale.added.notified().await;
            let stale = std::mem::take(&mut *self.stale.levels.lock());
            let folders = Arc::clone(&self);
            let reread = move || {
                for level in stale.iter().filter(|level| folders.holds(level)) {
                    folders.read_level(level);
                }
            };
            let _panic_is_logged = tokio::task::spawn_blocking(reread).await;
            tokio::time::sleep(THROTTLE).await;
        }
    }
}
