//! What a batch did, and what it leaves to the agent.

use super::layers::Layer;
use super::{Edit, Item, Outcome};
use crate::formats::excerpt;

pub struct FileReport<'a> {
    pub name: String,
    /// Inside a working folder.
    pub layer: Option<Layer>,
    pub items: Vec<(&'a Item, Outcome)>,
}

/// `statuses` has a line for each task, and `lower` names the files in layers below an edit.
pub fn report(
    files: &[FileReport],
    statuses: &[String],
    lower: &[(String, Layer)],
    dry_run: bool,
) -> String {
    let (mut applied, mut lost, mut questions) = (Vec::new(), Vec::new(), Vec::new());
    for FileReport { name, items, .. } in files {
        for (item, outcome) in items {
            let selected = excerpt(&item.selected);
            let action = match &item.edit {
                Edit::Insert(new) => format!("insert {} after {selected}", excerpt(new)),
                Edit::Delete => format!("delete {selected}"),
                Edit::Replace(new) => format!("replace {selected} with {}", excerpt(new)),
                Edit::Comment(comment) => {
                    format!("comment {} on {selected}", serde_json::json!(comment))
                }
            };
            match outcome {
                Outcome::Edited { line } => applied.push(format!("{name}:{line}: {action}")),
                Outcome::Noted { line } => {
                    applied.push(format!("{name}:{line}: {action}, as `> 📝`"))
                }
                Outcome::Question { line } => questions.push(format!("{name}:{line}: {action}")),
                Outcome::NotLocated { reason } => {
                    lost.push(format!("{name}, batch line {}: {action}: {reason}", item.line));
                }
            }
        }
    }
    let layers = files.iter().filter_map(|file| Some(format!("{}: {:?}", file.name, file.layer?)));
    let rechecks = files.iter().filter(|file| {
        matches!(file.layer, Some(Layer::Evaluation | Layer::Methodology))
            && file.items.iter().any(|(_, outcome)| matches!(outcome, Outcome::Edited { .. }))
    });
    let mut report = String::from(if dry_run { "Dry run: nothing was changed.\n\n" } else { "" });
    let mut section = |title: &str, lines: Vec<String>, even_if_empty: bool| {
        if even_if_empty || !lines.is_empty() {
            report += &format!("{title} ({}):\n", lines.len());
            report.extend(lines.iter().map(|line| format!("- {line}\n")));
            report.push('\n');
        }
    };
    section(if dry_run { "Would be applied" } else { "Applied" }, applied, true);
    section("Could not be located", lost, true);
    section("Questions to answer below their text, as `> 💬 …`", questions, false);
    section("Layers", layers.collect(), false);
    section("Task status", statuses.to_vec(), false);
    section("Flagged for rechecking", rechecks.map(|file| file.name.clone()).collect(), false);
    let lower = lower.iter().map(|(name, layer)| format!("{name}: {layer:?}"));
    section("Files in lower layers", lower.collect(), false);
    report
        + "Left to your judgement:\n\
           1. Grade the impact on dependent text (None, Low, Medium or High), and act on it.\n\
           2. Refresh `.summary.md`, if the task has one.\n\
           3. Commit.\n"
}
