//! Ranges of the source as places on the page, and back.

use std::ops::Range;

use shared::wire::{ByteRange, Position, Span};

use super::{Block, Document};

impl Document {
    /// From the first to the last character that `range` shows. If it shows none, an empty span at
    /// its place. `None` if it is out of bounds, or the document has no blocks.
    pub fn span(&self, range: ByteRange) -> Option<Span> {
        if range.start > range.end || range.end > self.text.len() {
            return None;
        }
        let blocks = &self.blocks()[self.blocks_over(range)];
        let shown = |block: &Block| {
            let relative = |offset: usize| offset.saturating_sub(block.start);
            let text = block.map().text_of(relative(range.start)..relative(range.end))?;
            let end = block.text().ceil_char_boundary(text.end);
            Some(Span { start: block.point(text.start), end: block.point(end) })
        };
        if let Some(first) = blocks.iter().find_map(shown) {
            return Some(Span {
                start: first.start,
                end: blocks.iter().rev().find_map(shown)?.end,
            });
        }
        let block = blocks.first()?;
        let point = block.point(block.map().text_near(range.start.saturating_sub(block.start)));
        Some(Span { start: point, end: point })
    }

    /// The source of the characters between two places. If there are none, an empty range at the
    /// first. `None` if the places are out of bounds or out of order.
    pub fn source_range(&self, start: Position, end: Position) -> Option<ByteRange> {
        let place =
            |at: Position| Some((at.index, self.blocks().get(at.index)?.byte_offset(at.offset)?));
        let (start, end) = (place(start)?, place(end)?);
        if start > end {
            return None;
        }
        self.source_between(start, end).or_else(|| {
            let block = &self.blocks()[start.0];
            let near = block.map().source_near(start.1).map(|offset| block.start + offset);
            let offset = self.text.floor_char_boundary(near.unwrap_or(block.source.start));
            Some((offset..offset).into())
        })
    }

    /// Each place is a block's index and a byte offset into its text.
    pub(super) fn source_between(
        &self,
        start: (usize, usize),
        end: (usize, usize),
    ) -> Option<ByteRange> {
        let source_in = |index: usize| {
            let block = &self.blocks()[index];
            let from = if index == start.0 { start.1 } else { 0 };
            let to = if index == end.0 { end.1 } else { usize::MAX };
            let source = block.map().source_of(from..to)?;
            Some(block.start + source.start..block.start + source.end)
        };
        let first = (start.0..=end.0).find_map(source_in)?.start;
        let last = (start.0..=end.0).rev().find_map(source_in)?.end;
        Some((self.text.floor_char_boundary(first)..self.text.ceil_char_boundary(last)).into())
    }

    /// The indices of the blocks that `range` touches, or of the nearest one.
    pub(super) fn blocks_over(&self, range: ByteRange) -> Range<usize> {
        let blocks = self.blocks();
        let first = blocks.partition_point(|block| block.start <= range.start).saturating_sub(1);
        let end = blocks.partition_point(|block| block.start < range.end);
        first..end.max(first + 1).min(blocks.len())
    }
}
