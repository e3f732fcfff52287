//! Formats written by JavaScript count the source in UTF-16 units; the engine counts bytes.

use serde::{Deserialize, Serialize};
use shared::wire::ByteRange;

use crate::source::Lines;

/// Converts offsets both ways, each in constant time however long the lines are.
pub struct Units<'a> {
    text: &'a str,
    lines: Lines,
    /// Byte and unit offsets of the same places, about `STEP` bytes apart.
    checkpoints: Vec<(usize, usize)>,
}

/// Lines and UTF-16 columns, both from 1, end exclusive: as in sidecars and in SARIF.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub start_line: usize,
    pub start_column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

const STEP: usize = 256;

impl<'a> Units<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut checkpoints = vec![(0, 0)];
        let (mut byte, mut unit) = (0, 0);
        while byte < text.len() {
            let next = text.ceil_char_boundary(byte + STEP);
            unit += count(&text[byte..next]);
            byte = next;
            checkpoints.push((byte, unit));
        }
        Self { text, lines: Lines::of(text), checkpoints }
    }

    pub fn unit_at(&self, offset: usize) -> usize {
        let (byte, unit) =
            self.checkpoints[self.checkpoints.partition_point(|c| c.0 <= offset) - 1];
        unit + count(&self.text[byte..offset])
    }

    /// A unit inside a surrogate pair gives the end of its character; one past the text, the end.
    pub fn byte_at(&self, wanted: usize) -> usize {
        let (byte, mut unit) =
            self.checkpoints[self.checkpoints.partition_point(|c| c.1 <= wanted) - 1];
        for (offset, character) in self.text[byte..].char_indices() {
            if unit >= wanted {
                return byte + offset;
            }
            unit += character.len_utf16();
        }
        self.text.len()
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.number_at(offset)
    }

    pub fn region(&self, range: ByteRange) -> Region {
        let place = |offset| {
            let line = self.line_at(offset);
            let start = self.lines.start_of(line).unwrap_or_default();
            (line, self.unit_at(offset) - self.unit_at(start) + 1)
        };
        let ((start_line, start_column), (end_line, end_column)) =
            (place(range.start), place(range.end));
        Region { start_line, start_column, end_line, end_column }
    }

    pub fn range(&self, region: Region) -> ByteRange {
        let offset = |line, column: usize| {
            let start = self.lines.start_of(line).unwrap_or(self.text.len());
            self.byte_at(self.unit_at(start).saturating_add(column.saturating_sub(1)))
        };
        let start = offset(region.start_line, region.start_column);
        (start..offset(region.end_line, region.end_column).max(start)).into()
    }

    /// Up to `reach` units on each side of `range`, in whole characters.
    pub fn around(&self, range: ByteRange, reach: usize) -> ByteRange {
        let last = self.unit_at(range.end) + reach;
        let end = self.byte_at(last);
        ByteRange {
            start: self.byte_at(self.unit_at(range.start).saturating_sub(reach)),
            end: if self.unit_at(end) > last { self.byte_at(last - 1) } else { end },
        }
    }
}

pub fn count(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}
