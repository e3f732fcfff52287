//! Writes the review into a sidecar, in the sidecar's own generation.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use shared::wire::{AnchorState, SectionReport, ThreadReport};

use super::import::{self, section_status};
use super::location::{Shapes, overlay, place};
use super::{Sidecar, hash, id_of, is_marked_as_drifted};
use crate::document::Document;
use crate::formats::units::Units;
use crate::formats::{describe_suggestion, merge, name_of};

impl Sidecar {
    /// Adds or updates `threads`, drops the annotations that are `gone`, and sets the sections.
    /// Returns whether anything changed.
    pub fn record(
        &mut self,
        document: &Document,
        threads: &[&ThreadReport],
        gone: &HashSet<&str>,
        sections: &[SectionReport],
    ) -> bool {
        let text = document.text();
        let units = Units::of(text);
        let saved = self.list("annotations");
        let has_v1 = |annotation: &Value| annotation.get("selectors").is_some();
        let shapes = Shapes { v1: !self.is_v2() || saved.iter().all(has_v1), v2: self.is_v2() };
        let mut annotations: Vec<Value> =
            saved.iter().filter(|annotation| !gone.contains(id_of(annotation))).cloned().collect();
        let positions: HashMap<String, usize> =
            annotations.iter().zip(0..).map(|(it, at)| (id_of(it).to_owned(), at)).collect();
        for thread in threads {
            if let Some(&at) = positions.get(&thread.id) {
                update(&mut annotations[at], thread, shapes);
            } else {
                let mut annotation = json!({"id": thread.id});
                describe(&mut annotation, thread, shapes);
                place(&mut annotation, thread, &units, text, shapes);
                annotations.push(annotation);
            }
        }
        let annotations_changed = annotations != saved;
        if annotations_changed {
            self.0.insert("annotations".into(), annotations.into());
        }
        self.record_sections(document, sections) || annotations_changed
    }

    /// Makes the hash and the locations true for this text. Returns whether anything changed.
    /// Reading never does this, so that a sidecar shows its drift until someone changes it.
    pub fn relocate(&mut self, document: &Document, threads: &[&ThreadReport]) -> bool {
        let text = document.text();
        let (units, is_v2, hash) = (Units::of(text), self.is_v2(), json!(hash(text)));
        let mut changed = self.0.insert("source_hash".into(), hash.clone()) != Some(hash);
        let threads: HashMap<&str, _> = threads.iter().map(|it| (it.id.as_str(), it)).collect();
        let annotations = self.0.get_mut("annotations").and_then(Value::as_array_mut);
        for annotation in annotations.into_iter().flatten() {
            let thread = threads.get(id_of(annotation)).filter(|thread| thread.range.is_some());
            let Some(thread) = thread else { continue };
            let before = annotation.clone();
            let shapes = Shapes { v1: !is_v2 || before.get("selectors").is_some(), v2: is_v2 };
            place(annotation, thread, &units, text, shapes);
            if thread.anchor == AnchorState::Intact && is_marked_as_drifted(annotation) {
                annotation["status"] = json!(thread.status);
            }
            changed |= *annotation != before;
        }
        changed
    }

    fn record_sections(&mut self, document: &Document, sections: &[SectionReport]) -> bool {
        let saved = self.sections_by_heading(document);
        if sections
            .iter()
            .zip(saved)
            .all(|(section, saved)| section.status == section_status(saved))
        {
            return false;
        }
        self.list_sections(document, sections);
        true
    }

    /// Gives every heading an entry, the pending ones too.
    pub fn list_sections(&mut self, document: &Document, sections: &[SectionReport]) {
        let entry = |(section, saved): (&SectionReport, Option<&Value>)| {
            let SectionReport { heading, level, status, .. } = section;
            let mut entry = saved.cloned().unwrap_or_default();
            overlay(&mut entry, json!({"heading": heading, "level": level, "status": status}));
            entry
        };
        let entries = sections.iter().zip(self.sections_by_heading(document)).map(entry).collect();
        self.0.insert("sections".into(), entries);
    }
}

/// Leaves the annotation as it was written unless the thread says something else.
fn update(annotation: &mut Value, thread: &ThreadReport, shapes: Shapes) {
    let saved = import::thread(annotation);
    let said = |reply: &shared::wire::Reply| (reply.author.clone(), reply.comment.clone());
    let is_same = (saved.tag, saved.status) == (thread.tag, thread.status)
        && (saved.comment == thread.comment || saved.comment == comment_of(thread))
        && saved.replies.iter().map(said).eq(thread.replies.iter().map(said));
    if !is_same {
        let drift = is_marked_as_drifted(annotation).then(|| annotation["status"].clone());
        describe(annotation, thread, shapes);
        if let Some(drift) = drift.filter(|_| saved.status == thread.status) {
            annotation["status"] = drift;
        }
    }
}

fn describe(annotation: &mut Value, thread: &ThreadReport, shapes: Shapes) {
    let saved: HashMap<_, _> = import::keyed_replies(annotation).collect();
    let replies = merge::keyed(&thread.replies, merge::author_and_time).map(|(key, reply)| {
        let new = || if shapes.v2 { json!({"id": reply.id}) } else { json!({}) };
        let mut record = saved.get(&key).map_or_else(new, |&record| record.clone());
        let (author, comment, time) = (&reply.author, &reply.comment, &reply.created_at);
        overlay(&mut record, json!({"author": author, "comment": comment, "created_at": time}));
        record
    });
    let fields = json!({
        "comment": comment_of(thread),
        "tag": thread.tag,
        "status": thread.status,
        "author": thread.author,
        "created_at": thread.created_at,
        "updated_at": thread.updated_at,
        "replies": replies.collect::<Value>(),
    });
    overlay(annotation, fields);
    if let Some(suggestion) = &thread.suggestion {
        annotation["suggestion"] = json!(suggestion);
    }
}

/// The format has no suggested edits, and allows no empty comment.
fn comment_of(thread: &ThreadReport) -> String {
    match &thread.suggestion {
        _ if !thread.comment.is_empty() => thread.comment.clone(),
        Some(suggestion) => describe_suggestion(suggestion),
        None => format!("({})", name_of(thread.tag)),
    }
}
