//! Runs a document's transactions one at a time, and makes them durable.

use std::sync::Arc;

use parking_lot::MutexGuard;
use shared::Fault;
use shared::wire::Answer;

use super::write::{Staged, WriteError, remove_staged};
use super::{Document, Reading, Snapshot, Transaction};
use crate::formats::Homes;
use crate::library::{Caller, Context};
use crate::review::Review;
use crate::store::{Commit, Intent, Kept};

/// How often a command starts over because someone else saved the file under it.
const ATTEMPTS: usize = 8;

pub struct Journal {
    homes: Homes,
    /// The store's generation that holds the review; `None` until it is loaded.
    stored_in: Option<u64>,
    forgotten: bool,
}

impl Journal {
    pub fn new(homes: Homes) -> Self {
        Self { homes, stored_in: None, forgotten: false }
    }
}

impl Document {
    /// Runs `work` and commits what it changed. It runs again if the file is saved meanwhile.
    pub fn transact<T>(
        &self,
        caller: &Caller,
        reading: Reading,
        work: impl FnMut(&mut Transaction) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.run(&mut *self.journal()?, caller, reading, work, |_| None)
    }

    /// Like [`Document::transact`], but a request that comes again only gets its answer again.
    pub fn transact_once(
        &self,
        caller: &Caller,
        reading: Reading,
        work: impl FnMut(&mut Transaction) -> Result<Answer, Fault>,
    ) -> Result<Answer, Fault> {
        let mut journal = self.journal()?;
        match self.context.store.answer(&self.path, &caller.request)? {
            Some(answer) => Ok(answer),
            None => self.run(&mut journal, caller, reading, work, |answer| Some(answer.clone())),
        }
    }

    pub fn load_review(&self) -> Result<(), Fault> {
        self.journal().map(drop)
    }

    /// Erases what is stored, and stores nothing more.
    pub fn forget(&self) -> Result<(), Fault> {
        let mut journal = self.journal.lock();
        self.context.store.forget(&self.path)?;
        journal.forgotten = true;
        self.review.send_replace(Arc::default());
        Ok(())
    }

    pub(super) fn journal(&self) -> Result<MutexGuard<'_, Journal>, Fault> {
        let mut journal = self.journal.lock();
        if journal.forgotten {
            return Err(Fault::conflict(format!(
                "{} has just been forgotten.",
                self.path.display()
            )));
        }
        if journal.stored_in.is_none() {
            self.settle_intent()?;
            self.publish_review(self.context.store.review(&self.path)?);
            journal.stored_in = Some(self.context.store.generation());
        }
        Ok(journal)
    }

    /// A crash came between storing an intent and committing it. The file tells whether the write
    /// took place: a staged file that was never renamed leaves the old text.
    fn settle_intent(&self) -> Result<(), Fault> {
        let was_staged = remove_staged(&self.path);
        let Some(intent) = self.context.store.intent(&self.path)? else { return Ok(()) };
        let written = !was_staged && self.read_now().is_ok_and(|now| now.revision != intent.before);
        self.context.store.commit(
            &self.path,
            &if written { intent.commit } else { Commit::default() },
            &[],
        )
    }

    fn run<T>(
        &self,
        journal: &mut Journal,
        caller: &Caller,
        mut reading: Reading,
        mut work: impl FnMut(&mut Transaction) -> Result<T, Fault>,
        answer: impl Fn(&T) -> Option<Answer>,
    ) -> Result<T, Fault> {
        for _ in 0..ATTEMPTS {
            let mut transaction = self.begin(caller, reading)?;
            journal.homes.pull(&mut transaction)?;
            let value = work(&mut transaction)?;
            journal.homes.push(&mut transaction)?;
            match self.commit(journal, transaction, answer(&value)) {
                Ok(()) => return Ok(value),
                Err(WriteError::Overtaken) => reading = Reading::Disk,
                Err(WriteError::Failed(fault)) => return Err(fault),
            }
        }
        Err(WriteError::Overtaken.into())
    }

    fn begin<'a>(&'a self, caller: &'a Caller, reading: Reading) -> Result<Transaction<'a>, Fault> {
        let snapshot = match (reading, self.snapshot()) {
            (Reading::Shown, Some(shown)) => shown,
            _ => self.read_now()?,
        };
        let before = self.review.borrow().clone();
        Ok(Transaction {
            document: self,
            caller,
            review: Review::clone(&before),
            before,
            on_disk: snapshot.clone(),
            snapshot,
            log: Vec::new(),
            kept: Vec::new(),
        })
    }

    fn commit(
        &self,
        journal: &mut Journal,
        transaction: Transaction,
        answer: Option<Answer>,
    ) -> Result<(), WriteError> {
        let Transaction { caller, review, before, snapshot, on_disk, log, mut kept, .. } =
            transaction;
        let store = &self.context.store;
        let generation = Some(store.generation());
        let stored = if journal.stored_in == generation { before } else { Arc::default() };
        let mut commit = Commit {
            threads: review.threads_changed_since(&stored).cloned().collect(),
            progress: (review.progress != stored.progress).then(|| review.progress.clone()),
            log,
            answer: None,
        };
        let writes = snapshot.revision != on_disk.revision;
        if writes || !commit.threads.is_empty() || commit.progress.is_some() {
            commit.answer = answer.map(|answer| (caller.request.clone(), answer));
            if writes {
                kept.insert(0, on_disk.kept());
                commit = self.write_file(
                    journal,
                    commit,
                    &on_disk,
                    &snapshot,
                    &std::mem::take(&mut kept),
                )?;
            }
            // If this fails after a write, the next command loads afresh and settles the intent.
            store.commit(&self.path, &commit, &kept)?;
            journal.stored_in = generation;
            self.publish_review(review);
        }
        let review = self.review.borrow().clone();
        let warnings = journal.homes.committed(self, &review, &snapshot);
        self.warnings
            .send_if_modified(|shown| std::mem::replace(shown, warnings.clone()) != warnings);
        Ok(())
    }

    fn write_file(
        &self,
        journal: &mut Journal,
        commit: Commit,
        old: &Snapshot,
        new: &Arc<Snapshot>,
        kept: &[Kept],
    ) -> Result<Commit, WriteError> {
        let intent = Intent { before: old.revision.clone(), commit };
        let Context { store, services, .. } = &*self.context;
        // The staged file comes before the intent and goes after it, unless it is renamed.
        self.show_own_write(new, |encoding| {
            let staged = Staged::new(services, &self.path, &encoding.encode(new.text()))?;
            store.intend(&self.path, &intent, kept)?;
            staged.replace(Some(&encoding.encode(old.text()))).or_else(|error| {
                store.commit(&self.path, &Commit::default(), &[])?;
                Err(error)
            })
        })?;
        journal.stored_in = None;
        Ok(intent.commit)
    }

    fn publish_review(&self, review: Review) {
        self.review.send_replace(Arc::new(review));
        self.context.tabs.refresh(self);
    }
}
