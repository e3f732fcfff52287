//! Writes comrak's tree as HTML, noting where each piece of text came from.

mod align;
mod blocks;
mod code;
mod inlines;
mod marks;
mod raw;
mod read;
mod safety;
mod tag;

use std::ops::Range;
use std::sync::Arc;

use comrak::nodes::Node;
use shared::wire::ByteRange;
use shared::{Fault, limits};

pub use code::figure_kind;
pub use read::{Style, styles, text_content};

use super::definitions::Definitions;
use super::facts::{Fact, FactKind};
use super::front_matter;
use super::input::Input;
use super::masking::GAP;
use super::pieces::Part;
use super::source_map::{Segment, SourceMap};
use crate::markup::Found;
use marks::Marks;

pub struct Output {
    pub html: Arc<str>,
    pub map: SourceMap,
    pub facts: Vec<Fact>,
}

/// Writes one tile after another. Positions are in the input, unless they are a `ByteRange`.
pub struct Writer<'w> {
    input: &'w Input<'w>,
    found: &'w Found,
    definitions: &'w Definitions,
    html_allowance: usize,
    fault: Option<Fault>,
    depth: usize,
    marks: Marks,
    raw: raw::State,
    has_written: bool,
    html: String,
    text: String,
    segments: Vec<Segment>,
    facts: Vec<(FactKind, ByteRange)>,
}

impl<'w> Writer<'w> {
    pub fn new(
        input: &'w Input<'w>,
        found: &'w Found,
        definitions: &'w Definitions,
        html_allowance: usize,
    ) -> Self {
        Self {
            input,
            found,
            definitions,
            html_allowance,
            fault: None,
            depth: 0,
            marks: Marks::new(&found.marks),
            raw: raw::State::default(),
            has_written: false,
            html: String::new(),
            text: String::new(),
            segments: Vec::new(),
            facts: Vec::new(),
        }
    }

