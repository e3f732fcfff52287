//! What a tile holds besides its HTML. The document's lists are gathered from these.

use shared::wire::{ByteRange, Figure};

use crate::markup::{MarkKind, ThreadMarkupKind};

pub struct Fact {
    pub kind: FactKind,
    start: u32,
    end: u32,
}

#[derive(PartialEq)]
pub enum FactKind {
    Heading(Box<HeadingFact>),
    Image(Box<str>),
    Link(Box<str>),
    Figure(Box<Figure>),
    Literal,
    FrontMatter,
    UnclosedFence,
    /// `old` and `new` count from the mark's start.
    Mark {
        kind: MarkKind,
        old: [u32; 2],
        new: [u32; 2],
    },
    Thread(Box<str>, ThreadMarkupKind),
    LinkDefinition(Box<(String, LinkTarget)>),
    FootnoteDefinition(Box<str>),
    FootnoteReference(Box<str>),
    /// An edit far below could change how this tile renders.
    Unsettled,
}

#[derive(PartialEq)]
pub struct HeadingFact {
    pub level: u8,
    pub text: String,
    /// Before duplicates are numbered.
    pub slug: String,
}

#[derive(Clone, PartialEq)]
pub struct LinkTarget {
    pub url: String,
    pub title: String,
}

/// A summary of a tile's facts, by which most tiles are passed over unread.
#[derive(Clone, Copy, Default)]
pub struct Topics(u8);

impl Fact {
    pub fn new(kind: FactKind, source: ByteRange, tile_start: usize) -> Self {
        let relative = |offset: usize| offset.saturating_sub(tile_start) as u32;
        Self { kind, start: relative(source.start), end: relative(source.end) }
    }

    pub fn source(&self, tile_start: usize) -> ByteRange {
        (tile_start + self.start as usize..tile_start + self.end as usize).into()
    }
}

impl FactKind {
    pub fn topics(&self) -> Topics {
        match self {
            Self::Heading(_) => Topics::HEADINGS,
            Self::Image(_) => Topics::IMAGES,
            Self::Figure(_) => Topics::FIGURES,
            Self::Link(_) | Self::Literal | Self::FrontMatter => Topics::LITERALS,
            Self::UnclosedFence => Topics::UNCLOSED_FENCES,
            Self::Mark { .. } | Self::Thread(..) => Topics::MARKUP,
            Self::LinkDefinition(_) | Self::FootnoteDefinition(_) | Self::FootnoteReference(_) => {
                Topics::DEFINITIONS
            }
            Self::Unsettled => Topics::UNSETTLED,
        }
    }
}

impl Topics {
    pub const HEADINGS: Self = Self(1);
    pub const IMAGES: Self = Self(1 << 1);
    pub const FIGURES: Self = Self(1 << 2);
    pub const LITERALS: Self = Self(1 << 3);
    pub const UNCLOSED_FENCES: Self = Self(1 << 4);
    pub const MARKUP: Self = Self(1 << 5);
    pub const DEFINITIONS: Self = Self(1 << 6);
    pub const UNSETTLED: Self = Self(1 << 7);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl FromIterator<Self> for Topics {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        Self(all.into_iter().fold(0, |bits, topics| bits | topics.0))
    }
}
