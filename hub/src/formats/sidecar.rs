//! A sidecar that exists follows the review, and the review follows it.
//!
//! The store keeps the sidecar as it was last taken in. What differs from that is the other tool's
//! doing and is merged; whatever the review then says differently is ours, and is written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::formats::sidecar::{Sidecar, path_for};
use engine::source::{Lines, in_style_of};
use shared::Fault;
use shared::wire::{Home, RevisionId, Thread, ThreadReport, ThreadStatus};

use super::homes::take_in;
use super::{file_name, read_beside};
use crate::document::write::{WriteError, replace_file};
use crate::document::{Document, Snapshot, Transaction};
use crate::services::Services;
use crate::watch::Watch;

pub struct LiveSidecar {
    path: PathBuf,
    /// As it was last read or written.
    on_disk: Option<Saved>,
    unreadable: Option<String>,
    unwritable: Option<String>,
    /// Our own last write, which is the base of a merge until the store has it.
    written: Option<Arc<str>>,
    /// To write once the transaction has committed.
    due: Option<Saved>,
    /// The revision for which nothing more needs writing.
    in_step: Option<RevisionId>,
    /// Whether it was written for another text than this revision's. Finding out reads that text.
    drift: Option<(RevisionId, bool)>,
    _watch: Watch,
}

struct Saved {
    yaml: Arc<str>,
    sidecar: Sidecar,
}

impl LiveSidecar {
    pub fn new(
        services: &Services,
        document: &Path,
        on_change: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let path = path_for(document);
        let _watch = services.watcher.watch(&path, on_change);
        let (on_disk, unreadable, unwritable, written, due, in_step, drift) = Default::default();
        Self { path, on_disk, unreadable, unwritable, written, due, in_step, drift, _watch }
    }

    pub fn pull(&mut self, transaction: &mut Transaction) -> Result<(), Fault> {
        let known = self.on_disk.take();
        let known_yaml = known.as_ref().map(|known| known.yaml.clone());
        (self.on_disk, self.unreadable) = match read(&transaction.document.path, known) {
            Ok(saved) => (saved, None),
            Err(fault) => (None, Some(fault.message)),
        };
        let snapshot = transaction.snapshot.clone();
        // An empty file is about to be written: there is nothing yet to anchor in.
        let Some(Saved { yaml, sidecar }) =
            self.on_disk.as_ref().filter(|_| !snapshot.text().is_empty())
        else {
            self.on_disk = None;
            return Ok(());
        };
        if known_yaml.as_ref() != Some(yaml) {
            (self.in_step, self.drift) = (None, None);
        }
        let stored = transaction.review.progress.sidecar.replace(yaml.clone());
        let base = self.written.clone().or(stored);
        if base.as_ref() != Some(yaml) {
            let base = base.and_then(|base| Sidecar::parse(&base).ok());
            let Snapshot { parsed, revision, .. } = &*snapshot;
            take_in(transaction, |stored| {
                sidecar.threads_since(base.as_ref(), parsed, revision, |id| stored.get(id).copied())
            });
            let sections = sidecar.sections_since(base.as_ref(), parsed);
            transaction.judge_sections(&snapshot, &sections.into_iter().collect())?;
        }
        // Only now, when a thread is known to be in it, does its absence later mean that it was taken out.
        let ids = sidecar.ids();
        for thread in &mut transaction.review.threads {
            if thread.home == Home::Store && ids.contains(thread.id.as_str()) {
                Arc::make_mut(thread).home = Home::Sidecar;
            }
        }
        Ok(())
    }

    /// `changed` are the threads that the transaction's own work changed.
    pub fn push(
        &mut self,
        transaction: &mut Transaction,
        changed: &[Arc<Thread>],
    ) -> Result<(), Fault> {
        self.due = None;
        let Some(Saved { yaml, sidecar }) = &self.on_disk else { return Ok(()) };
        let Transaction { review, before, snapshot, .. } = &*transaction;
        if changed.is_empty()
            && review.progress.sections == before.progress.sections
            && self.in_step.as_ref() == Some(&snapshot.revision)
        {
            return Ok(());
        }
        let ids = sidecar.ids();
        // A thread that was taken out of the sidecar returns to it when the talk goes on.
        for thread in changed.iter().filter(|it| it.home == Home::Sidecar && !ids.contains(&*it.id))
        {
            transaction.review.thread_mut(&thread.id)?.home = Home::Store;
        }
        let belongs = |thread: &Thread| thread.home == Home::Store || ids.contains(&*thread.id);
        let touched = changed.iter().any(|thread| ids.contains(&*thread.id));
        if let Some(sidecar) = brought_up_to_date(transaction, sidecar.clone(), belongs, touched)? {
            self.due = Some(Saved { yaml: in_style_of(yaml, &sidecar.to_yaml()?).into(), sidecar });
        }
        Ok(())
    }

