//! What people and agents have said about a document: threads, sections, rounds and decisions.
//!
//! [`Review`] is plain data. The commands that change it are methods of a transaction.

mod decisions;
mod feedback;
mod locator;
mod rounds;
mod sections;
mod since;
mod threads;
mod wait;

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shared::Fault;
use shared::wire::{Decision, Draft, RevisionId, Round, RoundStatus, Thread, Verdict};

pub use locator::Locator;
pub use threads::NewThread;
pub use wait::{Wait, Waiting};

#[derive(Clone, Default)]
pub struct Review {
    /// In the order of their creation. None is ever removed.
    pub threads: Vec<Arc<Thread>>,
    pub progress: Progress,
}

/// All of a review but its threads and its log. The store keeps it as one JSON value.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Progress {
    /// What the reader last looked at.
    pub baseline: Option<RevisionId>,
    pub drafts: Vec<Draft>,
    pub rounds: Vec<Round>,
    /// The last round that was taken back unanswered. The log names it, so its number is spent.
    pub withdrawn_round: u32,
    pub sections: Vec<sections::SectionVerdict>,
    pub decisions: Vec<Decision>,
    /// Of the last log entry.
    pub sequence: u64,
    pub delivered_through: u64,
    /// The sidecar as it was last in step with the threads: the base of a merge.
    pub sidecar: Option<Arc<str>>,
}

impl Review {
    pub fn thread(&self, id: &str) -> Result<&Arc<Thread>, Fault> {
        Ok(&self.threads[self.index_of(id)?])
    }

    pub fn thread_mut(&mut self, id: &str) -> Result<&mut Thread, Fault> {
        let index = self.index_of(id)?;
        Ok(Arc::make_mut(&mut self.threads[index]))
    }

    /// The threads that are open or resolved.
    pub fn active_threads(&self) -> impl Iterator<Item = &Arc<Thread>> {
        self.threads.iter().filter(|thread| thread.status.is_active())
    }

    pub fn threads_changed_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = &'a Arc<Thread>> {
        let changed =
            |(index, thread): &(usize, &Arc<Thread>)| earlier.threads.get(*index) != Some(thread);
        self.threads.iter().enumerate().filter(changed).map(|(_, thread)| thread)
    }

    /// The round that waits for a verdict.
    pub fn open_round(&self) -> Option<&Round> {
        self.progress.rounds.last().filter(|round| round.status == RoundStatus::Pending)
    }

    pub fn last_decided(&self) -> Option<(&Round, &Verdict)> {
        self.decided().next()
    }

    /// The latest verdict on a text, by the digest of its content.
    pub fn verdict_on(&self, content: &RevisionId) -> Option<(&Round, &Verdict)> {
        self.decided().find(|(_, verdict)| verdict.content == *content)
    }

    /// The revisions that pruning must leave.
    pub fn pinned(&self) -> HashSet<&RevisionId> {
        let Progress { baseline, drafts, sections, decisions, .. } = &self.progress;
        let anchors = (self.threads.iter().filter_map(|thread| thread.anchor.as_ref()))
            .chain(drafts.iter().filter_map(|draft| draft.anchor.as_ref()))
            .chain(sections.iter().filter_map(|section| section.twin.as_ref()))
            .chain(decisions.iter().map(|decision| &decision.anchor));
        let verdicts = self.decided().map(|(_, verdict)| &verdict.revision);
        anchors.map(|anchor| &anchor.revision).chain(verdicts).chain(baseline).collect()
    }

    /// Latest first.
    fn decided(&self) -> impl Iterator<Item = (&Round, &Verdict)> {
        self.progress.rounds.iter().rev().filter_map(|round| Some((round, round.verdict.as_ref()?)))
    }

    fn index_of(&self, id: &str) -> Result<usize, Fault> {
        let found = self.threads.iter().position(|thread| thread.id == id);
        found.ok_or_else(|| Fault::not_found(format!("This file has no thread {id:?}.")))
    }
}
