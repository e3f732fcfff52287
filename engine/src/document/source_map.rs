//! Converts between a tile's source bytes, the bytes of its text, and a browser's UTF-16 offsets.

use std::ops::Range;

use shared::wire::Utf16Offset;

use crate::splice::splices;

/// In the order of both the text and the source. Text between segments is only layout.
#[derive(Default)]
pub struct SourceMap(Box<[Segment]>);

/// With equal lengths, its bytes correspond one to one. Otherwise (`&amp;`, `:tada:`) it is atomic.
#[derive(Clone)]
pub struct Segment {
    pub text: Range<u32>,
    pub source: Range<u32>,
}

/// A block's text, with a count of UTF-16 units at every so many bytes.
pub struct PlainText {
    text: Box<str>,
    units_before: Box<[u32]>,
}

const STRIDE: usize = 512;

impl SourceMap {
    pub fn new(segments: Box<[Segment]>) -> Self {
        Self(segments)
    }

    /// The text that comes from `source`, if any does.
    pub fn text_of(&self, source: Range<usize>) -> Option<Range<usize>> {
        self.convert(source, |segment| (&segment.source, &segment.text))
    }

    pub fn source_of(&self, text: Range<usize>) -> Option<Range<usize>> {
        self.convert(text, |segment| (&segment.text, &segment.source))
    }

    /// The place in the text for a place in the source, whether or not that is shown.
    pub fn text_near(&self, source: usize) -> usize {
        let next = self.text_of(source..usize::MAX).map(|text| text.start);
        next.or(self.0.last().map(|last| last.text.end as usize)).unwrap_or(0)
    }

    pub fn source_near(&self, text: usize) -> Option<usize> {
        let next = self.source_of(text..usize::MAX).map(|source| source.start);
        next.or(self.0.last().map(|last| last.source.end as usize))
    }

    /// Follows the text through an HTML parser, which drops some whitespace and moves stray text out
    /// of tables. What was moved loses its place.
    pub fn realigned(self, written: &str, parsed: &str) -> Self {
        let mut segments = Vec::with_capacity(self.0.len());
        let (mut from, mut to) = (0, 0);
        let edits = splices(written.as_bytes(), parsed.as_bytes());
        let edits = edits.iter().map(|edit| (edit.at, edit.remove, edit.insert.len()));
        for (at, removed, inserted) in edits.chain([(parsed.len(), 0, 0)]) {
            let kept = from as u32..(from + at - to) as u32;
            let moved = |offset: u32| offset - kept.start + to as u32;
            let first = self.0.partition_point(|segment| segment.text.end <= kept.start);
            for segment in self.0[first..].iter().take_while(|it| it.text.start < kept.end) {
                let text = segment.text.start.max(kept.start)..segment.text.end.min(kept.end);
                if let Some(source) = self.source_of(text.start as usize..text.end as usize) {
                    let source = source.start as u32..source.end as u32;
                    segments.push(Segment { text: moved(text.start)..moved(text.end), source });
                }
            }
            (from, to) = (kept.end as usize + removed, at + inserted);
        }
        Self(segments.into())
    }

    fn convert(
        &self,
        range: Range<usize>,
        sides: impl Fn(&Segment) -> (&Range<u32>, &Range<u32>),
    ) -> Option<Range<usize>> {
        let first = self.0.partition_point(|it| sides(it).0.end as usize <= range.start);
        let end = self.0.partition_point(|it| (sides(it).0.start as usize) < range.end);
        let overlapping = self.0.get(first..end).filter(|_| !range.is_empty())?;
        let (from, to) = sides(overlapping.first()?);
        let skipped = range.start.saturating_sub(from.start as usize);
        let start = to.start as usize + if from.len() == to.len() { skipped } else { 0 };
        let (from, to) = sides(overlapping.last()?);
        let left = (from.end as usize).saturating_sub(range.end);
        Some(start..to.end as usize - if from.len() == to.len() { left } else { 0 })
    }
}

impl PlainText {
    pub fn new(text: String) -> Self {
        let strides = text.as_bytes().chunks_exact(STRIDE).scan(0, |count, stride| {
            *count += units(stride);
            Some(*count)
        });
        Self { units_before: strides.collect(), text: text.into() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn utf16_offset(&self, offset: usize) -> Utf16Offset {
        let offset = self.text.floor_char_boundary(offset);
        let stride = offset / STRIDE;
        let before = self.units_before[..stride].last().map_or(0, |&count| count);
        Utf16Offset(before + units(&self.text.as_bytes()[stride * STRIDE..offset]))
    }

    /// An offset inside a surrogate pair gives the end of its character.
    pub fn byte_offset(&self, Utf16Offset(wanted): Utf16Offset) -> Option<usize> {
        let stride = self.units_before.partition_point(|&count| count < wanted);
        let mut count = self.units_before[..stride].last().map_or(0, |&count| count);
        let mut offset = stride * STRIDE;
        while count < wanted {
            count += units(self.text.as_bytes().get(offset..=offset)?);
            offset += 1;
        }
        Some(self.text.ceil_char_boundary(offset))
    }
}

/// Counts each character at its first byte.
fn units(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0)).sum()
}
