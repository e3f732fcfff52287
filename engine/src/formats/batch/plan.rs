//! Works out one file's new text from its items, all against the text as it was.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};
use shared::Fault;
use shared::wire::ByteRange;

use super::formatting::Whole;
use super::locate::locate;
use super::{Edit, Item, Place, refusal};
use crate::document::Document;
use crate::document::lines::line_end;
use crate::formats::end_of_block;
use crate::formats::merge::is_question;
use crate::formats::monoleaf::replacing;
use crate::formats::ranges::Ranges;
use crate::formats::units::Units;
use crate::source::{replace_ranges, with_line_endings_of};

pub struct Plan {
    pub text: String,
    /// One for each item, in order.
    pub outcomes: Vec<Outcome>,
}

/// Each `line` is in the file before the batch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Edited {
        line: usize,
    },
    /// Recorded as `> 📝`.
    Noted {
        line: usize,
    },
    /// Left for the agent to answer.
    Question {
        line: usize,
    },
    NotLocated {
        reason: String,
    },
}

struct Change {
    batch_line: usize,
    selection: ByteRange,
    range: ByteRange,
    new: String,
}

pub fn plan(document: &Document, items: &[&Item]) -> Result<Plan, Fault> {
    let text = document.text();
    let units = Units::of(text);
    let line_break = with_line_endings_of(text, "\n");
    let literals = LazyCell::new(|| {
        let marks = document.critic_marks().iter().map(|mark| mark.source);
        Ranges::new(marks.chain(document.literal_ranges()))
    });
    let (mut changes, mut notes) = (Vec::new(), Vec::new());
    let mut outcome = |item: &Item| {
        let found = locate(document, &units, item)?;
        let line = units.line_at(found.range.start);
        let new = match &item.edit {
            Edit::Comment(comment) if is_question(comment) => {
                return Ok(Outcome::Question { line });
            }
            Edit::Comment(comment) if comment.trim().is_empty() => {
                return Err("nothing of the comment is left once it is sanitised");
            }
            Edit::Comment(_)
                if document.unclosed_fence().is_some_and(|it| it.start < found.range.end) =>
            {
                return Err(
                    "it lies in a code fence that is never closed, so nothing can follow it",
                );
            }
            Edit::Comment(comment) => {
                notes.push((
                    found.range.end.saturating_sub(1).max(found.range.start),
                    comment.clone(),
                ));
                return Ok(Outcome::Noted { line });
            }
            Edit::Insert(new) | Edit::Replace(new) => with_line_endings_of(&line_break, new),
            Edit::Delete => String::new(),
        };
        let whole = match found.rendered {
            true => Whole::rendered(text, &literals, found.range, &item.selected)
                .ok_or("it covers only part of a link, code, maths or a tracked change")?,
            false => Whole::literal(found.range),
        };
        let end = whole.range.end;
        if item.may_be_cut && text[end..line_end(text, end)].contains(char::is_alphanumeric) {
            return Err(
                "it is 80 characters long, so it may have been cut short; if it is whole, \
                        add \"truncated\": false",
            );
        }
        let (range, new) = match item.edit {
            Edit::Insert(_) => ((end..end).into(), new),
            _ if text[whole.range.bytes()].matches('|').count()
                > item.selected.matches('|').count() =>
            {
                return Err("it crosses table cells, so the edit would shift the columns");
            }
            _ => whole.replaced(text, &replacing(document, whole.range, &new)),
        };
        changes.push(Change { batch_line: item.line, selection: whole.range, range, new });
        Ok(Outcome::Edited { line })
    };
    let length = units.unit_at(text.len());
    let mut outcomes = Vec::new();
    for item in items {
        if matches!(item.place, Place::Cursor(cursor) if cursor >= length) {
            let reason =
                format!("`cursor` is past the end of the file, which has {length} characters.");
            return Err(refusal(item.line, &reason));
        }
        outcomes.push(
            outcome(item).unwrap_or_else(|why: &str| Outcome::NotLocated { reason: why.into() }),
        );
    }
    changes.sort_by_key(|change| change.selection);
    check_apart(&changes)?;

    let edited = Ranges::new(changes.iter().map(|change| change.range));
    let mut edits: Vec<_> = changes.into_iter().map(|change| (change.range, change.new)).collect();
    edits.extend(
        notes.iter().map(|(at, comment)| note(document, &edited, *at, comment, &line_break)),
    );
    edits.sort_by_key(|(range, _)| *range);
    Ok(Plan { text: replace_ranges(text, edits), outcomes })
}

fn check_apart(changes: &[Change]) -> Result<(), Fault> {
    let reach = |it: &Change| ByteRange {
        start: it.selection.start.min(it.range.start),
        end: it.range.end,
    };
    for (first, second) in changes.iter().zip(changes.iter().skip(1)) {
        if reach(first).overlaps(reach(second)) || first.selection.start == second.selection.start {
            let (a, b) = (first.batch_line, second.batch_line);
            return Err(refusal(
                a.max(b),
                &format!("its selection overlaps that of line {}.", a.min(b)),
            ));
        }
    }
    Ok(())
}

/// A blockquote below the whole top-level block, where it can break no table, list or fence.
fn note(
    document: &Document,
    edited: &Ranges,
    offset: usize,
    comment: &str,
    line_break: &str,
) -> (ByteRange, String) {
    let text = document.text();
    let mut at = end_of_block(document, offset);
    while let Some(edit) = edited.cut_at(at) {
        at = end_of_block(document, edit.end).max(edit.end);
    }
    // Without a blank line, the next line would become part of the quote.
    let next_line = text[at..].split('\n').nth(1).unwrap_or_default();
    let gap = if next_line.trim().is_empty() { "" } else { "\n" };
    let quote = format!("\n\n> 📝 {}{gap}", comment.trim().replace('\n', "\n> "));
    ((at..at).into(), with_line_endings_of(line_break, &quote))
}
