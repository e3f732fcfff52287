//! Sends a view's blocks: the first screen first, and then only what changes.

use std::sync::Arc;
use std::time::Duration;

use engine::formats::tracked::resolve_all;
use engine::patch::{changes, from_empty};
use shared::Fault;
use shared::wire::{BlockId, HubMessage, Patch, TrackedView};
use tokio::sync::watch;
use tokio::time::timeout;

use super::{OnScreen, Subscription, ended};
use crate::document::{Snapshot, off_thread};

/// Taking in the rest of a document would hold up the painting of its first screen.
const FIRST_PAINT_PATIENCE: Duration = Duration::from_millis(300);

impl Subscription {
    pub(super) async fn send_patches(
        &self,
        mut near: Option<BlockId>,
        on_screen: &watch::Sender<Option<OnScreen>>,
    ) -> Result<(), Fault> {
        let mut live = self.document.live.subscribe();
        loop {
            // Waiting for room first means that a slow page gets the latest text, not the next.
            drop(self.page.messages.reserve().await.map_err(ended)?);
            let latest = live.borrow_and_update().snapshot.clone();
            let old = on_screen.borrow().clone();
            if let Some(new) = self.next_on_screen(latest, old.as_ref()).await? {
                self.send_blocks(old.as_ref(), &new, near.take()).await?;
                on_screen.send_replace(Some(new));
            }
            live.changed().await.map_err(ended)?;
        }
    }

    async fn send_blocks(
        &self,
        old: Option<&OnScreen>,
        new: &OnScreen,
        near: Option<BlockId>,
    ) -> Result<(), Fault> {
        let blocks = new.rendered.parsed.blocks();
        let instalments = match old {
            Some(old) => changes(old.rendered.parsed.blocks(), blocks),
            None => from_empty(blocks, near),
        };
        let last = instalments.len() - 1;
        for (index, instalment) in instalments.into_iter().enumerate() {
            if index == 1 && old.is_none() {
                timeout(FIRST_PAINT_PATIENCE, self.page.painted.notified()).await.ok();
            }
            let splices = instalment.splices();
            let patch = Patch {
                serial: self.serial,
                revision: new.revision(),
                splices,
                complete: index == last,
            };
            self.send(HubMessage::Patch { patch }).await?;
        }
        Ok(())
    }

    /// `None` if the page has it already, or there is nothing to show yet.
    async fn next_on_screen(
        &self,
        latest: Option<Arc<Snapshot>>,
        old: Option<&OnScreen>,
    ) -> Result<Option<OnScreen>, Fault> {
        let source = match (self.view.revision.clone(), old) {
            (None, _) => latest,
            (Some(_), Some(_)) => None,
            (Some(revision), None) => {
                let document = self.document.clone();
                Some(off_thread(move || document.revision(&revision)).await?)
            }
        };
        let Some(source) =
            source.filter(|source| old.is_none_or(|old| old.source.revision != source.revision))
        else {
            return Ok(None);
        };
        let accept = match self.view.tracked {
            TrackedView::Marked => return Ok(Some(OnScreen { rendered: source.clone(), source })),
            tracked => tracked == TrackedView::Final,
        };
        let like = old.map_or(&source, |old| &old.rendered).clone();
        off_thread(move || {
            let rendered =
                Snapshot::new(Arc::new(resolve_all(&source.parsed, accept)), Some(&like))?;
            Ok(Some(OnScreen { source, rendered }))
        })
        .await
    }
}
