//! A review in the formats that other tools read. People's text stays text in each of them.

mod html;
mod markdown;

use serde_json::{Value, json};
use shared::Fault;
use shared::wire::{AnchorState, Feedback, Suggestion, Tag, ThreadReport, ThreadStatus};

pub use self::html::{Image, html};
pub use self::markdown::{inline, report};
use super::describe_suggestion;
use super::tracked::resolve_all;
use super::units::Units;
use crate::document::Document;

/// Plain Markdown: every tracked change accepted or rejected, and no thread markup.
pub fn clean(document: &Document, accept: bool) -> Result<String, Fault> {
    let resolved = resolve_all(document, accept);
    if document.thread_markup().is_empty() {
        return Ok(resolved);
    }
    let resolved = document.update(resolved.into())?;
    Ok(resolved.without_thread_markup((0..resolved.text().len()).into()).into_owned())
}

/// SARIF 2.1.0, with a result for each open thread. `directory` is the file URL of the folder.
pub fn sarif(document: &Document, feedback: &Feedback, directory: &str, name: &str) -> String {
    let units = Units::of(document.text());
    let level = |tag| match tag {
        Tag::Bug => "error",
        Tag::Suggestion => "warning",
        Tag::Question | Tag::Nitpick => "note",
    };
    let result = |thread: &ThreadReport| {
        let mut location = json!({"artifactLocation": {"uri": name, "uriBaseId": "DIRECTORY"}});
        if let Some(range) = thread.range {
            location["region"] = json!(units.region(range));
        }
        json!({
            "ruleId": thread.tag,
            "level": level(thread.tag),
            "message": {"text": sarif_text(&wording(thread))},
            "locations": [{"physicalLocation": location}],
            "properties": {"id": thread.id, "author": thread.author, "anchor": thread.anchor},
        })
    };
    let rules = [Tag::Bug, Tag::Question, Tag::Suggestion, Tag::Nitpick]
        .map(|tag| json!({"id": tag, "defaultConfiguration": {"level": level(tag)}}));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "MarkdownMCP", "version": shared::VERSION, "rules": rules}},
            "originalUriBaseIds": {"DIRECTORY": {"uri": directory}},
            "columnKind": "utf16CodeUnits",
            "results": open_threads(feedback).map(result).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

/// The open threads as a batch for `apply`: suggestions as edits, and comments as comments.
pub fn jsonl(document: &Document, feedback: &Feedback) -> String {
    let text = document.text();
    let units = Units::of(text);
    let mut batch = String::new();
    for thread in open_threads(feedback) {
        // A thread on no text goes below the last block.
        let last = text.floor_char_boundary(text.trim_end().len().saturating_sub(1));
        let range = thread.range.unwrap_or((last..last).into());
        let mut add = |kind: &str, extra: Option<(&str, &str)>| {
            let mut line = json!({
                "file": feedback.path.to_string_lossy(),
                "type": kind,
                "selected": &text[range.bytes()],
                "cursor": units.unit_at(range.start),
            });
            if let Some((key, value)) = extra {
                line[key] = json!(value);
            }
            if super::batch::may_be_cut(&text[range.bytes()]) {
                line["truncated"] = json!(false);
            }
            batch += &format!("{line}\n");
        };
        let fits =
            thread.anchor == AnchorState::Intact && thread.range.is_some() && !thread.applied;
        let edit = thread.suggestion.as_ref().filter(|_| fits);
        match edit {
            Some(Suggestion::Insert { text }) => add("insert", Some(("content", text))),
            Some(Suggestion::Replace { text }) => add("replace", Some(("replacement", text))),
            Some(Suggestion::Delete) => add("delete", None),
            None => {}
        }
        let comment = if edit.is_some() { thread.comment.clone() } else { wording(thread) };
        if !comment.trim().is_empty() {
            add("comment", Some(("comment", &comment)));
        }
    }
    batch
}

fn open_threads(feedback: &Feedback) -> impl Iterator<Item = &ThreadReport> {
    feedback.threads.iter().filter(|thread| thread.status == ThreadStatus::Open)
}

/// The comment, and the edit that it suggests unless that has been made.
fn wording(thread: &ThreadReport) -> String {
    match thread.suggestion.as_ref().filter(|_| !thread.applied).map(describe_suggestion) {
        Some(edit) if thread.comment.is_empty() => edit,
        Some(edit) => format!("{}\n{edit}", thread.comment),
        None => thread.comment.clone(),
    }
}

/// SARIF reads `[words](target)` in a plain message as a link.
fn sarif_text(text: &str) -> String {
    if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text.into() }
}

fn file_name(feedback: &Feedback) -> String {
    feedback.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
