//! The hub's hold on its state directory: the lock, the socket, and the files that announce it.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use interprocess::local_socket::tokio::Listener;
use shared::Fault;
use shared::paths::StatePaths;
use tokio::sync::Notify;
use tokio::task::{JoinHandle, block_in_place};
use tokio::time::{sleep, timeout};

use super::lock::Lock;
use crate::hub::Hub;
use crate::socket;
use crate::watch::Identity;

/// Lets an `rm -r` finish before we write again.
const SETTLING: Duration = Duration::from_millis(300);
/// For connections to pass on that the hub was stopped.
const FAREWELLS: Duration = Duration::from_millis(250);

pub struct Tenancy {
    lock: Lock,
    socket: Option<Identity>,
    accepting: JoinHandle<()>,
}

impl Tenancy {
    pub fn begin(hub: &Arc<Hub>, lock: Lock, listener: Listener) -> Self {
        let accepting = tokio::spawn(socket::serve(Arc::clone(hub), listener));
        Self { lock, socket: socket_identity(&hub.services.paths), accepting }
    }

    /// Without its lock a hub would get a twin, and without its socket nobody could reach it.
    /// Returns only if they were deleted and the hub is not to have them back.
    pub async fn defend(&mut self, hub: &Arc<Hub>) -> Fault {
        let paths = &hub.services.paths;
        let stirred = Arc::new(Notify::new());
        let watch = |path: &Path| {
            let stirred = Arc::clone(&stirred);
            hub.services.watcher.watch(path, move || stirred.notify_one())
        };
        let _watches = (watch(&paths.lock()), cfg!(unix).then(|| watch(paths.socket())));
        loop {
            stirred.notified().await;
            if self.holds_lock(paths) && socket_identity(paths) == self.socket {
                continue;
            }
            sleep(SETTLING).await;
            if let Err(fault) = block_in_place(|| self.reclaim(hub)) {
                let root = paths.root().display();
                return Fault::failed(format!("The hub's files in {root} were deleted. {fault}"));
            }
        }
    }

    pub async fn end(self, hub: &Hub) {
        let paths = &hub.services.paths;
        self.accepting.abort();
        // Otherwise what has these names is another hub's.
        let is_ours = self.holds_lock(paths);
        if is_ours && cfg!(unix) {
            let _already_gone = fs::remove_file(paths.socket());
        }
        let _a_bridge_is_stuck = timeout(FAREWELLS, hub.exit.closed()).await;
        if is_ours {
            block_in_place(|| hub.library.flush());
            let _already_gone = fs::remove_file(paths.hub_record());
        }
        // The exit frees the lock, so whoever gets it next knows that we write no more.
        std::mem::forget(self.lock);
    }

    fn holds_lock(&self, paths: &StatePaths) -> bool {
        Identity::of(&paths.lock()) == self.lock.identity
    }

    fn reclaim(&mut self, hub: &Arc<Hub>) -> Result<(), Fault> {
        let (paths, presence) = (&hub.services.paths, &hub.services.presence);
        if presence.agents() + presence.pages() == 0 && !self.holds_lock(paths) {
            return Err(Fault::failed("It has no clients, so it ends."));
        }
        StatePaths::at(paths.root())?;
        if !self.holds_lock(paths) {
            let rival = || Fault::conflict("Another hub has taken over.");
            self.lock = Lock::acquire(paths)?.ok_or_else(rival)?;
        }
        self.accepting.abort();
        self.accepting = tokio::spawn(socket::serve(Arc::clone(hub), socket::listen(paths)?));
        self.socket = socket_identity(paths);
        hub.library.flush();
        if !paths.settings().exists() {
            hub.services.settings.update(|_| {})?;
        }
        tracing::warn!("The hub's files were deleted, and have been written again");
        hub.server.announce(hub)
    }
}

/// A named pipe cannot be deleted, and to look at one is to connect to it.
fn socket_identity(paths: &StatePaths) -> Option<Identity> {
    cfg!(unix).then(|| Identity::of(paths.socket())).flatten()
}
