//! Keeps one page's view of one document current.
//!
//! A view remembers what it last sent, and sends the difference to what is true now. A page that
//! reads slowly therefore skips states instead of queueing them.

mod images;
mod overlay;
mod patches;

use std::sync::Arc;

use shared::Fault;
use shared::wire::{BlockId, HubMessage, RevisionId, View};
use tokio::sync::{Notify, mpsc, watch};

use crate::document::{Document, Snapshot};
use crate::library::Library;

#[derive(Clone)]
pub struct Page {
    pub messages: mpsc::Sender<HubMessage>,
    /// The page has painted the view's first screen.
    pub painted: Arc<Notify>,
}

/// Runs until it is aborted, or the page is gone.
pub async fn stream(
    library: Arc<Library>,
    serial: u32,
    view: View,
    near: Option<BlockId>,
    page: Page,
) {
    if let Err(fault) = follow(&library, serial, view, near, &page).await {
        page.messages.send(HubMessage::ViewFailed { serial, fault }).await.ok();
    }
}

#[derive(Clone)]
struct Subscription {
    document: Arc<Document>,
    serial: u32,
    view: Arc<View>,
    page: Page,
}

/// What the page's blocks are made of.
#[derive(Clone)]
struct OnScreen {
    source: Arc<Snapshot>,
    /// `source` itself, or that text with its tracked changes all accepted or all rejected.
    rendered: Arc<Snapshot>,
}

impl OnScreen {
    fn revision(&self) -> RevisionId {
        self.source.revision.clone()
    }
}

/// When a page looks away, the document can let go of the revisions that were loaded for it.
struct Visit(Arc<Document>);

impl Drop for Visit {
    fn drop(&mut self) {
        self.0.stir();
    }
}

async fn follow(
    library: &Arc<Library>,
    serial: u32,
    view: View,
    near: Option<BlockId>,
    page: &Page,
) -> Result<(), Fault> {
    let path = view.path.clone();
    let document = library
        .run(move |library| {
            let document = library.document(&path)?;
            // The tab says why a file has no text.
            document.snapshot().or_else(|| document.read_now().ok());
            Ok(document)
        })
        .await?;
    let _visit = Visit(document.clone());
    let subscription = Subscription { document, serial, view: Arc::new(view), page: page.clone() };
    let on_screen = watch::Sender::new(None);
    // Apart, so that slow marks never hold up the next patch.
    tokio::select! {
        ended = subscription.send_patches(near, &on_screen) => ended,
        ended = subscription.send_overlays(on_screen.subscribe()) => ended,
        ended = subscription.send_image_changes(on_screen.subscribe()) => ended,
    }
}

impl Subscription {
    async fn send(&self, message: HubMessage) -> Result<(), Fault> {
        self.page.messages.send(message).await.map_err(ended)
    }
}

fn ended(_channel_closed: impl std::error::Error) -> Fault {
    Fault::failed("The view has ended.")
}
