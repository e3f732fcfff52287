//! Sends a view's blocks: the first screen first, and then only what changes.

use std::sync::Arc;

use engine::document::Block;
use engine::formats::tracked::resolve_all;
use engine::splice::splices_by;
use shared::Fault;
use shared::wire::{BlockId, HubMessage, Patch, Splice, TrackedView};
use tokio::sync::watch;

use super::{OnScreen, Subscription, ended};
use crate::document::{Snapshot, off_thread};

/// Bytes of HTML: enough for a tall screen on each side of the reader's place.
const FIRST_SCREEN: usize = 8 << 10;
/// Small enough for a page to take in without dropping a frame.
const INSTALMENT: usize = 192 << 10;

impl Subscription {
    pub(super) async fn send_patches(
        &self,
        mut near: Option<BlockId>,
        on_screen: &watch::Sender<Option<OnScreen>>,
    ) -> Result<(), Fault> {
        let mut live = self.document.live.subscribe();
        loop {
            // Waiting for room first means that a slow page gets the latest text, not the next.
            drop(self.page.reserve().await.map_err(ended)?);
            let latest = live.borrow_and_update().snapshot.clone();
            let old = on_screen.borrow().clone();
            if let Some(new) = self.next_on_screen(latest, old.as_ref()).await? {
                let blocks = new.rendered.parsed.blocks();
                let instalments = match &old {
                    Some(old) => changes(old.rendered.parsed.blocks(), blocks),
                    None => from_empty(blocks, near.take()),
                };
                let last = instalments.len() - 1;
                for (index, splices) in instalments.into_iter().enumerate() {
                    let splices = splices.into_iter().map(to_wire).collect();
                    let patch = Patch {
                        serial: self.serial,
                        revision: new.revision(),
                        splices,
                        complete: index == last,
                    };
                    self.send(HubMessage::Patch { patch }).await?;
                }
                on_screen.send_replace(Some(new));
            }
            live.changed().await.map_err(ended)?;
        }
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

/// The splices of each patch. There is always one patch, so that the page learns the revision.
type Instalments<'a> = Vec<Vec<Splice<&'a Block>>>;

fn from_empty(blocks: &[Block], near: Option<BlockId>) -> Instalments<'_> {
    let place = near.and_then(|near| blocks.iter().position(|block| block.id == near)).unwrap_or(0);
    let start = place - fitting(blocks[..place].iter().rev(), FIRST_SCREEN);
    let end = place + fitting(&blocks[place..], FIRST_SCREEN);
    let insertion = |at: usize, part: std::ops::Range<usize>| Splice {
        at,
        remove: 0,
        insert: blocks[part].iter().collect(),
    };

    let mut instalments = vec![vec![insertion(0, start..end)]];
    let rest = [insertion(end - start, end..blocks.len()), insertion(0, 0..start)];
    instalments.extend(in_instalments(rest.into_iter().filter(|splice| !splice.insert.is_empty())));
    instalments
}

fn changes<'a>(old: &'a [Block], new: &'a [Block]) -> Instalments<'a> {
    let instalments = in_instalments(splices_by(old, new, |block| block.id, |block| block));
    if instalments.is_empty() { vec![Vec::new()] } else { instalments }
}

fn in_instalments<'a>(splices: impl IntoIterator<Item = Splice<&'a Block>>) -> Instalments<'a> {
    let mut instalments: Instalments = Vec::new();
    let mut room = 0;
    for Splice { mut at, mut remove, insert } in splices {
        let mut rest = &insert[..];
        while remove > 0 || !rest.is_empty() {
            if room == 0 {
                instalments.push(Vec::new());
                room = INSTALMENT;
            }
            let (now, later) = rest.split_at(fitting(rest.iter().copied(), room));
            // Old blocks go as new ones come, so that the page never shrinks under the reader.
            let removed = if later.is_empty() { remove } else { remove.min(now.len()) };
            room = room.saturating_sub(now.iter().map(|block| block.html().len()).sum());
            instalments
                .last_mut()
                .into_iter()
                .for_each(|last| last.push(Splice { at, remove: removed, insert: now.to_vec() }));
            (at, remove, rest) = (at + now.len(), remove - removed, later);
        }
    }
    instalments
}

/// How many blocks it takes to fill `bytes`.
fn fitting<'a>(blocks: impl IntoIterator<Item = &'a Block>, bytes: usize) -> usize {
    let mut filled = 0;
    let has_room = |block: &&Block| {
        filled += block.html().len();
        filled - block.html().len() < bytes
    };
    blocks.into_iter().take_while(has_room).count()
}

fn to_wire(splice: Splice<&Block>) -> Splice<shared::wire::Block> {
    Splice {
        at: splice.at,
        remove: splice.remove,
        insert: splice.insert.into_iter().map(Block::wire).collect(),
    }
}
