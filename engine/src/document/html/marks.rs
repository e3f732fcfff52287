//! Wraps text in the elements of the CriticMarkup marks that it lies in.
//!
//! Marks are ranges of the source, not nodes of the tree. So they may cross paragraphs, cells and
//! emphasis, and the HTML stays balanced.

use shared::wire::ByteRange;

use crate::markup::{CriticMark, MarkKind};

pub struct Marks {
    /// By their starts.
    zones: Vec<Zone>,
    /// The zones whose elements are open, outermost first.
    open: Vec<usize>,
    /// How many of those must stay open, since they hold an element that is being written.
    held: usize,
}

/// A mark's content, or one side of a substitution.
struct Zone {
    source: ByteRange,
    tags: Tags,
    parent: Option<usize>,
}

type Tags = (&'static str, &'static str);

const INSERTED: Tags = ("<ins class=\"critic\">", "</ins>");
const DELETED: Tags = ("<del class=\"critic\">", "</del>");
const HIGHLIGHTED: Tags = ("<mark class=\"critic\">", "</mark>");
const COMMENT: Tags = ("<span class=\"critic comment\">", "</span>");

impl Marks {
    pub fn new(marks: &[CriticMark]) -> Self {
        let sides = marks.iter().flat_map(|mark| match mark.kind {
            MarkKind::Highlight => vec![(mark.content(), HIGHLIGHTED)],
            MarkKind::Comment => vec![(mark.content(), COMMENT)],
            _ => vec![(mark.old, DELETED), (mark.new, INSERTED)],
        });
        let mut sides: Vec<_> = sides.filter(|(source, _)| !source.is_empty()).collect();
        sides.sort_unstable();
        let mut marks = Self { zones: Vec::with_capacity(sides.len()), open: Vec::new(), held: 0 };
        for (source, tags) in sides {
            let parent = marks.holding(source).next();
            marks.zones.push(Zone { source, tags, parent });
        }
        marks
    }

    /// Opens and closes elements until exactly the marks round `source` are open.
    pub fn enter(&mut self, source: ByteRange, html: &mut String) {
        if self.zones.is_empty() {
            return;
        }
        let mut wanted: Vec<usize> = self.holding(source).collect();
        wanted.reverse();
        let shared = self.open.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
        self.close_to(shared.max(self.held), html);
        for zone in wanted.into_iter().skip(self.open.len()) {
            html.push_str(self.zones[zone].tags.0);
            self.open.push(zone);
        }
    }

    pub fn leave(&mut self, html: &mut String) {
        self.close_to(self.held, html);
    }

    /// Enters the marks round an element, and keeps them open until the result is released.
    pub fn hold(&mut self, source: impl FnOnce() -> ByteRange, html: &mut String) -> usize {
        if !self.zones.is_empty() {
            self.enter(source(), html);
        }
        std::mem::replace(&mut self.held, self.open.len())
    }

    pub fn release(&mut self, outer: usize) {
        self.held = outer;
    }

    fn close_to(&mut self, count: usize, html: &mut String) {
        html.extend(self.open.drain(count..).rev().map(|zone| self.zones[zone].tags.1));
    }

    /// Innermost first.
    fn holding(&self, source: ByteRange) -> impl Iterator<Item = usize> {
        let last =
            self.zones.partition_point(|zone| zone.source.start <= source.start).checked_sub(1);
        std::iter::successors(last, |&zone| self.zones[zone].parent)
            .filter(move |&zone| self.zones[zone].source.contains(source))
    }
}
