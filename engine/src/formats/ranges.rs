//! A set of places in a text that answers each question in logarithmic time.

use shared::wire::ByteRange;

pub struct Ranges(Vec<ByteRange>);

impl Ranges {
    /// Ranges that overlap become one; ranges that only touch stay apart.
    pub fn new(ranges: impl IntoIterator<Item = ByteRange>) -> Self {
        let mut ranges: Vec<ByteRange> = ranges.into_iter().collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self(ranges)
    }

    pub fn all(&self) -> &[ByteRange] {
        &self.0
    }

    pub fn overlapping(&self, range: ByteRange) -> &[ByteRange] {
        let rest = &self.0[self.0.partition_point(|known| known.end <= range.start)..];
        &rest[..rest.partition_point(|known| known.start < range.end)]
    }

    pub fn overlaps(&self, range: ByteRange) -> bool {
        !self.overlapping(range).is_empty()
    }

    /// The range that has text on both sides of `offset`.
    pub fn cut_at(&self, offset: usize) -> Option<ByteRange> {
        self.overlapping((offset..offset).into()).first().copied()
    }

    /// Grows `range` until it cuts through none of these.
    pub fn widen(&self, range: ByteRange) -> ByteRange {
        ByteRange {
            start: self.cut_at(range.start).map_or(range.start, |cut| cut.start),
            end: self.cut_at(range.end).map_or(range.end, |cut| cut.end),
        }
    }
}
