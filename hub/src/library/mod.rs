//! All the documents that the hub holds: those with a tab, and those that a command just named.

mod context;
mod search;
mod tabs;

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use shared::wire::{Action, Answer, Opening, SearchHit, Tab};
use shared::{Fault, FaultKind};
use tokio::sync::{broadcast, mpsc, watch};

pub use context::{Caller, Context, LibraryEvent};

use crate::document::references::local_target;
use crate::document::{Document, off_thread};
use crate::files::resolve;
use crate::review::Wait;
use crate::services::Services;
use crate::watch::Watch;

/// Files without a tab that stay parsed, since an agent's calls come in runs.
const RECENT_DOCUMENTS: usize = 4;
const RECENTLY_WRITTEN: Duration = Duration::from_secs(60);

pub struct Library {
    context: Arc<Context>,
    documents: Mutex<HashMap<PathBuf, Weak<Document>>>,
    recent: Mutex<VecDeque<Arc<Document>>>,
    /// The symlinks that were scoped, with the file that each led to.
    links: Mutex<HashMap<PathBuf, (PathBuf, Watch)>>,
    stirred_links: mpsc::UnboundedSender<PathBuf>,
}

pub struct Scoped {
    pub path: PathBuf,
    pub exists: bool,
    /// No agent or person had asked this hub for it.
    pub is_new: bool,
    pub recently_written: bool,
}

impl Library {
    /// Opens the store. The last hub's tabs are back at once, and their files are read meanwhile.
    pub fn open(services: Arc<Services>) -> Result<Arc<Self>, Fault> {
        let context = Context::open(services)?;
        let (stirred_links, links_to_check) = mpsc::unbounded_channel();
        let (documents, recent, links) = Default::default();
        let library =
            Arc::new(Self { context: context.clone(), documents, recent, links, stirred_links });

        let restored = context.tabs.restore(context.store.tabs()?, |path| library.held(path));
        tokio::spawn(off_thread(move || {
            for document in restored {
                let loaded = document.recall_if_deleted().and_then(|()| document.load_review());
                loaded.unwrap_or_else(|fault| document.context.report(&fault));
            }
            Ok(())
        }));
        tokio::spawn(tabs::keep_stored(context));
        tokio::spawn(library.clone().follow_links(links_to_check));
        Ok(library)
    }

    pub fn tabs(&self) -> watch::Receiver<Arc<Vec<Tab>>> {
        self.context.tabs.subscribe()
    }

    pub fn events(&self) -> broadcast::Receiver<LibraryEvent> {
        self.context.events.subscribe()
    }

    /// Whether the file has a tab, or had one lately.
    pub fn knows(&self, resolved: &Path) -> bool {
        self.context.tabs.knows(resolved)
    }

    /// The document at any spelling of a path. It blocks.
    pub fn document(&self, path: &Path) -> Result<Arc<Document>, Fault> {
        let path = resolve(path)?;
        self.context.services.settings.admit(&path)?;
        let document = self.held(&path);
        let mut recent = self.recent.lock();
        recent.retain(|held| held.path != path);
        recent.push_front(document.clone());
        recent.truncate(RECENT_DOCUMENTS);
        Ok(document)
    }

    pub async fn scope(self: &Arc<Self>, path: PathBuf, opening: Opening) -> Result<Scoped, Fault> {
        self.run(move |library| {
            let resolved = resolve(&path)?;
            // A bridge names its files to each new hub, and merely reading one would store it again.
            if opening == Opening::Resume && library.context.tabs.is_forgotten(&resolved) {
                let exists = resolved.exists();
                return Ok(Scoped {
                    path: resolved,
                    exists,
                    is_new: false,
                    recently_written: false,
                });
            }
            let document = library.document(&path)?;
            let exists = match document.read_now() {
                Err(fault) if fault.kind == FaultKind::NotFound => false,
                read => read.map(|_| true)?,
            };
            Ok(library.give_tab(&path, &document, exists, opening))
        })
        .await
    }

    pub async fn follow_link(
        self: &Arc<Self>,
        from: PathBuf,
        href: String,
    ) -> Result<Scoped, Fault> {
        self.run(move |library| {
            let target = local_target(&from, &href)
                .ok_or_else(|| Fault::invalid(format!("{href} is not a local file.")))?;
            let document = library.document(&target.path)?;
            document.read_now()?;
            Ok(library.give_tab(&target.path, &document, true, Opening::Never))
        })
        .await
    }

    pub async fn close_tab(self: &Arc<Self>, path: PathBuf) -> Result<(), Fault> {
        self.run(move |library| {
            library.links.lock().retain(|_, (target, _)| *target != path);
            library.context.tabs.close(&path).map_or(Ok(()), |document| document.flush())
        })
        .await
    }

