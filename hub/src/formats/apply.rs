//! Applies a JSONL batch: everything is checked before the first file is written.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::formats::batch::layers::working_folder;
use engine::formats::batch::{self, FileReport, Item, Outcome, Plan};
use serde_json::json;
use shared::Fault;
use shared::wire::{Answer, RevisionId};

use super::task::Tasks;
use crate::document::{Document, Reading};
use crate::files::resolve;
use crate::library::{Caller, Library};

struct File<'a> {
    document: Arc<Document>,
    items: Vec<&'a Item>,
}

/// It blocks.
pub fn apply(
    library: &Library,
    caller: &Caller,
    batch: &str,
    root: &Path,
    dry_run: bool,
) -> Result<Answer, Fault> {
    let (items, root) = (batch::parse(batch)?, resolve(root)?);
    let files = by_file(library, &items, &root)?;
    let folders = files.iter().filter_map(|file| working_folder(&file.document.path));
    let mut tasks = Tasks::lock(folders.collect(), caller, dry_run)?;
    let plans: Vec<_> = files.iter().map(|file| file.plan(caller)).collect::<Result<_, _>>()?;

    let name = |path: &Path| path.strip_prefix(&root).unwrap_or(path).display().to_string();
    let mut reports: Vec<FileReport> = Vec::new();
    let mut failure = None;
    for (file, planned) in files.iter().zip(plans) {
        let outcomes = match planned {
            Some((_, plan)) if dry_run => Ok(plan.outcomes),
            planned => file.write(caller, planned),
        };
        let Ok(outcomes) = outcomes.map_err(|fault| failure = Some(fault)) else { break };
        let path = &file.document.path;
        let layer = tasks.note(path, &outcomes);
        let items = file.items.iter().copied().zip(outcomes).collect();
        reports.push(FileReport { name: name(path), layer, items });
    }
    let statuses = tasks.finish(&files[0].document.context.services, name)?;
    if let Some(mut fault) = failure {
        for report in &reports {
            fault.message += &format!("\nThe edits to {} had been applied by then.", report.name);
        }
        return Err(fault);
    }
    let lower: Vec<_> = tasks.lower_files().map(|(path, layer)| (name(&path), layer)).collect();
    let mut outcomes = reports.iter().flat_map(|report| &report.items);
    Ok(Answer::Applied {
        complete: !outcomes.any(|(_, outcome)| matches!(outcome, Outcome::NotLocated { .. })),
        report: batch::report(&reports, &statuses, &lower, dry_run),
    })
}

fn by_file<'a>(library: &Library, items: &'a [Item], root: &Path) -> Result<Vec<File<'a>>, Fault> {
    let mut spellings: HashMap<&Path, PathBuf> = HashMap::new();
    let mut files: BTreeMap<PathBuf, File> = BTreeMap::new();
    for item in items {
        let refuse = |fault: Fault| batch::refusal(item.line, &fault.message);
        let path = match spellings.get(&*item.file) {
            Some(known) => known.clone(),
            None => resolve(&item.file).map_err(refuse)?,
        };
        if !path.starts_with(root) {
            let reason = format!("{} is outside the root, {}.", path.display(), root.display());
            return Err(batch::refusal(item.line, &reason));
        }
        spellings.insert(&item.file, path.clone());
        match files.get_mut(&path) {
            Some(file) => file.items.push(item),
            None => {
                let document = library.document(&path).map_err(refuse)?;
                files.insert(path, File { document, items: vec![item] });
            }
        }
    }
    Ok(files.into_values().collect())
}

impl File<'_> {
    /// `None` if an earlier try of this request has written the file.
    fn plan(&self, caller: &Caller) -> Result<Option<(RevisionId, Plan)>, Fault> {
        let Document { path, context, .. } = &*self.document;
        let refuse = |why: &str| batch::refusal(self.items[0].line, why);
        let snapshot = self.document.read_now().map_err(|fault| refuse(&fault.message))?;
        self.document.load_review()?;
        if context.store.answer(path, &caller.request)?.is_some() {
            return Ok(None);
        }
        let plan = batch::plan(&snapshot.parsed, &self.items)?;
        if plan.text != **snapshot.text() {
            let unwritable =
                |error| refuse(&format!("{} cannot be written: {error}.", path.display()));
            let file = fs::File::options().append(true).open(path).map_err(unwritable)?;
            if file.metadata().map_err(unwritable)?.permissions().readonly() {
                return Err(refuse(&format!("{} is read-only.", path.display())));
            }
        }
        Ok(Some((snapshot.revision.clone(), plan)))
    }

    /// The outcomes are stored as the request's answer, so that a retry can report them.
    fn write(
        &self,
        caller: &Caller,
        mut planned: Option<(RevisionId, Plan)>,
    ) -> Result<Vec<Outcome>, Fault> {
        let answer = self.document.transact_once(caller, Reading::Disk, |transaction| {
            let plan = match planned.take() {
                Some((revision, plan)) if revision == transaction.snapshot.revision => plan,
                _ => batch::plan(&transaction.snapshot.parsed, &self.items)?,
            };
            transaction.write(plan.text)?;
            Ok(Answer::Text { text: json!(plan.outcomes).to_string() })
        })?;
        let outcomes = match answer {
            Answer::Text { text } => serde_json::from_str(&text).ok(),
            _ => None,
        };
        outcomes.ok_or_else(|| Fault::conflict("That request id was used for another command."))
    }
}
