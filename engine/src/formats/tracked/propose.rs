//! Turns an agent's replacements into marks, and checks that they read back as they were meant.

use std::collections::HashSet;

use shared::Fault;
use shared::wire::{ByteRange, Replacement};

use super::hunks::Hunk;
use crate::compare::is_cjk;
use crate::document::Document;
use crate::document::lines::{line_start, next_line_start, strip_line_ending};
use crate::formats::matching::Matcher;
use crate::formats::ranges::Ranges;
use crate::markup::{CriticMark, MarkKind, ThreadMarkupKind, wrap};
use crate::source::{Lines, replace_ranges, with_line_endings_of};

const FAILURES_SHOWN: usize = 10;

pub struct Proposal {
    pub document: Document,
    /// The number of new marks.
    pub changes: usize,
}

/// Marks the words that each edit changes. One failing edit refuses them all.
pub fn propose(document: &Document, edits: &[Replacement]) -> Result<Proposal, Fault> {
    let marker = Marker::new(document);
    let wholes = marker.locate(edits)?;
    let (text, anchors) = (document.text(), &marker.anchors);
    let parts = wholes.iter().flat_map(|whole| whole.between_repeated_anchors(text, anchors));
    let words = parts.flat_map(|part| marker.without_anchors(part).by_words(text));
    // An anchor makes its word differ, so the words are compared again once it is out of the way.
    let words = words.flat_map(|hunk| match anchors.overlaps(hunk.old) {
        true => hunk.round_anchors(text, anchors).iter().flat_map(|it| it.by_words(text)).collect(),
        false => vec![hunk],
    });
    // Word by word, a mark can land inside code that the replacement itself brings.
    marker.mark(words.collect()).or_else(|_| marker.mark(wholes))
}

/// Marks every whole-word match in the prose.
pub fn propose_all(document: &Document, edit: &Replacement) -> Result<Proposal, Fault> {
    check_differs(edit)?;
    let (marker, text) = (Marker::new(document), document.text());
    let barred = marker.marks.all().iter().chain(marker.literals.all()).copied();
    let matches = Matcher::new(document, Ranges::new(barred))
        .all(&edit.search, |range| is_whole_words(text, range))?;
    let new = with_line_endings_of(text, &edit.replacement);
    if (matches.len() * new.len()) as u64 > shared::limits::FILE_BYTES {
        return Err(Fault::invalid(format!(
            "Replacing all {} matches would take the file past its limit of {} MB.",
            matches.len(),
            shared::limits::FILE_BYTES >> 20
        )));
    }
    marker.mark(matches.into_iter().map(|old| Hunk { old, new: new.clone() }).collect())
}

struct Marker<'a> {
    document: &'a Document,
    marks: Ranges,
    literals: Ranges,
    anchors: Ranges,
    anchor_texts: HashSet<&'a str>,
}

impl<'a> Marker<'a> {
    fn new(document: &'a Document) -> Self {
        let anchors = (document.thread_markup().iter())
            .filter(|markup| markup.kind != ThreadMarkupKind::Payload);
        let anchors = Ranges::new(anchors.map(|anchor| anchor.source));
        Self {
            document,
            marks: Ranges::new(document.critic_marks().iter().map(|mark| mark.source)),
            literals: Ranges::new(document.literal_ranges()),
            anchor_texts: anchors.all().iter().map(|at| &document.text()[at.bytes()]).collect(),
            anchors,
        }
    }

    /// The edits in the order of the text.
    fn locate(&self, edits: &[Replacement]) -> Result<Vec<Hunk>, Fault> {
        if edits.is_empty() {
            return Err(Fault::invalid("The list of edits is empty."));
        }
        let text = self.document.text();
        let line_break = with_line_endings_of(text, "\n");
        let searches: Vec<&str> = edits.iter().map(|edit| edit.search.as_str()).collect();
        let matcher = Matcher::new(self.document, Ranges::new(self.marks.all().iter().copied()));
        let (mut located, mut failures) = (Vec::new(), Vec::new());
        for (index, (edit, found)) in edits.iter().zip(matcher.each_once(&searches)?).enumerate() {
            match found.and_then(|old| check_differs(edit).map(|()| old)) {
                Ok(old) => located.push((index, replacing(text, old, edit, &line_break))),
                Err(fault) => failures.push((index, fault.message)),
            }
        }
        located.sort_by_key(|(_, hunk)| hunk.old);
        for ((earlier, first), (later, second)) in located.iter().zip(located.iter().skip(1)) {
            if first.old.overlaps(second.old) {
                let other = earlier.min(later) + 1;
                failures.push((*earlier.max(later), format!("It overlaps Edit #{other}.")));
            }
        }
        if failures.is_empty() {
            return Ok(located.into_iter().map(|(_, hunk)| hunk).collect());
        }
        Err(refusal(failures, edits.len()))
    }

