//! The tiles of one version, which together cover its whole text.

use shared::wire::ByteRange;

use super::Block;
use super::facts::{FactKind, Topics};

#[derive(Default)]
pub struct Tiling {
    pub shown: Vec<Block>,
    /// Tiles that render as nothing, such as link definitions and comments.
    pub silent: Vec<Block>,
}

impl Tiling {
    pub fn push(&mut self, tile: Block) {
        if tile.html().is_empty() { &mut self.silent } else { &mut self.shown }.push(tile);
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
        let [mut shown, mut silent] = [&self.shown, &self.silent]
            .map(|tiles| tiles.iter().filter(move |tile| tile.topics.has(topics)).peekable());
        std::iter::from_fn(move || {
            let next_shown = shown.peek().map_or(usize::MAX, |tile| tile.start);
            silent.next_if(|tile| tile.start < next_shown).or_else(|| shown.next())
        })
    }

    pub fn facts(&self, topics: Topics) -> impl Iterator<Item = (&FactKind, ByteRange)> {
        self.with(topics).flat_map(Block::facts).filter(move |(kind, _)| kind.topics().has(topics))
    }
}

/// The indices of the tiles that start in `range`.
pub fn starting_in(tiles: &[Block], range: ByteRange) -> std::ops::Range<usize> {
    let index = |offset: usize| tiles.partition_point(|tile| tile.start < offset);
    index(range.start)..index(range.end)
}
