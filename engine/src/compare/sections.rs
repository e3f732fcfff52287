//! What each section says, as a digest that wrapping and thread markup leave alone.

use shared::wire::ByteRange;

use super::block_words::{Spacing, block_words};
use super::words::{mix, source_glyphs};
use crate::document::{Block, Document};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SectionContent {
    /// An index into the document's headings.
    pub heading: usize,
    /// From the heading to the next one of any level.
    pub source: ByteRange,
    /// The same from one run of the hub to the next, since approvals are stored with it.
    pub digest: u64,
}

/// One for each heading, in order.
pub fn section_contents(document: &Document) -> Vec<SectionContent> {
    let (text, blocks, headings) = (document.text(), document.blocks(), document.headings());
    let ends = headings.iter().skip(1).map(|next| next.source.start).chain([text.len()]);
    let content = |(heading, end): (usize, usize)| {
        let start = headings[heading].source.start;
        // A heading inside a quote or a list shares its block with the section before.
        let own = &blocks[blocks.partition_point(|block| block.source.end <= start)..];
        let own = &own[..own.partition_point(|block| block.source.start < end)];
        let mut shown = Digest::EMPTY;
        // Comments and link definitions show as nothing, yet the agent reads them.
        let mut hidden = 0;
        for (index, block) in own.iter().enumerate() {
            shown = shown.then(*block.cached_digest().get_or_init(|| Digest::of(block)));
            let next = own.get(index + 1).map_or(end, |next| next.source.start);
            let between = text.get(block.source.end..next).unwrap_or_default();
            hidden = source_glyphs(between).fold(hidden, |hash, it| mix(hash, it.character.into()));
        }
        SectionContent { heading, source: (start..end).into(), digest: mix(shown.value, hidden) }
    };
    (0..headings.len()).zip(ends).map(content).collect()
}

/// A polynomial hash of words, so that it does not matter where a long list is cut into blocks.
#[derive(Debug, Clone, Copy)]
pub struct Digest {
    value: u64,
    /// The base, raised to the number of words.
    power: u64,
}

impl Digest {
    const EMPTY: Self = Self { value: 0, power: 1 };
    const BASE: u64 = 0x0100_0000_01B3_0A35;

    fn of(block: &Block) -> Self {
        let (words, looks) = block_words(block, "");
        let digests = words.iter().zip(looks).map(|(word, look)| {
            let spacing = match look.spacing {
                Spacing::None => 0,
                Spacing::Space => 1,
                Spacing::Break => 2,
                Spacing::Exact { digest, indent } => indent.unwrap_or(digest),
            };
            let value =
                [look.styles, look.container.key(), spacing].into_iter().fold(word.key, mix);
            Self { value, power: Self::BASE }
        });
        digests.fold(Self::EMPTY, Self::then)
    }

    fn then(self, next: Self) -> Self {
        Self {
            value: self.value.wrapping_mul(next.power).wrapping_add(next.value),
            power: self.power.wrapping_mul(next.power),
        }
    }
}
