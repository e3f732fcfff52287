//! Anchors and change marks, as a reviewer meets them.

#![cfg(test)]

mod anchors;
mod hostile;
mod marks;
mod properties;
mod real_edits;

use std::sync::Arc;

use markdown_mcp_engine::compare::{RangeMap, anchor_at};
use markdown_mcp_engine::source::Text;
use shared::wire::{Anchor, RevisionId};

fn text(source: &str) -> Text {
    Arc::new(source.to_owned())
}

fn map(old: &str, new: &str) -> RangeMap {
    RangeMap::new(&text(old), &text(new))
}

fn anchor(source: &str, range: std::ops::Range<usize>) -> Anchor {
    anchor_at(source, RevisionId(String::new()), range.into())
}
