//! Finds the targets that an event concerns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use notify::event::ModifyKind;
use notify::{Event, EventKind};
use parking_lot::RwLock;

use super::Target;
use super::keeper::Chore;

/// Targets by each of their names. Paths sort by component, so a folder's contents follow it.
#[derive(Clone, Default)]
pub struct Listeners(Arc<RwLock<ByName>>);

type ByName = BTreeMap<(PathBuf, u64), Arc<Target>>;

impl Listeners {
    pub fn rename(&self, target: &Arc<Target>, old: &[PathBuf], new: &[PathBuf]) {
        let mut by_name = self.0.write();
        for name in old {
            by_name.remove(&(name.clone(), target.id));
        }
        by_name.extend(new.iter().map(|name| ((name.clone(), target.id), Arc::clone(target))));
    }

    /// The targets at `path` or below it.
    pub fn within(&self, path: &Path) -> Vec<Arc<Target>> {
        self.starting_at(path, |name| name.starts_with(path))
    }

    pub fn hear(&self, event: notify::Result<Event>, chores: &mpsc::Sender<Chore>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            let _ = chores.send(Chore::Rescan);
            return;
        };
        let in_place = matches!(
            event.kind,
            EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_) | ModifyKind::Any)
        );
        for path in event.paths {
            if in_place {
                self.at(&path).iter().for_each(|target| (target.on_change)());
                continue;
            }
            let targets = self.within(&path);
            let listings = path.parent().map(|folder| self.at(folder)).unwrap_or_default();
            for target in targets.iter().chain(listings.iter().filter(|target| target.entries)) {
                (target.on_change)();
            }
            if !targets.is_empty() {
                let _ = chores.send(Chore::Replaced(path));
            }
        }
    }

    fn at(&self, path: &Path) -> Vec<Arc<Target>> {
        self.starting_at(path, |name| name == path)
    }

    fn starting_at(&self, path: &Path, wanted: impl Fn(&Path) -> bool) -> Vec<Arc<Target>> {
        let by_name = self.0.read();
        let found = by_name.range((path.to_owned(), 0)..).take_while(|((name, _), _)| wanted(name));
        found.map(|(_, target)| Arc::clone(target)).collect()
    }
}
