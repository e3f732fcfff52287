//! Finds anchors in a revision.
//!
//! Each anchor is mapped from the revision that it was made on, so that the result never depends on
//! the saves in between, and a comment comes back when its text does.

use std::cell::LazyCell;
use std::collections::HashMap;

use engine::compare::{Located, RangeMap, search_anchor};
use engine::formats::monoleaf;
use engine::source::Text;
use parking_lot::Mutex;
use shared::Fault;
use shared::wire::{Anchor, AnchorState, ByteRange, RevisionId};

use crate::document::{Document, Snapshot};

#[derive(Default)]
pub struct Locator(Mutex<Known>);

/// The results for the text that was last asked about.
#[derive(Default)]
struct Known {
    text: Text,
    results: HashMap<Anchor, Located>,
}

impl Document {
    /// One result for each anchor, in order.
    pub fn locate<'a>(
        &self,
        snapshot: &Snapshot,
        anchors: impl IntoIterator<Item = &'a Anchor>,
    ) -> Result<Vec<Located>, Fault> {
        let anchors: Vec<&Anchor> = anchors.into_iter().collect();
        if anchors.is_empty() {
            return Ok(Vec::new());
        }
        let mut known = self.locator.0.lock();
        known.move_to(snapshot.text());

        let mut unknown: HashMap<&RevisionId, Vec<&Anchor>> = HashMap::new();
        // A thread in the file sits between its own anchors, wherever an agent has put them.
        let in_file = LazyCell::new(|| monoleaf::Places::of(&snapshot.parsed));
        for &anchor in &anchors {
            if known.results.contains_key(anchor) {
                continue;
            }
            match in_file.locate(anchor) {
                Some(located) => drop(known.results.insert(anchor.clone(), located)),
                None => unknown.entry(&anchor.revision).or_default().push(anchor),
            }
        }
        for (revision, anchors) in unknown {
            let origin = if *revision == snapshot.revision {
                Some(snapshot.text().clone())
            } else {
                self.find_text(revision)?
            };
            let map = origin.map(|origin| RangeMap::new(&origin, snapshot.text()));
            for anchor in anchors {
                let located = match map.as_ref().filter(|_| anchor.range.is_some()) {
                    Some(map) => map.locate(anchor),
                    None => search_anchor(snapshot.text(), anchor),
                };
                known.results.insert(anchor.clone(), located);
            }
        }
        Ok(anchors.iter().filter_map(|anchor| known.results.get(anchor).cloned()).collect())
    }
}

impl Known {
    /// Keeps the anchors that are intact, context and all, before or after everything that changed.
    /// That spares a diff for each revision that threads were written on.
    fn move_to(&mut self, text: &Text) {
        if Text::ptr_eq(&self.text, text) {
            return;
        }
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let (head, tail) = engine::splice::common_ends(old, new);
        self.results.retain(|anchor, located| {
            let Some(range) =
                located.range.as_mut().filter(|_| located.state == AnchorState::Intact)
            else {
                return false;
            };
            if range.start >= old.len() - tail {
                let shift = |offset: usize| offset + new.len() - old.len();
                *range = ByteRange { start: shift(range.start), end: shift(range.end) };
            } else if range.end > head {
                return false;
            }
            new[..range.start].ends_with(anchor.prefix.as_bytes())
                && new[range.end..].starts_with(anchor.suffix.as_bytes())
        });
        self.text = text.clone();
    }
}