    pub fn committed(&mut self, document: &Document, snapshot: &Snapshot) {
        let Some(on_disk) = &mut self.on_disk else { return };
        (self.written, self.unwritable) = (None, None);
        self.in_step = Some(snapshot.revision.clone());
        let Some(due) = self.due.take() else { return };
        let (services, expected) = (&document.context.services, on_disk.yaml.as_bytes());
        match replace_file(services, &self.path, Some(expected), due.yaml.as_bytes()) {
            Ok(()) => (self.written, self.drift, *on_disk) = (Some(due.yaml.clone()), None, due),
            // The watcher tells of that save, and the next transaction merges it.
            Err(WriteError::Overtaken) => self.in_step = None,
            Err(WriteError::Failed(fault)) => {
                (self.in_step, self.unwritable) = (None, Some(fault.message));
            }
        }
    }

    pub fn warnings(&mut self, snapshot: &Snapshot) -> Vec<String> {
        let Some(on_disk) = &self.on_disk else { return self.unreadable.iter().cloned().collect() };
        self.drift.take_if(|(revision, _)| *revision != snapshot.revision);
        let (_, drifted) = self.drift.get_or_insert_with(|| {
            (snapshot.revision.clone(), on_disk.sidecar.has_drifted(snapshot.text()))
        });
        let name = file_name(&self.path);
        let drift = drifted.then(|| {
            format!("{name} has drifted from the text, so its comments are placed by their quotes.")
        });
        let marked = on_disk.sidecar.marked_as_drifted();
        let marked = (!marked.is_empty())
            .then(|| format!("{name} marks these comments as drifted: {}.", marked.join(", ")));
        self.unwritable.iter().cloned().chain(drift).chain(marked).collect()
    }
}

/// The whole review as a sidecar, built on the file's own if it has a readable one.
pub fn whole(transaction: &Transaction) -> Result<Sidecar, Fault> {
    let path = &transaction.document.path;
    let saved = read(path, None).ok().flatten();
    let sidecar = saved.map_or_else(|| Sidecar::new(&file_name(path)), |saved| saved.sidecar);
    let sections = transaction.section_reports(&Lines::of(transaction.snapshot.text()))?;
    let mut listed = sidecar;
    listed.list_sections(&transaction.snapshot.parsed, &sections);
    Ok(brought_up_to_date(transaction, listed.clone(), |_| true, true)?.unwrap_or(listed))
}

pub fn write_whole(transaction: &mut Transaction) -> Result<PathBuf, Fault> {
    let document = transaction.document;
    let (path, saved) = (path_for(&document.path), read(&document.path, None)?);
    let sidecar = whole(transaction)?;
    if saved.as_ref().is_none_or(|saved| saved.sidecar != sidecar) {
        let old = saved.as_ref().map(|saved| &*saved.yaml);
        let yaml = in_style_of(old.unwrap_or_default(), &sidecar.to_yaml()?);
        let expected = old.map(str::as_bytes);
        replace_file(&document.context.services, &path, expected, yaml.as_bytes())?;
        transaction.review.progress.sidecar = Some(yaml.into());
    }
    Ok(path)
}

/// `None` if the sidecar says all that it should. Its locations are refreshed only along with
/// another change, or if it is `touched`.
fn brought_up_to_date(
    transaction: &Transaction,
    mut sidecar: Sidecar,
    belongs: impl Fn(&Thread) -> bool,
    touched: bool,
) -> Result<Option<Sidecar>, Fault> {
    let Transaction { review, snapshot, .. } = transaction;
    let ids = |wanted: &dyn Fn(&Thread) -> bool| -> HashSet<&str> {
        review.threads.iter().filter(|it| wanted(it)).map(|it| it.id.as_str()).collect()
    };
    let (members, gone) = (ids(&belongs), ids(&|thread| thread.status == ThreadStatus::Deleted));
    let lines = Lines::of(snapshot.text());
    let reports = transaction.thread_reports(&lines)?;
    let threads: Vec<&ThreadReport> =
        reports.iter().filter(|it| members.contains(&*it.id)).collect();
    let sections = transaction.section_reports(&lines)?;
    let changed = sidecar.record(&snapshot.parsed, &threads, &gone, &sections);
    let moved = (changed || touched) && sidecar.relocate(&snapshot.parsed, &threads);
    Ok((changed || moved).then_some(sidecar))
}

/// Parses only a text that is not `known`.
fn read(document: &Path, known: Option<Saved>) -> Result<Option<Saved>, Fault> {
    let path = path_for(document);
    let left_alone = |why: String| {
        let (name, why) = (file_name(&path), why.trim_end_matches('.'));
        Fault::invalid(format!("{name} cannot be used, and is left as it is: {why}."))
    };
    let Some(yaml) = read_beside(&path).map_err(left_alone)? else { return Ok(None) };
    if let Some(known) = known.filter(|known| *known.yaml == yaml) {
        return Ok(Some(known));
    }
    let sidecar = Sidecar::parse(&yaml).map_err(|fault| left_alone(fault.message))?;
    // `plan.md` and `plan.markdown` would share one.
    let owner = sidecar.source().map(|source| document.with_file_name(source));
    let is_twin = |owner: &PathBuf| {
        path_for(owner) == path
            && owner.is_file()
            && crate::files::resolve(owner).is_ok_and(|it| it != document)
    };
    match owner.filter(is_twin) {
        Some(owner) => Err(left_alone(format!("it belongs to {}", file_name(&owner)))),
        None => Ok(Some(Saved { yaml: yaml.into(), sidecar })),
    }
}
