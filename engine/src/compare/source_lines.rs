//! Two revisions of Markdown source as words, with the lines that survived already paired.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::coarse::{Side, Sides, fits_wordwise, frame, surviving};
use super::sequence::Run;
use super::words::{Starts, Word, push_words, source_glyphs};
use crate::splice::common_ends;

/// Each settled word covers the very same bytes in both texts.
pub fn source_sides(old: &str, new: &str) -> Sides {
    let (head, tail) = shared_ends(old, new);
    let (old_lines, new_lines) = (lines(old, head, tail), lines(new, head, tail));

    // Lines are paired without their indentation and endings, so a run is cut where those differ.
    let mut paired: Vec<Run> = Vec::new();
    for run in surviving(&old_lines, &new_lines) {
        for (at, other) in run.pairs() {
            let goes_on = at > run.old
                && old[old_lines[at - 1].range.end..old_lines[at].range.start]
                    == new[new_lines[other - 1].range.end..new_lines[other].range.start];
            match paired.last_mut().filter(|_| goes_on) {
                Some(last) => last.len += 1,
                None => paired.push(Run { old: at, new: other, len: 1 }),
            }
        }
    }

    let wordwise = fits_wordwise(&old_lines, &new_lines, &paired);
    Sides::of(&old_lines, &new_lines, &paired, |side, at, words| {
        let (text, line) = match side {
            Side::Old => (old, old_lines[at]),
            Side::New => (new, new_lines[at]),
        };
        if !wordwise {
            return words.push(line);
        }
        let first = words.len();
        push_words(words, source_glyphs(&text[line.range.bytes()]), line.range.start);
        if let Some(word) = words.get_mut(first) {
            word.starts = line.starts;
        }
    })
}

/// How many bytes at each end are the same, and far enough from any difference to be left alone.
fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    /// A repeated line beside a difference may belong to either side of it.
    const MARGIN: usize = 2048;

    let bytes = old.as_bytes();
    let (head, tail) = common_ends(bytes, new.as_bytes());
    let (head, tail) = (head.saturating_sub(MARGIN), tail.saturating_sub(MARGIN));

    // Cut between lines, unless a line is very long.
    let search_from = head.saturating_sub(MARGIN);
    let head = memchr::memrchr(b'\n', &bytes[search_from..head])
        .map_or_else(|| old.floor_char_boundary(search_from), |at| search_from + at + 1);
    let (end, search_to) = (old.len() - tail, old.len() - tail.saturating_sub(MARGIN));
    let end = memchr::memchr(b'\n', &bytes[end..search_to])
        .map_or_else(|| old.ceil_char_boundary(search_to), |at| end + at);
    (head, old.len() - end)
}

/// The lines that are not blank, trimmed, between frames for the `head` and `tail` bytes.
fn lines(text: &str, head: usize, tail: usize) -> Vec<Word> {
    let middle = head..text.len() - tail;
    let mut lines = vec![frame(0..head, Starts::Unit)];
    let mut previous = "";
    let mut start = head;
    let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[middle.clone()]).map(|at| head + at);
    for end in breaks.chain([middle.end]) {
        let range = trimmed(text, start..end);
        let line = &text[range.clone()];
        if !line.is_empty() {
            let (key, starts) = (xxh3_64(line.as_bytes()), what_starts(line, previous));
            lines.push(Word { range: range.into(), key, weight: line.len(), starts });
        }
        (previous, start) = (line, end + 1);
    }
    lines.push(frame(middle.end..text.len(), Starts::Heading));
    lines
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start_matches(['\u{FEFF}', ' ', '\t']).len();
    start..start + text[start..range.end].trim_ascii_end().len()
}

/// A guess without a parser, which only has to tell wrapped prose from lines that stand alone.
fn what_starts(line: &str, previous: &str) -> Starts {
    const SHORTEST_WRAPPED_LINE: usize = 40;
    let [line, previous] = [line, previous].map(|it| it.trim_start_matches(['>', ' ']));
    let after_number = line.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_item = ["- ", "* ", "+ "].iter().any(|marker| line.starts_with(marker))
        || after_number.len() < line.len() && after_number.starts_with(['.', ')']);
    if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') {
        Starts::Heading
    } else if is_item
        || line.starts_with('|')
        || line.starts_with("```")
        || previous.len() < SHORTEST_WRAPPED_LINE
        || previous.starts_with('#')
        || previous.ends_with([';', '{', '}'])
    {
        Starts::Unit
    } else {
        Starts::Nothing
    }
}
