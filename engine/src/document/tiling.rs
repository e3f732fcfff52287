//! The tiles of one version, which together cover its whole text.

use std::ops::Range;

use shared::wire::ByteRange;

use super::Block;
use super::facts::{FactKind, Topics};

#[derive(Default)]
pub struct Tiling {
    pub shown: Vec<Block>,
    /// Tiles that render as nothing, such as link definitions and comments.
    pub silent: Vec<Block>,
    /// At least the topics of all tiles.
    topics: Topics,
}

impl Tiling {
    pub fn push(&mut self, tile: Block) {
        self.topics = Topics::from_iter([self.topics, tile.topics]);
        if tile.html().is_empty() { &mut self.silent } else { &mut self.shown }.push(tile);
    }

    /// Appends the tiles that start in `range` of another version, moved to `position`. Returns the
    /// indices that the shown ones had there.
    pub fn copy(&mut self, from: &Self, range: ByteRange, position: usize) -> Range<usize> {
        self.topics = Topics::from_iter([self.topics, from.topics]);
        let by = position as isize - range.start as isize;
        let copy = |tiles: &[Block], into: &mut Vec<Block>| {
            let index = |offset: usize| tiles.partition_point(|tile| tile.start < offset);
            let indices = index(range.start)..index(range.end);
            into.extend(tiles[indices.clone()].iter().map(|tile| tile.moved(by)));
            indices
        };
        copy(&from.silent, &mut self.silent);
        copy(&from.shown, &mut self.shown)
    }

    /// The tile that holds `offset`, or the last one.
    pub fn at(&self, offset: usize) -> Option<&Block> {
        [&self.shown, &self.silent]
            .into_iter()
            .filter_map(|tiles| tiles[..tiles.partition_point(|tile| tile.start <= offset)].last())
            .max_by_key(|tile| tile.start)
    }

    /// The last tile at or before `offset` where parsing can start afresh.
    pub fn restart_at(&self, offset: usize) -> Option<&Block> {
        std::iter::successors(self.at(offset), |tile| self.at(tile.start.checked_sub(1)?))
            .find(|tile| tile.resume().is_some())
    }

    /// In the order of the text.
    pub fn with(&self, topics: Topics) -> impl Iterator<Item = &Block> {
        let [mut shown, mut silent] = [&self.shown, &self.silent].map(|tiles| {
            let tiles = if self.topics.has(topics) { tiles.as_slice() } else { &[] };
            tiles.iter().filter(move |tile| tile.topics.has(topics)).peekable()
        });
        std::iter::from_fn(move || {
            let next_shown = shown.peek().map_or(usize::MAX, |tile| tile.start);
            silent.next_if(|tile| tile.start < next_shown).or_else(|| shown.next())
        })
    }

    pub fn facts(&self, topics: Topics) -> impl Iterator<Item = (&FactKind, ByteRange)> {
        self.with(topics).flat_map(Block::facts).filter(move |(kind, _)| kind.topics().has(topics))
    }
}
