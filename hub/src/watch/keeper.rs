//! Keeps the system's watches on the right folders, and polls.
//!
//! A watch on a file would die with the first save by rename, so we watch the nearest folder that
//! exists. We watch that folder's parent too, to hear when the folder itself is replaced.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Target;
use super::listeners::Listeners;
use super::stamp::{Identity, Stamp};
use crate::files;
use crate::notices::Notices;

/// For drives that send no events.
const SLOW_POLL: Duration = Duration::from_millis(1500);
/// For when the system has run out of watches.
const QUICK_POLL: Duration = Duration::from_millis(250);

pub enum Chore {
    Add(Arc<Target>),
    Remove(u64),
    /// Something came to this path or left it.
    Replaced(PathBuf),
    /// Events were lost.
    Rescan,
}

pub struct Keeper {
    system: Option<RecommendedWatcher>,
    listeners: Listeners,
    notices: Notices,
    targets: HashMap<u64, Placed>,
    folders: HashMap<PathBuf, Folder>,
}

struct Placed {
    target: Arc<Target>,
    route: Route,
    stamp: Option<Stamp>,
    /// A second write within one tick of the disk's clock leaves the stamp as it is.
    changed_lately: bool,
}

#[derive(Default, PartialEq)]
struct Route {
    /// The path as given and, if that differs, where its links lead.
    names: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

#[derive(Default)]
struct Folder {
    users: usize,
    /// The folder that was at this path when we last asked for a watch.
    identity: Option<Identity>,
    out_of_watches: bool,
}

impl Keeper {
    pub fn new(chores: Sender<Chore>, notices: Notices) -> Self {
        let listeners = Listeners::default();
        let hearing = listeners.clone();
        // The default includes opening a file, so each read would cause another.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let system = RecommendedWatcher::new(move |event| hearing.hear(event, &chores), config)
            .inspect_err(|error| notices.post(polling_notice(error)))
            .ok();
        Self { system, listeners, notices, targets: HashMap::new(), folders: HashMap::new() }
    }

    pub fn run(mut self, chores: &Receiver<Chore>) {
        let mut polled = Instant::now();
        loop {
            match chores.recv_timeout(self.poll_interval().saturating_sub(polled.elapsed())) {
                Ok(chore) => self.carry_out(chore),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if polled.elapsed() >= self.poll_interval() {
                self.poll();
                polled = Instant::now();
            }
        }
    }

    fn poll_interval(&self) -> Duration {
        let deaf = self.system.is_none() || self.folders.values().any(|one| one.out_of_watches);
        if deaf { QUICK_POLL } else { SLOW_POLL }
    }

    fn carry_out(&mut self, chore: Chore) {
        match chore {
            Chore::Add(target) => {
                let (id, stamp) = (target.id, Stamp::of(&target.path));
                let route = Route::default();
                self.targets.insert(id, Placed { target, route, stamp, changed_lately: false });
                self.place(id);
            }
            Chore::Remove(id) => {
                self.reroute(id, Route::default());
                self.targets.remove(&id);
            }
            Chore::Replaced(path) => self.renew(&path),
            Chore::Rescan => {
                tracing::warn!("The system dropped file events, so every file is read again");
                self.renew(Path::new(""));
            }
        }
    }

    /// Watches everything at or below `path` afresh.
    fn renew(&mut self, path: &Path) {
        for (_, folder) in self.folders.iter_mut().filter(|(name, _)| name.starts_with(path)) {
            folder.identity = None;
        }
        for target in self.listeners.within(path) {
            self.place(target.id);
        }
    }

    fn poll(&mut self) {
        let mut moved = Vec::new();
        for (id, placed) in &mut self.targets {
            let stamp = Stamp::of(&placed.target.path);
            let changed = stamp != placed.stamp;
            if changed || placed.changed_lately {
                (placed.target.on_change)();
            }
            moved.extend(changed.then_some(*id));
            (placed.stamp, placed.changed_lately) = (stamp, changed);
        }
        moved.into_iter().for_each(|id| self.place(id));
    }

    /// Repeats until the route holds still, since folders may appear while we descend. Whatever
    /// was written before a new watch sent no event, so the target is told to look.
    fn place(&mut self, id: u64) {
        while let Some(placed) = self.targets.get(&id) {
            let target = Arc::clone(&placed.target);
            let route = Route::to(&target);
            let folders = route.folders.clone();
            let rerouted = self.reroute(id, route);
            folders.iter().for_each(|folder| self.keep_watch_on(folder));
            if !rerouted {
                return;
            }
            (target.on_change)();
        }
    }

    fn reroute(&mut self, id: u64, route: Route) -> bool {
        let Some(placed) = self.targets.get_mut(&id).filter(|placed| placed.route != route) else {
            return false;
        };
        self.listeners.rename(&placed.target, &placed.route.names, &route.names);
        for path in &route.folders {
            self.folders.entry(path.clone()).or_default().users += 1;
        }
        for path in std::mem::replace(&mut placed.route, route).folders {
            let Some(folder) = self.folders.get_mut(&path) else { continue };
            folder.users -= 1;
            if folder.users == 0 {
                self.folders.remove(&path);
                let _gone_with_its_folder = self.system.as_mut().map(|one| one.unwatch(&path));
            }
        }
        true
    }

    fn keep_watch_on(&mut self, path: &Path) {
        let (Some(system), Some(folder)) = (&mut self.system, self.folders.get_mut(path)) else {
            return;
        };
        let identity = Identity::of(path);
        if folder.identity == identity && !folder.out_of_watches {
            return;
        }
        folder.identity = identity;
        let _never_watched = system.unwatch(path);
        // Any other refusal, as of a folder that we may not list, is left to the slow poll.
        let exhausted = system
            .watch(path, RecursiveMode::NonRecursive)
            .err()
            .filter(|error| matches!(error.kind, ErrorKind::MaxFilesWatch));
        let was_exhausted = std::mem::replace(&mut folder.out_of_watches, exhausted.is_some());
        match exhausted {
            Some(_) if was_exhausted => {}
            Some(_) => self.notices.post(polling_notice(&"no file watches are left")),
            None => self.listeners.within(path).iter().for_each(|target| (target.on_change)()),
        }
    }
}

impl Route {
    fn to(target: &Target) -> Self {
        let mut names = vec![target.path.clone()];
        names.extend(files::resolve(&target.path).ok().filter(|real| *real != target.path));
        let folders = names
            .iter()
            .flat_map(|name| {
                let upwards = name.ancestors().skip(usize::from(!target.entries));
                upwards.skip_while(|folder| !folder.is_dir()).take(2).map(Path::to_owned)
            })
            .collect();
        Self { names, folders }
    }
}

fn polling_notice(cause: &dyn std::fmt::Display) -> String {
    let remedy = if cfg!(target_os = "linux") {
        " Raise fs.inotify.max_user_watches and max_user_instances with sysctl."
    } else {
        ""
    };
    format!("Saves may take a moment to appear: the system cannot report them ({cause}).{remedy}")
}
