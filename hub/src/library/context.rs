//! What every document shares, and who is asking.

use std::path::PathBuf;
use std::sync::Arc;

use shared::wire::Channel;
use shared::{Fault, FaultKind};
use tokio::sync::broadcast;

use super::tabs::Tabs;
use crate::services::Services;
use crate::store::Store;

/// The name that the CriticMarkup tools have always signed with.
const AGENT_NAME: &str = "AI AGENT";

pub struct Context {
    pub services: Arc<Services>,
    pub store: Store,
    pub tabs: Tabs,
    pub(super) events: broadcast::Sender<LibraryEvent>,
}

#[derive(Debug, Clone)]
pub enum LibraryEvent {
    /// An agent asks for a review.
    Attention(PathBuf),
    /// A scoped file was created or changed for the first time.
    FirstWrite(PathBuf),
}

#[derive(Debug, Clone)]
pub struct Caller {
    pub channel: Channel,
    /// The same on every retry.
    pub request: String,
    /// In place of the usual name for the channel.
    pub author: Option<String>,
}

impl Context {
    pub(super) fn open(services: Arc<Services>) -> Result<Arc<Self>, Fault> {
        let store = Store::open(services.clone())?;
        Ok(Arc::new(Self {
            services,
            store,
            tabs: Tabs::default(),
            events: broadcast::Sender::new(256),
        }))
    }

    pub fn announce(&self, event: LibraryEvent) {
        // With nobody listening there is nobody to tell.
        self.events.send(event).ok();
    }

    /// For work that no caller waits on. The person is told if the disk or the store is at fault.
    pub fn report(&self, fault: &Fault) {
        match fault.kind {
            FaultKind::Failed => self.services.notices.post(fault.message.clone()),
            _ => tracing::info!("{fault}"),
        }
    }
}

impl Caller {
    pub fn new(channel: Channel, request: String) -> Self {
        Self { channel, request, author: None }
    }

    /// The hub, doing its own chores.
    pub fn hub() -> Self {
        Self::new(Channel::Socket, String::new())
    }

    pub fn name(&self, services: &Services) -> String {
        self.author.clone().unwrap_or_else(|| match self.channel {
            Channel::Socket => AGENT_NAME.to_owned(),
            Channel::Page | Channel::Http => services.settings.author(),
        })
    }
}