    /// An anchor that the replacement moves stays where it is in the file, and is not written twice.
    fn without_anchors(&self, mut hunk: Hunk) -> Hunk {
        let mut pieces = hunk.new.split("<!--c:");
        let mut new = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once("-->") {
                Some((name, rest)) if self.anchor_texts.contains(&*format!("<!--c:{name}-->")) => {
                    new += rest;
                }
                _ => new.extend(["<!--c:", piece]),
            }
        }
        hunk.new = new;
        hunk
    }

    fn mark(&self, hunks: Vec<Hunk>) -> Result<Proposal, Fault> {
        let text = self.document.text();
        let hunks = (self.round_literals(hunks).into_iter())
            .flat_map(|hunk| hunk.between_repeated_anchors(text, &self.anchors))
            .flat_map(|hunk| self.without_anchors(hunk).round_anchors(text, &self.anchors));
        let mut marked = String::with_capacity(text.len());
        let mut written: Vec<ByteRange> = Vec::new();
        let mut copied = 0;
        for hunk in hunks.filter(|hunk| text[hunk.old.bytes()] != hunk.new) {
            marked += &text[copied..hunk.old.start];
            copied = hunk.old.end;
            let start = marked.len();
            marked += &spell(&text[hunk.old.bytes()], &hunk.new);
            written.push((start..marked.len()).into());
        }
        marked += &text[copied..];
        let Some(first) = written.first() else {
            return Err(Fault::invalid("The replacement changes nothing but comment anchors."));
        };
        let document = self.document.update(marked.into())?;
        let read = document.critic_marks();
        let mut changes = 0;
        let misread = written.iter().find(|run| {
            let from = &read[read.partition_point(|mark| mark.source.start < run.start)..];
            let inside = &from[..from.partition_point(|mark| mark.source.start < run.end)];
            changes += inside.len();
            let follow =
                |at, mark: &CriticMark| (mark.source.start == at).then_some(mark.source.end);
            inside.iter().try_fold(run.start, follow) != Some(run.end)
        });
        let rest_holds = read.len() == self.document.critic_marks().len() + changes
            && document.thread_markup().len() >= self.document.thread_markup().len();
        if misread.is_none() && rest_holds {
            return Ok(Proposal { document, changes });
        }
        Err(Fault::invalid(format!(
            "The change on line {} cannot be tracked: the code or the CriticMarkup delimiters in \
             or near it would hide its marks. Replace the whole paragraph or code block, or edit \
             the file directly. Nothing was changed.",
            Lines::of(document.text()).number_at(misread.unwrap_or(first).start)
        )))
    }

    /// A mark inside code would be literal text, so a change there takes in the whole construct.
    fn round_literals(&self, hunks: Vec<Hunk>) -> Vec<Hunk> {
        let text = self.document.text();
        let mut groups: Vec<(ByteRange, Vec<Hunk>)> = Vec::new();
        for hunk in hunks {
            let known = groups.last().map(|(extent, _)| *extent);
            let extent = known.filter(|known| known.contains(hunk.old) && hunk.old.end < known.end);
            let mut group = (extent.unwrap_or_else(|| self.extent(&hunk)), vec![hunk]);
            while let Some((extent, mut members)) =
                groups.pop_if(|(extent, _)| group.0.start < extent.end)
            {
                members.append(&mut group.1);
                let joined = extent.start.min(group.0.start)..extent.end.max(group.0.end);
                group = (joined.into(), members);
            }
            groups.push(group);
        }
        let whole = |(old, members): (ByteRange, Vec<Hunk>)| {
            let inside = members.into_iter().map(|hunk| {
                ((hunk.old.start - old.start..hunk.old.end - old.start).into(), hunk.new)
            });
            Hunk { old, new: replace_ranges(&text[old.bytes()], inside) }
        };
        groups.into_iter().map(whole).collect()
    }

    fn extent(&self, hunk: &Hunk) -> ByteRange {
        let text = self.document.text();
        let mut extent = self.literals.widen(hunk.old);
        if extent != hunk.old && is_in_link_label(text, hunk.old, extent) {
            return hunk.old;
        }
        // A delimiter on the line of a fence would undo the fence, so it goes on the next line out.
        let sides = [&text[extent.bytes()], hunk.new.as_str()];
        if sides.iter().any(|side| side.lines().next().is_some_and(is_fence)) {
            let before = &text[..line_start(text, extent.start)];
            extent.start = strip_line_ending(before).unwrap_or(before).len();
        }
        if sides.iter().any(|side| side.rsplit('\n').next().is_some_and(is_fence)) {
            extent.end = next_line_start(text, extent.end);
        }
        extent
    }
}

