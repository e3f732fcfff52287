//! What comrak is given for one window, and the way back from its positions to the source.

use std::ops::Range;

use comrak::nodes::{LineColumn, Node};
use shared::wire::ByteRange;

use super::lines::{line_end, line_start, next_line_start};

/// A replacement of source text that only comrak sees.
pub type Mask = (ByteRange, &'static str);

/// A preamble that sets the parser's state, then the window's source with its masks applied.
pub struct Input<'s> {
    pub text: String,
    pub source: &'s str,
    pub window: ByteRange,
    /// The first line after the preamble. Lines count from 1.
    pub first_line: usize,
    copies: Vec<Copied>,
    line_starts: Vec<usize>,
}

/// A stretch of the input that is also in the source.
struct Copied {
    input: Range<usize>,
    source: usize,
}

impl<'s> Input<'s> {
    /// The masks are in order.
    pub fn new(source: &'s str, window: ByteRange, preamble: &str, masks: &[Mask]) -> Self {
        let mut text = String::with_capacity(preamble.len() + window.len());
        text.push_str(preamble);
        let mut copies = Vec::with_capacity(masks.len() + 1);
        let mut copied = window.start;
        for (range, replacement) in masks.iter().chain([&((window.end..window.end).into(), "")]) {
            if copied < range.start {
                let start = text.len();
                text.push_str(&source[copied..range.start]);
                copies.push(Copied { input: start..text.len(), source: copied });
            }
            text.push_str(replacement);
            copied = copied.max(range.end);
        }
        let line_starts: Vec<usize> = std::iter::successors(Some(0), |&start| {
            (start < text.len()).then(|| next_line_start(&text, start))
        })
        .collect();
        let first_line = line_starts.partition_point(|&start| start < preamble.len()) + 1;
        Self { text, source, window, first_line, copies, line_starts }
    }

    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line.saturating_sub(1)).map_or(self.text.len(), |&start| start)
    }

    /// Without its line ending.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.line_start(line);
        let whole = &self.text[start..self.line_start(line + 1)];
        start..start + whole.trim_end_matches(['\r', '\n']).len()
    }

    pub fn range(&self, node: Node<'_>) -> Range<usize> {
        let position = node.data().sourcepos;
        let offset = |at: LineColumn| self.line_start(at.line) + at.column;
        let start = self.text.floor_char_boundary(offset(position.start).saturating_sub(1));
        start..self.text.ceil_char_boundary(offset(position.end)).max(start)
    }

    /// Masks at either edge are left out.
    pub fn source_range(&self, range: Range<usize>) -> ByteRange {
        let start = self.source_offset(range.start);
        let before_end =
            &self.copies[..self.copies.partition_point(|it| it.input.start < range.end)];
        let end =
            before_end.last().map(|it| it.source + range.end.min(it.input.end) - it.input.start);
        (start..end.unwrap_or(start).max(start)).into()
    }

    /// The parts of `range` that are in the source, each with its offset there.
    pub fn copied(&self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, usize)> {
        let overlapping = self.copies_from(range.start).iter();
        overlapping.take_while(move |it| it.input.start < range.end).map(move |it| {
            let start = it.input.start.max(range.start);
            (start..it.input.end.min(range.end), it.source + start - it.input.start)
        })
    }

    /// Where `line` starts in the source, unless a mask made it.
    pub fn source_line_start(&self, line: usize) -> Option<usize> {
        let start = self.line_start(line);
        let is_real = line <= self.first_line || self.copied(start - 1..start).next().is_some();
        is_real.then(|| line_start(self.source, self.source_offset(start)).max(self.window.start))
    }

    pub fn source_line_end(&self, line: usize) -> usize {
        line_end(self.source, self.source_offset(self.line(line).end))
    }

    fn source_offset(&self, offset: usize) -> usize {
        let copy = self.copies_from(offset).first();
        copy.map_or(self.window.end, |it| it.source + offset.saturating_sub(it.input.start))
    }

    fn copies_from(&self, offset: usize) -> &[Copied] {
        &self.copies[self.copies.partition_point(|it| it.input.end <= offset)..]
    }
}
