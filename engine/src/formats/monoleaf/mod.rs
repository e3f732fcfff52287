//! Threads that live in the file: two anchors round the text, and one line of JSON at the end.

mod places;
mod write;

use std::collections::HashMap;

use serde_json::{Map, Value};
use shared::wire::{ByteRange, Home, Reply, RevisionId, Thread, ThreadStatus};

pub use self::places::Places;
pub use self::write::{replacing, with_thread, without_thread};
use super::merge::{self, MessageKey};
use crate::compare::anchor_at;
use crate::document::Document;
use crate::markup::ThreadMarkupKind;

/// The threads that the file adds to the store or changes in it. A reply that the file lacks
/// stays, because an agent may have rewritten the file from an older copy.
pub fn import<'a>(
    document: &Document,
    revision: &RevisionId,
    stored: impl Fn(&str) -> Option<&'a Thread>,
) -> Vec<Thread> {
    let import = |found: Found| {
        let ours = stored(&found.id);
        let mut thread = match ours {
            None => found.thread(false),
            Some(ours) if ours.home != Home::File => return None,
            Some(ours) if found.payload.is_none() => ours.clone(),
            // Its anchors came first, and its payload only now.
            Some(ours) if ours.comment.is_empty() && ours.replies.is_empty() => {
                let theirs = found.thread(false);
                let first = (!theirs.comment.is_empty()).then(|| theirs.clone());
                let ours = Thread { anchor: ours.anchor.clone(), ..first.unwrap_or(ours.clone()) };
                merge::merged(&ours, None, &theirs)
            }
            Some(ours) => {
                let theirs = Thread { tag: ours.tag, ..found.thread(ours.comment.is_empty()) };
                merge::merged(ours, None, &theirs)
            }
        };
        if thread.anchor.is_none() {
            let anchor = |range| anchor_at(document.text(), revision.clone(), range);
            thread.anchor = found.range.map(anchor);
        }
        (ours != Some(&thread)).then_some(thread)
    };
    find(document).into_iter().filter_map(import).collect()
}

/// The id in any form that an agent may have copied: `[k7q2]`, `c:k7q2`, `k7q2s` or an anchor.
pub fn known_id(given: &str, is_known: impl Fn(&str) -> bool) -> Option<&str> {
    let bare = given.trim().trim_start_matches("<!--").trim_end_matches("-->");
    let bare = bare.trim_matches(['[', ']', ' ']);
    let bare = bare.strip_prefix("c:").unwrap_or(bare);
    let unmarked = bare.strip_suffix(['s', 'e']);
    // In an anchor the last letter is always the marker, even if the whole is an id too.
    let spellings = if given.contains("<!--") {
        [unmarked, Some(bare), None]
    } else {
        [Some(given), Some(bare), unmarked]
    };
    spellings.into_iter().flatten().find(|id| is_known(id))
}

/// One thread's markup. Its first valid payload counts.
struct Found {
    id: String,
    range: Option<ByteRange>,
    payload: Option<(ByteRange, Map<String, Value>)>,
}

fn find(document: &Document) -> Vec<Found> {
    let places = Places::of(document);
    let mut found: Vec<Found> = Vec::new();
    let mut positions: HashMap<&str, usize> = HashMap::new();
    for markup in document.thread_markup() {
        let position = *positions.entry(&markup.id).or_insert_with(|| {
            found.push(Found {
                id: markup.id.clone(),
                range: places.range(&markup.id),
                payload: None,
            });
            found.len() - 1
        });
        if markup.kind == ThreadMarkupKind::Payload && found[position].payload.is_none() {
            let payload = parse_payload(&document.text()[markup.source.bytes()]);
            found[position].payload = payload.map(|payload| (markup.source, payload));
        }
    }
    found.retain(|thread| thread.payload.is_some() || thread.range.is_some());
    found
}

fn parse_payload(markup: &str) -> Option<Map<String, Value>> {
    let (_, json) = markup.strip_suffix("-->")?.split_once(' ')?;
    let payload: Map<String, Value> = serde_json::from_str(json).ok()?;
    payload.get("thread")?.is_array().then_some(payload)
}

impl Found {
    fn entries(&self) -> impl Iterator<Item = (MessageKey, &Value)> {
        let entries = self.payload.iter().filter_map(|(_, payload)| payload["thread"].as_array());
        merge::keyed(entries.flatten(), |entry| (field(entry, "author"), field(entry, "ts")))
    }

    /// A thread that began as bare anchors has `only_replies`.
    fn thread(&self, only_replies: bool) -> Thread {
        let mut messages =
            self.entries().map(|(key, entry)| merge::message(None, key, field(entry, "text")));
        let first: Option<Reply> = if only_replies { None } else { messages.next() };
        let first =
            first.unwrap_or_else(|| merge::message(None, Default::default(), String::new()));
        let mut thread = merge::thread(self.id.clone(), Home::File, first, messages.collect());
        if self.payload.iter().any(|(_, payload)| payload.get("resolved") == Some(&true.into())) {
            thread.status = ThreadStatus::Resolved;
        }
        thread
    }
}

fn field(entry: &Value, key: &str) -> String {
    entry[key].as_str().unwrap_or_default().to_owned()
}