/// A substitution, unless a delimiter in the texts needs the splitting that only the others allow.
fn spell(old: &str, new: &str) -> String {
    let wrapped = |kind, text: &str| if text.is_empty() { String::new() } else { wrap(kind, text) };
    let apart = wrapped(MarkKind::Deletion, old) + &wrapped(MarkKind::Insertion, new);
    let is_plain = apart.len() == old.len() + new.len() + "{----}{++++}".len()
        && [old, new].iter().all(|side| !side.is_empty() && !side.contains("~>"));
    if is_plain && !old.starts_with('>') && !old.ends_with('~') {
        return format!("{{~~{old}~>{new}~~}}");
    }
    apart
}

fn check_differs(edit: &Replacement) -> Result<(), Fault> {
    if edit.search == edit.replacement {
        return Err(Fault::invalid("The replacement is identical to the search string."));
    }
    Ok(())
}

/// The replacement gets the file's line endings, unless the agent spelled out its own.
fn replacing(text: &str, old: ByteRange, edit: &Replacement, line_break: &str) -> Hunk {
    let verbatim = edit.search.contains('\n') && text[old.bytes()] == edit.search;
    let new = if verbatim && (edit.replacement.contains('\r') || !edit.search.contains('\r')) {
        edit.replacement.clone()
    } else {
        with_line_endings_of(line_break, &edit.replacement)
    };
    Hunk { old, new }
}

fn refusal(mut failures: Vec<(usize, String)>, edits: usize) -> Fault {
    if edits == 1 {
        return Fault::invalid(failures.swap_remove(0).1);
    }
    failures.sort();
    let mut message = format!("Nothing was changed: {} of {edits} edits failed.", failures.len());
    for (index, reason) in failures.iter().take(FAILURES_SHOWN) {
        message += &format!("\nEdit #{}: {reason}", index + 1);
    }
    if failures.len() > FAILURES_SHOWN {
        message += &format!("\n… and {} more.", failures.len() - FAILURES_SHOWN);
    }
    Fault::invalid(message)
}

fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>']);
    line.starts_with("```") || line.starts_with("~~~") || line.trim_end() == "$$"
}

fn is_in_link_label(text: &str, range: ByteRange, link: ByteRange) -> bool {
    let label = text[link.bytes()].strip_prefix('[').and_then(|rest| rest.split_once(']'));
    label.is_some_and(|(label, target)| {
        let inside = ByteRange::from(link.start + 1..link.start + 1 + label.len());
        inside.contains(range) && target.starts_with('(') && !label.contains(['`', '$', '<', '['])
    })
}

/// Scripts without spaces have no word boundaries to ask for.
fn is_whole_words(text: &str, range: ByteRange) -> bool {
    fn joins(inner: Option<char>, mut outwards: impl Iterator<Item = char>) -> bool {
        let is_letter = |c: char| c.is_alphanumeric() && !is_cjk(c);
        // Underscores join the parts of a name, but alone they are emphasis.
        inner.is_some_and(is_letter) && outwards.find(|c| *c != '_').is_some_and(is_letter)
    }
    let found = &text[range.bytes()];
    !joins(found.chars().next(), text[..range.start].chars().rev())
        && !joins(found.chars().next_back(), text[range.end..].chars())
}
