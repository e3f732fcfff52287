//! The layers of a task's `.working/` folder, and what an edit does to the task's status.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use shared::Timestamp;

/// Strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Requirement,
    Planning,
    Evaluation,
    Methodology,
    Information,
}

/// The nearest `.working` folder that holds `file`.
pub fn working_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.ends_with(".working"))
}

impl Layer {
    /// `file` is relative to the working folder.
    pub fn of(file: &Path) -> Self {
        let parts: Vec<&str> = file.iter().filter_map(|part| part.to_str()).collect();
        match parts[..] {
            [".target.md"] => Self::Requirement,
            [".plan.md"] => Self::Planning,
            [".analysis", name] if name.ends_with(".md") => Self::Evaluation,
            [".test", name] if name.ends_with("-criteria.md") || name.ends_with("-results.md") => {
                Self::Evaluation
            }
            [".type-profile.md"] => Self::Methodology,
            _ => Self::Information,
        }
    }
}

/// The status after edits to `files`, which are relative to the working folder. The strongest
/// layer that has an effect decides. Comments are no edits.
pub fn next_status<'a>(status: &'a str, files: &[PathBuf]) -> &'a str {
    let effect = |file: &PathBuf| match (Layer::of(file), status) {
        (Layer::Requirement | Layer::Planning, "review" | "executing") => Some("re-planning"),
        (Layer::Requirement | Layer::Planning, "blocked") | (Layer::Planning, "draft") => {
            Some("planning")
        }
        (Layer::Evaluation, "review") if file.starts_with(".analysis") => Some("re-planning"),
        _ => None,
    };
    files.iter().find_map(effect).unwrap_or(status)
}

/// Sets the status, its phase and the time in the contents of `.status.json`.
pub fn set_status(task: &mut Map<String, Value>, status: &str, now: &Timestamp) {
    if task.get("status").is_some_and(|before| before != status) {
        task.insert("status".into(), json!(status));
        task.insert(
            "phase".into(),
            json!(if status == "re-planning" { "needs-check" } else { "" }),
        );
    }
    task.insert("updated".into(), json!(now));
}
