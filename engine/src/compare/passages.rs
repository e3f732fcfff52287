//! The differences, widened to whole blocks of source.

use shared::wire::{ByteRange, ChangeKind};

use super::Passage;
use super::changes::changes;
use super::rendered::{block_and_offset, parts};
use crate::document::{Block, Document};

/// In the order of the new text. Where whole blocks came or went, the other side is empty, and lies
/// at the end of the block above them.
pub fn changed_passages(old: &Document, new: &Document) -> Vec<Passage> {
    let (old, new) = (old.blocks(), new.blocks());
    let mut passages: Vec<Passage> = Vec::new();
    for change in changes(old, new) {
        let mut passage =
            Passage { before: sources(old, change.old), after: sources(new, change.new) };
        match change.kind {
            ChangeKind::Inserted if are_whole(new, change.new) => {
                passage.before = end_above(old, change.old.start);
            }
            ChangeKind::Deleted if are_whole(old, change.old) => {
                passage.after = end_above(new, change.new.start);
            }
            _ => {}
        }
        let shares_block = |last: &&mut Passage| {
            let share =
                |a: ByteRange, b: ByteRange| !a.is_empty() && !b.is_empty() && a.overlaps(b);
            share(last.before, passage.before) || share(last.after, passage.after)
        };
        match passages.last_mut().filter(shares_block) {
            Some(last) => {
                last.before = last.before.hull(passage.before);
                last.after = last.after.hull(passage.after);
            }
            None => passages.push(passage),
        }
    }
    passages
}

fn sources(blocks: &[Block], places: ByteRange) -> ByteRange {
    let source = |place: usize| {
        blocks
            .get(block_and_offset(place).0)
            .or(blocks.last())
            .map(|block| block.source)
            .unwrap_or_default()
    };
    ByteRange::hull(source(places.start), source(places.end))
}

fn end_above(blocks: &[Block], place: usize) -> ByteRange {
    let (index, offset) = block_and_offset(place);
    let above = blocks.iter().take(index + usize::from(offset > 0)).next_back();
    let end = above.map_or(0, |block| block.source.end);
    (end..end).into()
}

fn are_whole(blocks: &[Block], places: ByteRange) -> bool {
    parts(blocks, places).all(|(index, part)| {
        let text = blocks[index].text();
        text[..part.start].trim().is_empty() && text[part.end..].trim().is_empty()
    })
}
