//! Tracked changes, kept in the file as CriticMarkup: listing, proposing and deciding them.
//!
//! Rejecting a proposal restores the exact bytes, and accepting it gives exactly the intended text.

mod hunks;
mod propose;

use std::collections::{HashMap, HashSet};

use shared::Fault;
use shared::wire::{ByteRange, TrackedChange};

pub use self::propose::{Proposal, propose, propose_all};
use super::monoleaf::replacing;
use super::ranges::Ranges;
use crate::document::Document;
use crate::markup::{CriticMark, MarkKind};
use crate::source::replace_ranges;

pub struct Decided {
    pub text: String,
    pub changes: Vec<DecidedChange>,
}

pub struct DecidedChange {
    pub old: String,
    pub new: String,
    /// What the decision left in `Decided::text`.
    pub range: ByteRange,
}

/// Insertions, deletions and substitutions, in the order of the text.
pub fn changes(document: &Document) -> Vec<TrackedChange> {
    let text = document.text();
    let change = |(id, mark): (String, CriticMark)| TrackedChange {
        id,
        old: text[mark.old.bytes()].to_owned(),
        new: text[mark.new.bytes()].to_owned(),
        span: document.span(mark.source),
    };
    identified(document).into_iter().map(change).collect()
}

/// The text with every change accepted or rejected, and without highlights and critic comments.
pub fn resolve_all(document: &Document, accept: bool) -> String {
    let marks = document.critic_marks();
    replace_ranges(document.text(), removals(document, marks.iter(), accept))
}

/// Accepts or rejects the changes with these ids: all of them, or none.
pub fn decide(document: &Document, ids: &[String], accept: bool) -> Result<Decided, Fault> {
    let wanted: HashSet<&String> = ids.iter().collect();
    let mut chosen = identified(document);
    chosen.retain(|(id, _)| wanted.contains(id));
    if wanted.is_empty() {
        return Err(Fault::invalid("No tracked change was named."));
    }
    if chosen.len() < wanted.len() {
        return Err(Fault::conflict(
            "A tracked change is no longer in the file as it was shown. Nothing was changed.",
        ));
    }
    let text = document.text();
    let removals = removals(document, chosen.iter().map(|(_, mark)| mark), accept);
    let mut removed = vec![0];
    for (range, kept) in &removals {
        removed.push(removed[removed.len() - 1] + range.len() - kept.len());
    }
    let moved = |offset: usize| {
        let before = removals.partition_point(|(range, _)| range.end <= offset);
        removals.get(before).map_or(offset, |(next, _)| offset.min(next.start)) - removed[before]
    };
    let changes = chosen.iter().map(|(_, mark)| DecidedChange {
        old: document.without_thread_markup(mark.old).into_owned(),
        new: document.without_thread_markup(mark.new).into_owned(),
        range: (moved(mark.source.start)..moved(mark.source.end)).into(),
    });
    Ok(Decided { changes: changes.collect(), text: replace_ranges(text, removals) })
}

fn identified(document: &Document) -> Vec<(String, CriticMark)> {
    /// Short, so that deciding one change seldom renames its neighbour.
    const CONTEXT_BYTES: usize = 8;
    let text = document.text().as_bytes();
    let marks: Vec<(u64, CriticMark)> = (document.critic_marks().iter().copied())
        .filter(|mark| !matches!(mark.kind, MarkKind::Highlight | MarkKind::Comment))
        .map(|mark| {
            let start = mark.source.start.saturating_sub(CONTEXT_BYTES);
            let end = text.len().min(mark.source.end + CONTEXT_BYTES);
            (xxhash_rust::xxh3::xxh3_64(&text[start..end]), mark)
        })
        .collect();
    // Twins carry their number, so that a stale id is refused and never falls on the next twin.
    let mut twins: HashMap<u64, (usize, usize)> = HashMap::new();
    for (digest, _) in &marks {
        twins.entry(*digest).or_default().1 += 1;
    }
    let identify = |(digest, mark)| {
        let (nth, count) = twins.entry(digest).or_default();
        *nth += 1;
        (format!("{digest:x}-{nth}-{count}"), mark)
    };
    marks.into_iter().map(identify).collect()
}

/// What resolving `marks` cuts out, each with what stays in its place: the anchors of threads that
/// reach beyond it. A mark inside a part that goes needs no care of its own.
fn removals<'a>(
    document: &Document,
    marks: impl Iterator<Item = &'a CriticMark>,
    accept: bool,
) -> Vec<(ByteRange, String)> {
    let cuts = Ranges::new(marks.flat_map(|mark| {
        let (source, kept) = (mark.source, if accept { mark.new } else { mark.old });
        if kept.is_empty() || mark.kind == MarkKind::Comment {
            vec![source]
        } else {
            vec![(source.start..kept.start).into(), (kept.end..source.end).into()]
        }
    }));
    cuts.all().iter().map(|&cut| (cut, replacing(document, cut, ""))).collect()
}
