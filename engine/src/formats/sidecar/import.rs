//! What a sidecar says that the store does not know yet.

use std::cell::LazyCell;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use shared::Timestamp;
use shared::wire::{Home, Reply, RevisionId, SectionStatus, Tag, Thread, ThreadStatus};

use super::location::{anchor, quote_of};
use super::{Sidecar, id_of, text_of};
use crate::document::Document;
use crate::formats::merge::{self, MessageKey};
use crate::formats::units::Units;

impl Sidecar {
    /// The threads that are new or changed since `base`, the sidecar as it was last taken in.
    pub fn threads_since<'a>(
        &self,
        base: Option<&Self>,
        document: &Document,
        revision: &RevisionId,
        stored: impl Fn(&str) -> Option<&'a Thread>,
    ) -> Vec<Thread> {
        let base = base.iter().flat_map(|base| base.list("annotations"));
        let base: HashMap<&str, &Value> = base.map(|agreed| (id_of(agreed), agreed)).collect();
        let units = LazyCell::new(|| Units::of(document.text()));
        let import = |annotation: &Value| {
            let (ours, agreed) = (stored(id_of(annotation)), base.get(id_of(annotation)).copied());
            // The file is the home of its own threads; the sidecar only has copies of them.
            if ours.is_some_and(|ours| ours.home == Home::File || agreed == Some(annotation)) {
                return None;
            }
            let theirs = thread(annotation);
            let mut thread = match ours {
                Some(ours) => merge::merged(ours, agreed.map(thread).as_ref(), &theirs),
                None => theirs,
            };
            thread.home = Home::Sidecar;
            if ours.is_none() || agreed.is_some_and(|it| quote_of(it) != quote_of(annotation)) {
                thread.anchor = anchor(annotation, document, revision, &units);
            }
            (ours != Some(&thread)).then_some(thread)
        };
        self.list("annotations").iter().filter_map(import).collect()
    }

    /// The headings, by index, whose status is not what it was in `base`.
    pub fn sections_since(
        &self,
        base: Option<&Self>,
        document: &Document,
    ) -> Vec<(usize, SectionStatus)> {
        let agreed = base.map(|base| base.sections_by_heading(document)).unwrap_or_default();
        let statuses = self.sections_by_heading(document).into_iter().map(section_status);
        (statuses.enumerate())
            .filter(|(at, status)| *status != section_status(agreed.get(*at).copied().flatten()))
            .collect()
    }
}

pub fn section_status(entry: Option<&Value>) -> SectionStatus {
    let saved = entry.and_then(|entry| SectionStatus::deserialize(&entry["status"]).ok());
    saved.unwrap_or(SectionStatus::Pending)
}

pub fn keyed_replies(annotation: &Value) -> impl Iterator<Item = (MessageKey, &Value)> {
    let replies = annotation["replies"].as_array().into_iter().flatten();
    merge::keyed(replies.filter(|reply| reply.is_object()), author_and_time)
}

pub fn thread(annotation: &Value) -> Thread {
    let message = |(key, record): (MessageKey, &Value)| -> Reply {
        merge::message(record["id"].as_str(), key, text_of(&record["comment"]))
    };
    let (author, time) = author_and_time(&annotation);
    let first = message(((author, time, 0), annotation));
    let replies = keyed_replies(annotation).map(message).collect();
    let mut thread = merge::thread(id_of(annotation).to_owned(), Home::Sidecar, first, replies);
    thread.tag = Tag::deserialize(&annotation["tag"]).unwrap_or(thread.tag);
    if annotation["status"] == "resolved" {
        thread.status = ThreadStatus::Resolved;
    }
    if let Some(time) = annotation["updated_at"].as_str() {
        thread.updated_at = Timestamp(time.to_owned());
    }
    thread
}

fn author_and_time(record: &&Value) -> (String, String) {
    (text_of(&record["author"]), text_of(&record["created_at"]))
}