    pub async fn forget(self: &Arc<Self>, path: PathBuf) -> Result<(), Fault> {
        self.run(move |library| {
            let path = resolve(&path)?;
            library.context.tabs.forget(&path);
            library.context.tabs.store(&library.context.store)?;
            library.held(&path).forget()?;
            library.links.lock().retain(|_, (target, _)| *target != path);
            library.recent.lock().retain(|held| held.path != path);
            library.documents.lock().remove(&path);
            Ok(())
        })
        .await
    }

    pub async fn act(
        self: &Arc<Self>,
        caller: Caller,
        path: PathBuf,
        action: Action,
    ) -> Result<Answer, Fault> {
        self.run(move |library| library.document(&path)?.act(&caller, action)).await
    }

    pub async fn open_review(
        self: &Arc<Self>,
        caller: Caller,
        path: PathBuf,
        note: Option<String>,
        opens: bool,
    ) -> Result<Wait, Fault> {
        let document = self.run(move |library| {
            let document = library.document(&path)?;
            document.read_now()?;
            let opening = if opens { Opening::Never } else { Opening::Resume };
            library.give_tab(&path, &document, true, opening);
            Ok(document)
        });
        Wait::begin(document.await?, caller, note, opens).await
    }

    pub async fn apply(
        self: &Arc<Self>,
        caller: Caller,
        batch: String,
        root: PathBuf,
        dry_run: bool,
    ) -> Result<Answer, Fault> {
        self.run(move |library| crate::formats::apply(library, &caller, &batch, &root, dry_run))
            .await
    }

    pub async fn search(self: &Arc<Self>, query: String) -> Result<Vec<SearchHit>, Fault> {
        self.run(move |library| Ok(search::search(&library.context.tabs.documents(), &query))).await
    }

    pub async fn image(self: &Arc<Self>, document: PathBuf, src: String) -> Result<PathBuf, Fault> {
        self.run(move |library| library.document(&document)?.image(&src)).await
    }

    /// Stores all that waits to be stored. It blocks.
    pub fn flush(&self) {
        let documents = self.context.tabs.documents();
        let stored = documents
            .iter()
            .filter(|document| document.has_unstored_text())
            .map(|document| document.flush());
        let store = &self.context.store;
        let rest = [store.ensure_on_disk(), self.context.tabs.store(store)];
        for fault in stored.chain(rest).filter_map(Result::err) {
            self.context.report(&fault);
        }
    }

    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        let library = self.clone();
        off_thread(move || work(&library)).await
    }

    fn held(&self, path: &Path) -> Arc<Document> {
        let mut documents = self.documents.lock();
        documents.get(path).and_then(Weak::upgrade).unwrap_or_else(|| {
            documents.retain(|_, document| document.strong_count() > 0);
            let document = Document::new(self.context.clone(), path.to_owned());
            documents.insert(path.to_owned(), Arc::downgrade(&document));
            document
        })
    }

    /// `path` is as the caller spelled it, which may be through a link.
    fn give_tab(
        &self,
        path: &Path,
        document: &Arc<Document>,
        exists: bool,
        opening: Opening,
    ) -> Scoped {
        let is_new = self.context.tabs.open(document, opening == Opening::Resume);
        if opening == Opening::OnWrite || (opening == Opening::Resume && !exists) {
            document.announces_write.store(true, Ordering::Relaxed);
        }
        if path != document.path {
            self.watch_link(path, &document.path);
        }
        let age = document
            .path
            .metadata()
            .and_then(|found| found.modified())
            .ok()
            .and_then(|at| at.elapsed().ok());
        let recently_written = age.is_some_and(|age| age < RECENTLY_WRITTEN);
        Scoped { path: document.path.clone(), exists, is_new, recently_written }
    }

    fn watch_link(&self, link: &Path, target: &Path) {
        let (stirred, name) = (self.stirred_links.clone(), link.to_owned());
        let watch =
            self.context.services.watcher.watch(link, move || drop(stirred.send(name.clone())));
        self.links.lock().insert(link.to_owned(), (target.to_owned(), watch));
    }

    /// A save by rename replaces a link with a file, and a link can be pointed elsewhere. Its tab follows.
    async fn follow_links(self: Arc<Self>, mut stirred: mpsc::UnboundedReceiver<PathBuf>) {
        while let Some(link) = stirred.recv().await {
            let followed = self.run(move |library| {
                let Some(old) = library.links.lock().get(&link).map(|(target, _)| target.clone())
                else {
                    return Ok(());
                };
                let new = resolve(&link)?;
                if new != old && new.exists() {
                    let document = library.document(&new)?;
                    document.read_now()?;
                    library.context.tabs.replace(&old, &document);
                    library.watch_link(&link, &new);
                }
                Ok(())
            });
            followed.await.unwrap_or_else(|fault| self.context.report(&fault));
        }
    }
}
