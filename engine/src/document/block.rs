//! One tile of a document: where it lies in this version, and what it rendered as.

use std::sync::{Arc, OnceLock};

use shared::wire::{self, BlockId, ByteRange, Point, Utf16Offset};
use xxhash_rust::xxh3::xxh3_64;

use super::facts::{Fact, FactKind, Topics};
use super::html::{self, Output, Style};
use super::pieces::Resume;
use super::source_map::{PlainText, SourceMap};
use crate::compare::Digest;

#[derive(Clone)]
pub struct Block {
    pub id: BlockId,
    /// Whole lines, without the last one's line ending.
    pub source: ByteRange,
    /// Where the tile starts. It runs to the start of the next.
    pub(super) start: usize,
    // These three are kept here so that a pass over all blocks follows no pointer.
    pub(super) topics: Topics,
    hash: u64,
    continues: bool,
    rendered: Arc<Rendered>,
}

/// Shared by every version that has the tile, so its offsets count from the tile's start.
struct Rendered {
    resume: Option<Resume>,
    html: Arc<str>,
    map: SourceMap,
    facts: Box<[Fact]>,
    text: OnceLock<PlainText>,
    styles: OnceLock<Box<[Style]>>,
    digest: OnceLock<Digest>,
}

/// How a tile begins.
#[derive(Clone)]
pub(super) struct Opening {
    pub start: usize,
    /// `None` where parsing cannot start afresh.
    pub resume: Option<Resume>,
    pub continues: bool,
}

impl Block {
    pub fn wire(&self) -> wire::Block {
        wire::Block {
            id: self.id,
            html: self.rendered.html.clone(),
            continues: self.continues,
            like: None,
        }
    }

    pub fn html(&self) -> &str {
        &self.rendered.html
    }

    /// Whether this is a later piece of a long list, table or code block.
    pub fn continues(&self) -> bool {
        self.continues
    }

    /// The `textContent` that a browser gets from the HTML.
    pub fn text(&self) -> &str {
        self.plain_text().as_str()
    }

    /// Equal for equal HTML.
    pub fn content_hash(&self) -> u64 {
        self.hash
    }

    /// In the order in which they start.
    pub fn styles(&self) -> &[Style] {
        self.rendered.styles.get_or_init(|| html::styles(self.html()).into())
    }

    /// The place of a byte offset into [`Block::text`].
    pub fn point(&self, offset: usize) -> Point {
        Point { block: self.id, offset: self.plain_text().utf16_offset(offset) }
    }

    /// Lasts as long as the tile, so that a save costs no digest for the blocks that it kept.
    pub(crate) fn cached_digest(&self) -> &OnceLock<Digest> {
        &self.rendered.digest
    }

    /// The id is left for `ids` to give.
    pub(super) fn new(opening: Opening, source: ByteRange, output: Output) -> Self {
        let Opening { start, resume, continues } = opening;
        Self {
            id: BlockId(0),
            source,
            start,
            topics: output.facts.iter().map(|fact| fact.kind.topics()).collect(),
            hash: xxh3_64(output.html.as_bytes()),
            continues,
            rendered: Arc::new(Rendered {
                resume,
                html: output.html,
                map: output.map,
                facts: output.facts.into(),
                text: OnceLock::new(),
                styles: OnceLock::new(),
                digest: OnceLock::new(),
            }),
        }
    }

    pub(super) fn moved(&self, by: isize) -> Self {
        let moved = |offset: usize| offset.wrapping_add_signed(by);
        let source = (moved(self.source.start)..moved(self.source.end)).into();
        Self { source, start: moved(self.start), ..self.clone() }
    }

    pub(super) fn resume(&self) -> Option<&Resume> {
        self.rendered.resume.as_ref()
    }

    pub(super) fn facts(&self) -> impl Iterator<Item = (&FactKind, ByteRange)> {
        self.rendered.facts.iter().map(|fact| (&fact.kind, fact.source(self.start)))
    }

    pub(super) fn map(&self) -> &SourceMap {
        &self.rendered.map
    }

    pub(super) fn byte_offset(&self, offset: Utf16Offset) -> Option<usize> {
        self.plain_text().byte_offset(offset)
    }

    fn plain_text(&self) -> &PlainText {
        self.rendered.text.get_or_init(|| PlainText::new(html::text_content(self.html())))
    }
}

impl std::fmt::Debug for Block {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let continues = if self.continues { " continues" } else { "" };
        write!(formatter, "{:?}{continues} {:?}", self.source.bytes(), self.html())
    }
}
