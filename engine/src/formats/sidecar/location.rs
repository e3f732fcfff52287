//! Where an annotation lies: lines and columns in v1, UTF-16 offsets in v2, and a quote in both.

use serde::Deserialize;
use serde_json::{Value, json};
use shared::wire::{Anchor, AnchorState, ByteRange, RevisionId, ThreadReport};

use super::{hash, text_of};
use crate::compare::{anchor_at, search_anchor};
use crate::document::Document;
use crate::formats::units::{Region, Units};

const CONTEXT_UNITS: usize = 32;

/// Which generations' fields an annotation carries.
#[derive(Clone, Copy)]
pub struct Shapes {
    pub v1: bool,
    pub v2: bool,
}

/// The place that the `selectors` of an HTTP request name, in either shape, if it is in the text.
pub fn locate_selectors(document: &Document, selectors: &Value) -> Option<ByteRange> {
    let units = Units::of(document.text());
    anchor(selectors, document, &RevisionId(String::new()), &units)?.range
}

/// `None` for an annotation on no text. A quote that is not in the text gets no range, and is
/// searched for again in each revision.
pub fn anchor(
    annotation: &Value,
    document: &Document,
    revision: &RevisionId,
    units: &Units,
) -> Option<Anchor> {
    let text = document.text();
    let [quote, prefix, suffix] = quote_of(annotation);
    let hint = hint(annotation, units);
    if quote.is_empty() {
        return hint.filter(|at| !at.is_empty()).map(|at| anchor_at(text, revision.clone(), at));
    }
    let described = Anchor { revision: revision.clone(), range: hint, quote, prefix, suffix };
    Some(match find(document, &described) {
        Some(range) => anchor_at(text, revision.clone(), range),
        None => Anchor { range: None, ..described },
    })
}

pub fn quote_of(annotation: &Value) -> [String; 3] {
    let quote = annotation.get("quote").unwrap_or(&annotation["selectors"]["quote"]);
    ["exact", "prefix", "suffix"].map(|key| text_of(&quote[key]))
}

/// Sets the location in `annotation`, and leaves any other key in it alone. A thread whose text
/// has changed keeps its old quote, by which mdprobe sees the drift.
pub fn place(annotation: &mut Value, thread: &ThreadReport, units: &Units, text: &str, to: Shapes) {
    let range = thread.range.unwrap_or_default();
    let around = thread.range.map_or(range, |range| units.around(range, CONTEXT_UNITS));
    let exact = match thread.anchor {
        AnchorState::Intact => &text[range.bytes()],
        _ => thread.quote.as_deref().unwrap_or_default(),
    };
    let (prefix, suffix) = (&text[around.start..range.start], &text[range.end..around.end]);
    let quote = json!({"exact": exact, "prefix": prefix, "suffix": suffix});
    if to.v1 {
        overlay(
            annotation,
            json!({"selectors": {"position": units.region(range), "quote": quote}}),
        );
    }
    if to.v2 {
        let location = json!({
            "range": {"start": units.unit_at(range.start), "end": units.unit_at(range.end)},
            "quote": quote,
            "anchor": {"contextHash": hash(&[prefix, exact, suffix].concat())},
        });
        overlay(annotation, location);
    }
}

/// Writes the fields of `new` into `record`, at every depth.
pub fn overlay(record: &mut Value, new: Value) {
    match (record, new) {
        (Value::Object(record), Value::Object(new)) => {
            for (key, value) in new {
                overlay(record.entry(key).or_insert(Value::Null), value);
            }
        }
        (record, new) => *record = new,
    }
}

fn hint(annotation: &Value, units: &Units) -> Option<ByteRange> {
    if let Ok(ByteRange { start, end }) = ByteRange::deserialize(&annotation["range"]) {
        return Some((units.byte_at(start)..units.byte_at(end.max(start))).into());
    }
    let position = annotation.get("position").unwrap_or(&annotation["selectors"]["position"]);
    Region::deserialize(position).ok().map(|region| units.range(region))
}

fn find(document: &Document, described: &Anchor) -> Option<ByteRange> {
    /// mdprobe's page gives only the start of the element that holds the quote.
    const ELEMENT_BYTES: usize = 2_000;
    let text = document.text();
    let near = described.range.map_or(0, |hint| hint.start);
    let whole = [&*described.prefix, &described.quote, &described.suffix].concat();
    let from = text.floor_char_boundary(near.saturating_sub(described.prefix.len()));
    let window = &text[from..text.floor_char_boundary(from + whole.len() + ELEMENT_BYTES)];
    if let Some(at) = window.find(&whole) {
        let start = from + at + described.prefix.len();
        return Some((start..start + described.quote.len()).into());
    }
    let located = search_anchor(text, described);
    if located.state == AnchorState::Intact {
        return located.range;
    }
    // Its page quotes rendered text. With context that fits nowhere, only a lone match will do.
    let rendered = document.find_rendered(&described.quote);
    let has_context = whole.len() > described.quote.len();
    let is_safe = located.range.is_none() && (rendered.len() == 1 || !has_context);
    rendered.into_iter().filter(|_| is_safe).min_by_key(|range| range.start.abs_diff(near))
}
