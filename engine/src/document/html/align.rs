//! Matches the text of a node to its place in the input, where comrak has decoded or trimmed it.

use std::borrow::Cow;
use std::ops::Range;

use super::super::input::Input;
use super::super::lines::leading_line_ending;
use super::Writer;
use super::tag::entity_at;

/// A node's text, in stretches that each come from one range of the input.
pub struct Aligned<'t> {
    pub text: &'t str,
    runs: Vec<Run>,
}

struct Run {
    text: Range<usize>,
    input: Range<usize>,
    is_verbatim: bool,
}

impl<'t> Aligned<'t> {
    /// For text inside a paragraph. Whatever in `range` does not match (padding, the backslash of
    /// `\|`, the markers that start a quote's next line) is passed over.
    pub fn inline(text: &'t str, input: &str, range: Range<usize>, has_entities: bool) -> Self {
        let mut aligned = Self { text, runs: Vec::new() };
        let (mut done, mut at) = (0, range.start);
        while let (Some(wanted), Some(found)) =
            (text[done..].chars().next(), input[at..range.end].chars().next())
        {
            let rest = &input[at..range.end];
            let entity = has_entities.then(|| entity_at(rest)).flatten();
            let (length, used) = if let Some((decoded, used)) = entity {
                let characters = text[done..].chars().take(decoded.chars().count());
                (characters.map(char::len_utf8).sum(), used)
            } else if matches!((wanted, found), (' ' | '\n', '\r' | '\n')) {
                (1, leading_line_ending(rest))
            } else {
                (if wanted == found { found.len_utf8() } else { 0 }, found.len_utf8())
            };
            aligned.push(done..done + length, at..at + used, input);
            (done, at) = (done + length, at + used);
        }
        aligned.push(done..text.len(), range.end..range.end, input);
        aligned
    }

    /// For a code or HTML block, each of whose lines is the end of a line of the input.
    pub fn lines(text: &'t str, input: &Input<'_>, first_line: usize) -> Self {
        let mut aligned = Self { text, runs: Vec::new() };
        let mut start = 0;
        for (with_ending, number) in text.split_inclusive('\n').zip(first_line..) {
            let (line, whole) = (with_ending.trim_end_matches('\n'), input.line(number));
            let typed = &input.text[whole.clone()];
            let shared = match typed.ends_with(line) {
                true => line.len(),
                false => {
                    line.bytes().rev().zip(typed.bytes().rev()).take_while(|(a, b)| a == b).count()
                }
            };
            // What is left over is the rest of a tab that the indentation used up in part.
            let padding = line.ceil_char_boundary(line.len() - shared);
            let (from, end) = (whole.end - (line.len() - padding), start + line.len());
            let tab = from - usize::from(input.text[..from].ends_with('\t'));
            aligned.push(start..start + padding, tab..from, &input.text);
            aligned.push(start + padding..end, from..whole.end, &input.text);
            start += with_ending.len();
            aligned.push(end..start, whole.end..input.line_start(number + 1), &input.text);
        }
        aligned
    }

    pub fn input_range(&self, text: Range<usize>) -> Range<usize> {
        let mut parts = self.parts(text).map(|run| run.input);
        let first = parts.next().unwrap_or_default();
        first.start..parts.last().map_or(first.end, |last| last.end)
    }

    fn parts(&self, range: Range<usize>) -> impl Iterator<Item = Run> {
        let runs = &self.runs[self.runs.partition_point(|run| run.text.end <= range.start)..];
        runs.iter().take_while(move |run| run.text.start < range.end).map(move |run| {
            let text = run.text.start.max(range.start)..run.text.end.min(range.end);
            let start = run.input.start + text.start - run.text.start;
            let input = if run.is_verbatim { start..start + text.len() } else { run.input.clone() };
            Run { text, input, is_verbatim: run.is_verbatim }
        })
    }

    fn push(&mut self, text: Range<usize>, range: Range<usize>, input: &str) {
        if text.is_empty() {
            return;
        }
        let is_verbatim = self.text[text.clone()] == input[range.clone()];
        match self.runs.last_mut() {
            Some(last) if is_verbatim && last.is_verbatim && last.input.end == range.start => {
                (last.text.end, last.input.end) = (text.end, range.end);
            }
            _ => self.runs.push(Run { text, input: range, is_verbatim }),
        }
    }
}

impl Writer<'_> {
    /// Shows a range of an aligned text.
    pub(super) fn aligned(&mut self, aligned: &Aligned<'_>, range: Range<usize>) {
        for run in aligned.parts(range) {
            if run.is_verbatim {
                self.verbatim(run.input);
            } else {
                self.substitute(&aligned.text[run.text], run.input);
            }
        }
    }

    pub(super) fn inline_text(&mut self, text: &str, range: Range<usize>, has_entities: bool) {
        if self.input.text[range.clone()] == *text {
            return self.verbatim(range);
        }
        self.aligned(&Aligned::inline(text, &self.input.text, range, has_entities), 0..text.len());
    }

    /// Shows a range of the input as it was typed, but for its line endings.
    pub(super) fn as_typed(&mut self, range: Range<usize>) {
        let typed = &self.input.text[range.clone()];
        let text = match typed.contains('\r') {
            true => Cow::Owned(typed.replace("\r\n", "\n").replace('\r', "\n")),
            false => Cow::Borrowed(typed),
        };
        self.inline_text(&text, range, false);
    }
}
