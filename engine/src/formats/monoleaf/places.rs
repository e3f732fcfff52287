//! Where the file's own anchors say that its threads lie, which no diff can know better.

use std::collections::HashMap;

use shared::wire::{Anchor, AnchorState, ByteRange};

use crate::compare::Located;
use crate::document::Document;
use crate::markup::ThreadMarkupKind;

pub struct Places<'a> {
    document: &'a Document,
    /// The first start and the first end of each thread.
    ends: HashMap<&'a str, [Option<usize>; 2]>,
}

impl<'a> Places<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut ends: HashMap<&str, [Option<usize>; 2]> = HashMap::new();
        for markup in document.thread_markup() {
            let (side, offset) = match markup.kind {
                ThreadMarkupKind::Start => (0, markup.source.end),
                ThreadMarkupKind::End => (1, markup.source.start),
                ThreadMarkupKind::Payload => continue,
            };
            ends.entry(&markup.id).or_default()[side].get_or_insert(offset);
        }
        Self { document, ends }
    }

    /// What lies between a thread's anchors.
    pub fn range(&self, id: &str) -> Option<ByteRange> {
        let [start, end] = *self.ends.get(id)?;
        Some(ByteRange { start: start?, end: end? }).filter(|range| range.start <= range.end)
    }

    /// For a quote that lay between a pair of anchors, if they still hold any text.
    pub fn locate(&self, anchor: &Anchor) -> Option<Located> {
        let (id, _) = anchor.suffix.strip_prefix("<!--c:")?.split_once("e-->")?;
        anchor.prefix.strip_suffix("s-->")?.strip_suffix(id)?.strip_suffix("<!--c:")?;
        let range = self.range(id).filter(|range| !range.is_empty())?;
        let (raw, plain) =
            (&self.document.text()[range.bytes()], self.document.without_thread_markup(range));
        let is_quote = |text: &str| text.split_whitespace().eq(anchor.quote.split_whitespace());
        let is_intact = is_quote(raw) || is_quote(&plain);
        let state = if is_intact { AnchorState::Intact } else { AnchorState::Changed };
        Some(Located { state, range: Some(range) })
    }
}
