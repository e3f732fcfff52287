//! Finds a revision by its id: in memory if it was on screen lately, or else in the store.

use std::collections::VecDeque;
use std::sync::Arc;

use engine::source::Text;
use shared::Fault;
use shared::wire::RevisionId;

use super::{Document, Snapshot};

/// A command can name a revision from the middle of a burst, which the history never holds.
const RECENT: usize = 8;
/// The baseline, the last verdict's text, and the two sides of a comparison.
const LOADED: usize = 4;
const BYTES_EACH: usize = 24 << 20;

#[derive(Default)]
pub struct Cache {
    recent: VecDeque<Arc<Snapshot>>,
    loaded: VecDeque<Arc<Snapshot>>,
}

impl Cache {
    pub fn add_recent(&mut self, snapshot: Arc<Snapshot>) {
        add(&mut self.recent, snapshot, RECENT);
    }

    /// Once the file is at rest, only a page that lags could name the older ones. Out of view, a
    /// document holds its current text alone.
    pub fn rest(&mut self, in_view: bool) {
        self.recent.truncate(if in_view { 3 } else { 1 });
        if !in_view {
            self.loaded.clear();
        }
    }

    fn find(&self, revision: &RevisionId) -> Option<Arc<Snapshot>> {
        self.recent.iter().chain(&self.loaded).find(|held| held.revision == *revision).cloned()
    }
}

impl Document {
    pub fn revision(&self, revision: &RevisionId) -> Result<Arc<Snapshot>, Fault> {
        self.find_revision(revision)?
            .ok_or_else(|| Fault::not_found("That revision is no longer in the history."))
    }

    pub fn find_revision(&self, revision: &RevisionId) -> Result<Option<Arc<Snapshot>>, Fault> {
        let held = self.revisions.lock().find(revision);
        let snapshot = match held {
            Some(snapshot) => snapshot,
            None => match self.context.store.text(&self.path, revision)? {
                Some(text) => Snapshot::new(text, self.snapshot().as_deref())?,
                None => return Ok(None),
            },
        };
        add(&mut self.revisions.lock().loaded, snapshot.clone(), LOADED);
        Ok(Some(snapshot))
    }

    /// Tests the revisions that a page may be showing.
    pub(super) fn any_held(&self, test: impl Fn(&Snapshot) -> bool) -> bool {
        let cache = self.revisions.lock();
        let held: Vec<_> = cache.recent.iter().chain(&cache.loaded).cloned().collect();
        drop(cache);
        self.snapshot().iter().chain(&held).any(|snapshot| test(snapshot))
    }

    /// Cheaper than [`Document::find_revision`], since it parses nothing.
    pub fn find_text(&self, revision: &RevisionId) -> Result<Option<Text>, Fault> {
        let held = self.revisions.lock().find(revision);
        match held {
            Some(snapshot) => Ok(Some(snapshot.text().clone())),
            None => self.context.store.text(&self.path, revision),
        }
    }
}

fn add(list: &mut VecDeque<Arc<Snapshot>>, snapshot: Arc<Snapshot>, most: usize) {
    let fitting = (BYTES_EACH / snapshot.text().len().max(1)).clamp(2, most);
    list.retain(|held| held.revision != snapshot.revision);
    list.push_front(snapshot);
    list.truncate(fitting);
}