    pub fn piece(&mut self, node: Node<'_>, part: &Part<'_>) -> Result<(), Fault> {
        self.has_written = true;
        self.part(node, part);
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Whether the current tile has a piece already.
    pub fn has_written(&self) -> bool {
        self.has_written
    }

    /// Ends the tile that covers `tile`.
    pub fn finish(&mut self, tile: ByteRange) -> Output {
        self.close_raw_tags(0);
        self.markup("");
        self.note_markup(tile);
        let shown_end = self.segments.last().map_or(0, |segment| segment.text.end as usize);
        if self.text.len() > shown_end && self.html.ends_with('\n') {
            self.html.pop();
            self.text.pop();
        }
        let relative = |offset: u32| offset.saturating_sub(tile.start as u32);
        let segments = self.segments.drain(..).map(|Segment { text, source }| Segment {
            text,
            source: relative(source.start)..relative(source.end),
        });
        let mut map = SourceMap::new(segments.collect());
        let html = if self.raw.take_was_used() {
            let clean = safety::clean(&self.html);
            let text = text_content(&clean);
            if text != self.text {
                map = map.realigned(&self.text, &text);
            }
            clean.into()
        } else {
            self.html.as_str().into()
        };
        self.html_allowance = self.html_allowance.saturating_sub(self.html.len());
        self.html.clear();
        self.text.clear();
        self.has_written = false;
        let facts = self.facts.drain(..).map(|(kind, source)| Fact::new(kind, source, tile.start));
        Output { html, map, facts: facts.collect() }
    }

    fn note_markup(&mut self, tile: ByteRange) {
        fn starting_in<T>(all: &[T], tile: ByteRange, start: impl Fn(&T) -> usize) -> &[T] {
            let index = |offset: usize| all.partition_point(|item| start(item) < offset);
            &all[index(tile.start)..index(tile.end)]
        }
        for mark in starting_in(&self.found.marks, tile, |mark| mark.source.start) {
            let [old, new] = [mark.old, mark.new]
                .map(|side| [side.start, side.end].map(|at| (at - mark.source.start) as u32));
            self.facts.push((FactKind::Mark { kind: mark.kind, old, new }, mark.source));
        }
        for thread in starting_in(&self.found.threads, tile, |thread| thread.source.start) {
            self.facts
                .push((FactKind::Thread(thread.id.as_str().into(), thread.kind), thread.source));
        }
        if !starting_in(&self.found.unclosed, tile, |&start| start).is_empty()
            || (tile.start == 0 && front_matter::may_open(self.input.source))
        {
            self.facts.push((FactKind::Unsettled, tile));
        }
    }

    /// Writes the children of a node, within the limits on depth and size.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        if self.depth + self.raw.depth() > limits::NESTING {
            self.refuse_nesting(limits::NESTING);
        } else if self.html.len() > self.html_allowance {
            self.fault = Some(Fault::invalid(
                "The document's links or table cells expand to far more than its own size.",
            ));
        } else if self.fault.is_none() {
            self.depth += 1;
            write(self);
            self.depth -= 1;
        }
    }

    fn refuse_nesting(&mut self, limit: usize) {
        self.fault.get_or_insert_with(|| {
            Fault::invalid(format!("The document's nesting is deeper than {limit} levels."))
        });
    }

    fn note(&mut self, kind: FactKind, range: Range<usize>) {
        self.facts.push((kind, self.input.source_range(range)));
    }

    /// Writes tags, outside any mark that is open only for the text before them.
    fn markup(&mut self, html: &str) {
        self.marks.leave(&mut self.html);
        self.html.push_str(html);
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.html.extend([" ", name, "=\""]);
        for part in value.split(GAP) {
            escape(part, true, &mut self.html);
        }
        self.html.push('"');
    }

    /// Separates blocks, so that their words stay apart in the text.
    fn new_line(&mut self) {
        self.markup("");
        if !self.html.is_empty() && !self.html.ends_with('\n') {
            self.html.push('\n');
            self.text.push('\n');
        }
    }

    /// Writes an element inside the marks that hold all of it.
    fn element(&mut self, range: Range<usize>, write: impl FnOnce(&mut Self)) {
        let outer = self.marks.hold(|| self.input.source_range(range), &mut self.html);
        write(self);
        self.marks.release(outer);
    }

    /// Shows a range of the input as it stands, without any masks in it.
    fn verbatim(&mut self, range: Range<usize>) {
        let input = self.input;
        for (part, start) in input.copied(range) {
            let mut start = start;
            for text in input.text[part].split_inclusive('\0') {
                let plain = text.trim_end_matches('\0');
                self.show(plain, (start..start + plain.len()).into());
                start += text.len();
                if plain.len() < text.len() {
                    self.show("\u{FFFD}", (start - 1..start).into());
                }
            }
        }
    }

    /// Shows `text` in place of a range of the input.
    fn substitute(&mut self, text: &str, range: Range<usize>) {
        // A browser would turn CR into LF, and drop NUL.
        let text = text.replace('\r', "\n").replace('\0', "\u{FFFD}");
        self.show(&text, self.input.source_range(range));
    }

    fn show(&mut self, text: &str, source: ByteRange) {
        if text.is_empty() {
            return;
        }
        self.marks.enter(source, &mut self.html);
        escape(text, false, &mut self.html);
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let new = Segment {
            text: start..self.text.len() as u32,
            source: source.start as u32..source.end as u32,
        };
        let is_exact = |segment: &Segment| segment.text.len() == segment.source.len();
        match self.segments.last_mut() {
            Some(last) if new.source.start < last.source.end => {}
            Some(last)
                if (last.text.end, last.source.end) == (new.text.start, new.source.start)
                    && is_exact(last)
                    && is_exact(&new) =>
            {
                (last.text.end, last.source.end) = (new.text.end, new.source.end);
            }
            _ if source.is_empty() => {}
            _ => self.segments.push(new),
        }
    }
}

/// Quotes in text stay as they are, which keeps patches small.
fn escape(text: &str, is_attribute: bool, html: &mut String) {
    let mut copied = 0;
    for at in
        memchr::memchr3_iter(b'&', b'<', if is_attribute { b'"' } else { b'>' }, text.as_bytes())
    {
        html.push_str(&text[copied..at]);
        html.push_str(match text.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => "&quot;",
        });
        copied = at + 1;
    }
    html.push_str(&text[copied..]);
}
