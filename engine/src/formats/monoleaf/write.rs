//! Writes a thread into the file, and changes no other byte.

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use shared::Fault;
use shared::wire::{ByteRange, Thread, ThreadStatus};

use super::{Found, find};
use crate::document::lines::{line_end, line_start, strip_line_ending};
use crate::document::{Block, Document};
use crate::formats::merge;
use crate::formats::ranges::Ranges;
use crate::markup::{MarkKind, ThreadMarkup, ThreadMarkupKind};
use crate::source::{replace_ranges, with_line_endings_of};

/// Rewrites the thread's payload. A thread that the file lacks is added, with anchors round
/// `range` wherever they change nothing that a reader sees; in a code block it gets none.
pub fn with_thread(
    document: &Document,
    thread: &Thread,
    range: Option<ByteRange>,
) -> Result<Document, Fault> {
    let text = document.text();
    let found = find(document).into_iter().find(|found| found.id == thread.id);
    let payload = payload(thread, found.as_ref());
    if let Some((source, _)) = found.as_ref().and_then(|found| found.payload.as_ref()) {
        return document.update(replace_ranges(text, [(*source, payload)]).into());
    }
    let appendix =
        if text.ends_with('\n') { format!("\n{payload}\n") } else { format!("\n\n{payload}") };
    let appendix = with_line_endings_of(text, &appendix);
    let attempt = |anchors: Vec<(ByteRange, String)>| {
        let expected = document.thread_markup().len() + anchors.len() + 1;
        let written = document.update((replace_ranges(text, anchors) + &appendix).into()).ok()?;
        let is_read = written.thread_markup().len() == expected;
        (is_read && look_alike(document.blocks(), written.blocks())).then_some(written)
    };
    let anchored = range.filter(|_| found.is_none()).and_then(|range| {
        let ByteRange { start, end } = anchor_places(document, range)?;
        let anchor =
            |at: usize, marker| ((at..at).into(), format!("<!--c:{}{marker}-->", thread.id));
        attempt(vec![anchor(start, 's'), anchor(end, 'e')])
    });
    anchored.or_else(|| attempt(Vec::new())).ok_or_else(|| {
        Fault::invalid(
            "The file ends inside a code fence or raw HTML, where no thread can be kept. \
             Close it, or keep the thread out of the file with in_file: false.",
        )
    })
}

/// The text without the thread's anchors and payload, nor the blank line that came with that.
pub fn without_thread(document: &Document, id: &str) -> String {
    let text = document.text();
    let removal = |markup: &ThreadMarkup| {
        let mut before = &text[..markup.source.start];
        for _ in 0..2 {
            before = strip_line_ending(before).unwrap_or(before);
        }
        let range = ByteRange { start: before.len(), end: markup.source.end };
        (range, document.without_thread_markup(range))
    };
    let markup = document.thread_markup().iter().filter(|markup| markup.id == id);
    replace_ranges(text, markup.map(removal))
}

/// What should stand in place of `cut`: `new`, with the anchors of threads that reach beyond it.
pub fn replacing(document: &Document, cut: ByteRange, new: &str) -> String {
    let markup = document.thread_markup();
    let first = markup.partition_point(|markup| markup.source.start < cut.start);
    let inside = markup[first..].iter().take_while(|markup| markup.source.end <= cut.end);
    let mut counts: HashMap<&str, usize> = HashMap::new();
    inside.clone().for_each(|markup| *counts.entry(&markup.id).or_default() += 1);
    let lone = |kind| {
        (inside.clone().filter(|markup| markup.kind == kind && counts[&*markup.id] == 1))
            .map(|anchor| &document.text()[anchor.source.bytes()])
            .collect::<String>()
    };
    lone(ThreadMarkupKind::Start) + new + &lone(ThreadMarkupKind::End)
}

/// A long list is cut into blocks by its size in bytes, so anchors can change blocks and no word.
fn look_alike(old: &[Block], new: &[Block]) -> bool {
    let same = |(a, b): &(&Block, &Block)| a.content_hash() == b.content_hash();
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let words = |blocks: &[Block]| -> Vec<String> {
        let changed = blocks[head..blocks.len() - tail].iter();
        changed.flat_map(|block| block.text().split_whitespace()).map(str::to_owned).collect()
    };
    words(old) == words(new)
}

