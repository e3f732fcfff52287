//! A text as rendered blocks, with an exact map between its bytes and what a browser shows.
//!
//! The text is cut into tiles, each of which renders as one [`Block`] or as nothing. A tile knows
//! the state in which parsing can resume at its start, so one loop (`build`) serves the first parse
//! and every update: it copies the tiles that an earlier version still vouches for (`reuse`), and
//! gives the rest to comrak, a bounded window at a time (`window`).

mod block;
mod build;
mod definitions;
mod facts;
mod front_matter;
mod html;
mod ids;
mod input;
pub(crate) mod lines;
mod lists;
mod masking;
mod pieces;
mod positions;
mod reuse;
mod search;
mod source_map;
mod syntax;
mod tiling;
mod window;

use std::sync::{Arc, OnceLock};

use shared::Fault;

pub use block::Block;
pub use html::Style;
pub use lists::{Heading, Reference};

use crate::markup::{CriticMark, ThreadMarkup};
use crate::source::Text;
use definitions::Definitions;
use tiling::Tiling;

pub struct Document {
    text: Text,
    tiling: Tiling,
    definitions: Arc<Definitions>,
    headings: OnceLock<Vec<Heading>>,
    marks: OnceLock<Vec<CriticMark>>,
    threads: OnceLock<Vec<ThreadMarkup>>,
    flowed: OnceLock<search::Flowed>,
}

impl Document {
    /// Fails only for input past a limit. Half-written Markdown always renders.
    pub fn parse(text: Text) -> Result<Self, Fault> {
        Self::new(Text::default(), Tiling::default(), Arc::default()).update(text)
    }

    /// Equal to [`Document::parse`], except that it is quicker and that kept blocks keep their ids.
    pub fn update(&self, text: Text) -> Result<Self, Fault> {
        let (tiling, definitions) = build::rebuild(self, &text)?;
        Ok(Self::new(text, tiling, definitions))
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn blocks(&self) -> &[Block] {
        &self.tiling.shown
    }

    fn new(text: Text, tiling: Tiling, definitions: Arc<Definitions>) -> Self {
        Self {
            text,
            tiling,
            definitions,
            headings: OnceLock::new(),
            marks: OnceLock::new(),
            threads: OnceLock::new(),
            flowed: OnceLock::new(),
        }
    }
}

impl std::fmt::Debug for Document {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.blocks()).finish()
    }
}
