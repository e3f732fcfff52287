//! The `.working/` folders that a batch edits in: their locks, and their `.status.json`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use engine::formats::batch::Outcome;
use engine::formats::batch::layers::{Layer, next_status, set_status, working_folder};
use engine::source::in_style_of;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Map, Value, json};
use shared::{Fault, Timestamp, limits};

use super::{parse_json, read_beside};
use crate::document::write::replace_file;
use crate::library::Caller;
use crate::lifecycle::is_alive;
use crate::services::Services;

/// Our own batches take turns, so that only another tool's lock refuses one.
static TURN: Mutex<()> = Mutex::new(());

pub struct Tasks {
    tasks: Vec<Task>,
    dry_run: bool,
    _turn: Option<MutexGuard<'static, ()>>,
}

struct Task {
    folder: PathBuf,
    status: Option<StatusFile>,
    /// Relative to the folder.
    edited: Vec<PathBuf>,
    /// A note alone changes the time, but never the status.
    written: bool,
    _lock: Option<Lock>,
}

struct StatusFile {
    json: String,
    fields: Map<String, Value>,
}

struct Lock(PathBuf);

impl Tasks {
    /// A dry run only looks whether each lock is free.
    pub fn lock(folders: BTreeSet<&Path>, caller: &Caller, dry_run: bool) -> Result<Self, Fault> {
        let _turn = (!folders.is_empty()).then(|| TURN.lock());
        let task = |folder: &Path| {
            let lock = folder.join(".lock");
            let is_stale = check_free(&lock)?;
            let _lock = if dry_run { None } else { Some(Lock::take(lock, is_stale, caller)?) };
            let status = read_status(&folder.join(".status.json"))?;
            Ok::<_, Fault>(Task {
                folder: folder.into(),
                status,
                edited: Vec::new(),
                written: false,
                _lock,
            })
        };
        Ok(Self { tasks: folders.into_iter().map(task).collect::<Result<_, _>>()?, dry_run, _turn })
    }

    /// Notes what became of a file's items, and returns its layer if it is part of a task.
    pub fn note(&mut self, file: &Path, outcomes: &[Outcome]) -> Option<Layer> {
        let task = self.tasks.iter_mut().find(|task| working_folder(file) == Some(&task.folder))?;
        let relative = file.strip_prefix(&task.folder).ok()?;
        let is_edited = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Edited { .. }));
        task.written |= is_edited || outcomes.iter().any(|it| matches!(it, Outcome::Noted { .. }));
        task.edited.extend(is_edited.then(|| relative.to_owned()));
        Some(Layer::of(relative))
    }

    /// Saves each status, and describes it.
    pub fn finish(
        &self,
        services: &Services,
        name: impl Fn(&Path) -> String,
    ) -> Result<Vec<String>, Fault> {
        let mut lines = Vec::new();
        for task in &self.tasks {
            let Some(StatusFile { json, fields }) = &task.status else { continue };
            let path = task.folder.join(".status.json");
            let before = fields.get("status").and_then(Value::as_str).unwrap_or_default();
            let after = next_status(before, &task.edited);
            if task.written && !self.dry_run {
                let mut fields = fields.clone();
                set_status(&mut fields, after, &Timestamp::now());
                let new = in_style_of(json, &format!("{:#}\n", Value::Object(fields)));
                replace_file(services, &path, Some(json.as_bytes()), new.as_bytes())?;
            }
            let change = if before == after { "unchanged".into() } else { format!("was {before}") };
            lines.push(format!("{}: {after} ({change})", name(&path)));
        }
        Ok(lines)
    }

    /// The files that may depend on an edited one, strongest first.
    pub fn lower_files(&self) -> impl Iterator<Item = (PathBuf, Layer)> {
        self.tasks.iter().flat_map(|task| {
            let strongest = task.edited.iter().map(|file| Layer::of(file)).min();
            let walk = ignore::WalkBuilder::new(&task.folder).standard_filters(false).build();
            let mut files: Vec<(Layer, PathBuf)> = (walk
                .flatten()
                .map(ignore::DirEntry::into_path))
            .filter(|path| limits::is_markdown(path))
            .filter_map(|path| Some((Layer::of(path.strip_prefix(&task.folder).ok()?), path)))
            .filter(|(layer, _)| strongest.is_some_and(|strongest| *layer > strongest))
            .collect();
            files.sort();
            files.into_iter().map(|(layer, path)| (path, layer))
        })
    }
}

impl Lock {
    fn take(path: PathBuf, is_stale: bool, caller: &Caller) -> Result<Self, Fault> {
        if is_stale {
            let away = path.with_file_name(format!(".lock.stale.{}", std::process::id()));
            // If another tool was quicker, creating the lock below tells.
            fs::rename(&path, &away).and_then(|()| fs::remove_file(&away)).ok();
        }
        let failed = |error: std::io::Error| match error.kind() {
            ErrorKind::AlreadyExists => refusal(format!("{} is held", path.display())),
            _ => refusal(format!("{} cannot be created: {error}", path.display())),
        };
        let mut file = File::create_new(&path).map_err(failed)?;
        let lock = Self(path.clone());
        let holder = json!({
            "session": format!("markdown-mcp-{}", caller.request),
            "pid": std::process::id(),
            "timestamp": Timestamp::now(),
        });
        file.write_all(holder.to_string().as_bytes()).map_err(failed)?;
        Ok(lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays behind is stale once this hub has ended.
        fs::remove_file(&self.0).ok();
    }
}

/// Returns whether a dead process left the lock behind. One that names nobody counts as held.
fn check_free(lock: &Path) -> Result<bool, Fault> {
    let name = lock.display();
    let holder =
        read_beside(lock).map_err(|why| refusal(format!("{name} is unreadable: {why}")))?;
    let Some(holder) = holder else { return Ok(false) };
    let holder: Value = parse_json(&holder).unwrap_or_default();
    match holder["pid"].as_u64().and_then(|pid| u32::try_from(pid).ok()) {
        Some(pid) if !is_alive(pid) => Ok(true),
        Some(pid) => Err(refusal(format!("the lock {name} is held by process {pid}"))),
        None => Err(refusal(format!("the lock {name} is held, and does not say by whom"))),
    }
}

fn read_status(path: &Path) -> Result<Option<StatusFile>, Fault> {
    let unreadable = |why: String| refusal(format!("{} cannot be read: {why}", path.display()));
    let Some(json) = read_beside(path).map_err(unreadable)? else { return Ok(None) };
    let fields: Map<String, Value> =
        parse_json(&json).map_err(|error| unreadable(error.to_string()))?;
    if fields.get("status").is_some_and(|status| status == "cancelled") {
        return Err(refusal(format!("{} says that the task is cancelled", path.display())));
    }
    Ok(Some(StatusFile { json, fields }))
}

fn refusal(reason: String) -> Fault {
    Fault::conflict(format!("The batch was refused: {reason}. Nothing was changed."))
}
