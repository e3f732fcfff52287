//! A rendered block as words, each with the way it looks.

use xxhash_rust::xxh3::xxh3_64;

use super::layout::{Container, Line, Start, lines};
use super::words::{Starts, Word, is_cjk, push_words, shown_glyphs};
use crate::document::Block;

/// All that is compared about a word but its letters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look {
    /// A digest of the labels of its styles.
    pub styles: u64,
    pub container: Container,
    pub spacing: Spacing,
}

/// What stands between a word and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    None,
    /// A space or a wrapped line. Beside Chinese or Japanese, where wrapping adds one, also none.
    Space,
    Break,
    /// In code, where white space counts. `indent` is there for the first word of a line.
    Exact {
        digest: u64,
        indent: Option<u64>,
    },
}

impl Look {
    pub const PLAIN: Self =
        Self { styles: 0, container: Container::Prose, spacing: Spacing::Break };
}

/// The ranges are in the block's text. An image or a rule is a word with an empty range.
/// `blank_above` is the white space that ends the piece of code that this block continues.
pub fn block_words(block: &Block, blank_above: &str) -> (Vec<Word>, Vec<Look>) {
    let text = block.text();
    let (mut words, mut looks): (Vec<Word>, _) = (Vec::new(), Vec::new());
    let mut pictures = block.styles().iter().filter(|style| style.range.is_empty()).peekable();
    let mut start = Start::Wrap;
    for Line { range, start: line_start, container } in lines(block) {
        // An empty cell or item hands its start on to the next word.
        start = start.max(line_start);
        let first = words.len();
        push_words(&mut words, shown_glyphs(&text[range.clone()]), range.start);
        while let Some(picture) = pictures.next_if(|style| style.range.start <= range.end) {
            let key = xxh3_64(picture.label.as_bytes());
            let range = picture.range.clone().into();
            words.push(Word { range, key, weight: 8, starts: Starts::Nothing });
        }
        words[first..].sort_by_key(|word| word.range);
        for at in first..words.len() {
            let from = at.checked_sub(1).map_or(0, |before| words[before].range.end);
            let to = words[at].range.start;
            let spacing = match container {
                Container::Code => {
                    let above = if at == 0 { blank_above } else { "" };
                    exact_spacing(&[above, &text[from.min(to)..to]].concat(), at == first)
                }
                _ if start > Start::Wrap => Spacing::Break,
                _ => prose_spacing(&text[..from], &text[to..], from < to),
            };
            words[at].starts = match std::mem::replace(&mut start, Start::Wrap) {
                Start::Heading => Starts::Heading,
                Start::Unit => Starts::Unit,
                Start::Wrap | Start::Break => Starts::Nothing,
            };
            looks.push(Look { styles: 0, container, spacing });
        }
    }
    add_styles(block, &words, &mut looks);
    (words, looks)
}

fn exact_spacing(blank: &str, starts_line: bool) -> Spacing {
    let indent = blank.rsplit('\n').next().filter(|_| starts_line);
    let digest = |text: &str| xxh3_64(text.as_bytes());
    Spacing::Exact { digest: digest(blank), indent: indent.map(digest) }
}

fn prose_spacing(before: &str, after: &str, is_spaced: bool) -> Spacing {
    let is_spaced = is_spaced || before.ends_with(is_cjk) || after.starts_with(is_cjk);
    if is_spaced { Spacing::Space } else { Spacing::None }
}

/// Each style adds its digest at its first word and takes it away after its last.
fn add_styles(block: &Block, words: &[Word], looks: &mut [Look]) {
    let mut steps = vec![0u64; words.len() + 1];
    for style in block.styles().iter().filter(|style| !style.range.is_empty()) {
        let first = words.partition_point(|word| word.range.end <= style.range.start);
        let end = words.partition_point(|word| word.range.start < style.range.end).max(first);
        let digest = xxh3_64(style.label.as_bytes());
        steps[first] = steps[first].wrapping_add(digest);
        steps[end] = steps[end].wrapping_sub(digest);
    }
    let mut styles = 0u64;
    for (look, step) in looks.iter_mut().zip(steps) {
        styles = styles.wrapping_add(step);
        look.styles = styles;
    }
}
