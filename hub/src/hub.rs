//! The parts of a running hub, which every connection shares.

use std::path::PathBuf;
use std::sync::Arc;

use include_dir::Dir;
use shared::wire::{Environment, HubStatus};
use shared::{Fault, Timestamp};
use tokio::sync::{broadcast, watch};

use crate::browser::Browser;
use crate::folders::Folders;
use crate::library::Library;
use crate::services::Services;
use crate::web::{Landing, Server};

pub struct Hub {
    pub services: Arc<Services>,
    pub library: Arc<Library>,
    pub server: Server,
    pub browser: Browser,
    pub folders: Arc<Folders>,
    /// Files that the person asked to see.
    pub attention: broadcast::Sender<PathBuf>,
    pub exit: watch::Sender<Option<Exit>>,
    pub started_at: Timestamp,
}

/// Why the hub ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// The person asked, so bridges start no other until their next call.
    Stopped,
    Unused,
    /// To a newer version.
    Yielded,
    Signalled,
}

impl Hub {
    pub fn new(services: Arc<Services>, page: &'static Dir<'static>) -> Result<Arc<Self>, Fault> {
        Ok(Arc::new(Self {
            library: Library::open(Arc::clone(&services))?,
            server: Server::new(&services.paths, page)?,
            browser: Browser::new(Arc::clone(&services)),
            folders: Folders::open(Arc::clone(&services)),
            attention: broadcast::Sender::new(16),
            exit: watch::Sender::new(None),
            started_at: Timestamp::now(),
            services,
        }))
    }

    /// The first reason counts.
    pub fn end(&self, reason: Exit) {
        self.exit.send_modify(|exit| _ = exit.get_or_insert(reason));
    }

    pub fn status(&self) -> Result<HubStatus, Fault> {
        let site = self.server.site()?;
        Ok(HubStatus {
            version: shared::VERSION.to_owned(),
            pid: std::process::id(),
            url: site.link(&Landing::Anywhere),
            host: site.address.ip().to_string(),
            port: site.address.port(),
            started_at: self.started_at.clone(),
            agents: self.services.presence.agents(),
            pages: self.services.presence.pages(),
            files: self.library.tabs().borrow().to_vec(),
            notices: self.services.notices.current(),
        })
    }

    pub fn environment(&self) -> Environment {
        let settings = self.services.settings.current();
        Environment {
            author: self.services.settings.author(),
            restart_needed: self.server.site().is_ok_and(|site| site.predates(&settings)),
            folders: self.folders.roots().borrow().clone(),
            notices: self.services.notices.current(),
            settings,
        }
    }
}

/// Waits until the hub is to end.
pub async fn ended(exit: &mut watch::Receiver<Option<Exit>>) -> Exit {
    let reason = exit.wait_for(Option::is_some).await;
    reason.ok().and_then(|reason| *reason).unwrap_or(Exit::Signalled)
}