/// Keys that other tools added, to the payload or to a message, are kept.
fn payload(thread: &Thread, found: Option<&Found>) -> String {
    let written: HashMap<_, _> = found.iter().flat_map(|found| found.entries()).collect();
    let first = (!thread.comment.is_empty()).then_some((
        &thread.author,
        &thread.created_at,
        &thread.comment,
    ));
    let replies = (thread.replies.iter()).map(|to| (&to.author, &to.created_at, &to.comment));
    let messages = merge::keyed(first.into_iter().chain(replies), |(author, time, _)| {
        (author.to_string(), time.0.clone())
    });
    let entries = messages.map(|(key, (author, time, text))| {
        let known = written.get(&key).and_then(|entry| entry.as_object());
        let mut entry = known.cloned().unwrap_or_default();
        let fields = [("author", author), ("ts", &time.0), ("text", text)];
        entry.extend(fields.map(|(name, value)| (name.to_owned(), json!(value))));
        Value::Object(entry)
    });
    let known = found.and_then(|found| found.payload.as_ref());
    let mut payload: Map<String, Value> = known.map(|known| known.1.clone()).unwrap_or_default();
    payload.insert("resolved".into(), json!(thread.status == ThreadStatus::Resolved));
    payload.insert("thread".into(), entries.collect());
    // `--` could end the HTML comment, and JavaScript ends a line at the two separators.
    let json = (Value::Object(payload).to_string().replace("--", "-\\u002d"))
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029");
    format!("<!--c:{} {json}-->", thread.id)
}

/// Moves the ends of `range` past block markers, and out of code, links and delimiters.
fn anchor_places(document: &Document, range: ByteRange) -> Option<ByteRange> {
    let text = document.text();
    let start = range.end - text[range.bytes()].trim_start().len();
    let line = line_start(text, start);
    let start = start.max(text.len() - after_block_markers(&text[line..]).len());
    let end = range.start + text[range.bytes()].trim_end_matches(is_outside_cell).len();
    let range = (start < end).then_some(ByteRange { start, end })?;

    let delimiters = document.critic_marks().iter().copied().flat_map(|mark| {
        let ByteRange { start, end } = mark.source;
        let arrow = (mark.kind == MarkKind::Substitution).then_some(mark.old.end..mark.new.start);
        [start..start + 3, end - 3..end].into_iter().chain(arrow).map(ByteRange::from)
    });
    let range = Ranges::new(delimiters.chain(document.literal_ranges())).widen(range);
    // Elsewhere an anchor is an HTML comment, which would undo a fence on its line.
    let touches_fence =
        |part: &str| ["```", "~~~", "$$\n", "$$\r"].iter().any(|f| part.starts_with(f));
    let last_line = text[line_start(text, range.end)..].trim_start_matches([' ', '\t', '>']);
    // The same goes for a rule, an underline, a table's delimiter row and a link's definition.
    let is_markup_line = |at: usize| {
        let line = text[line_start(text, at)..line_end(text, at)].trim_start();
        let label =
            line.split_once(']').filter(|_| line.starts_with('[') && !line.starts_with("[^"));
        line.chars().all(|c| "-=*_|: ".contains(c)) || label.is_some_and(|it| it.1.starts_with(':'))
    };
    let breaks_block = touches_fence(&text[range.start..])
        || touches_fence(last_line)
        || [range.start, range.end].into_iter().any(is_markup_line);
    (!breaks_block).then_some(range)
}

fn is_outside_cell(character: char) -> bool {
    character == '|' || character.is_whitespace()
}

/// Skips the indentation, and the quote, list, task, heading, table and footnote markers of a line.
fn after_block_markers(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches([' ', '\t', '>', '|', '\u{FEFF}']);
        let number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_marker = [
            line.strip_prefix(['-', '+', '*']),
            line.strip_prefix('#').map(|rest| rest.trim_start_matches('#')),
            number.strip_prefix(['.', ')']).filter(|_| number.len() < line.len()),
            ["[ ]", "[x]", "[X]"].iter().find_map(|task| line.strip_prefix(task)),
            line.strip_prefix("[^").and_then(|rest| rest.split_once(']')?.1.strip_prefix(':')),
        ];
        match after_marker.into_iter().flatten().find(|rest| rest.starts_with([' ', '\t'])) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}
