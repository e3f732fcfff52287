//! Two rendered documents as words, with the blocks that survived already paired.

use std::ops::Range;

use shared::wire::ByteRange;

use super::block_words::{Look, block_words};
use super::coarse::{Side, Sides, fits_wordwise, frame, surviving};
use super::words::{Starts, Word};
use crate::document::Block;

/// The ranges of these words are [`place`]s.
pub struct Rendered {
    pub sides: Sides,
    /// One for each word.
    pub old_looks: Vec<Look>,
    pub new_looks: Vec<Look>,
}

/// A block's index and an offset into its text, as one number that sorts in reading order.
pub fn place(block: usize, offset: usize) -> usize {
    block * BLOCK + offset
}

pub fn block_and_offset(place: usize) -> (usize, usize) {
    (place / BLOCK, place % BLOCK)
}

/// For each block that `places` touches, its index and the part of its text that they cover.
pub fn parts(blocks: &[Block], places: ByteRange) -> impl Iterator<Item = (usize, Range<usize>)> {
    let ((first, start), (last, end)) =
        (block_and_offset(places.start), block_and_offset(places.end));
    (first..blocks.len().min(last + 1)).map(move |index| {
        let length = blocks[index].text().len();
        let start = if index == first { start.min(length) } else { 0 };
        (index, start..if index == last { end.min(length) } else { length })
    })
}

impl Rendered {
    pub fn of(old: &[Block], new: &[Block]) -> Self {
        /// A repeated block beside a difference may belong to either side of it.
        const MARGIN: usize = 8;
        let same = |(a, b): &(&Block, &Block)| a.content_hash() == b.content_hash();
        let head = old.iter().zip(new).take_while(same).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
        let (head, tail) = (head.saturating_sub(MARGIN), tail.saturating_sub(MARGIN));

        let (old_items, new_items) = (items(old, head, tail), items(new, head, tail));
        let paired = surviving(&old_items, &new_items);
        let wordwise = fits_wordwise(&old_items, &new_items, &paired);
        let (mut old_looks, mut new_looks) = (Vec::new(), Vec::new());
        let sides = Sides::of(&old_items, &new_items, &paired, |side, at, words| {
            let (blocks, item, looks) = match side {
                Side::Old => (old, old_items[at], &mut old_looks),
                Side::New => (new, new_items[at], &mut new_looks),
            };
            let index = head + at - 1;
            let (found, found_looks) = match wordwise {
                true => block_words(&blocks[index], &blank_above(blocks, index)),
                false => Default::default(),
            };
            if found.is_empty() && !(wordwise && blocks[index].continues()) {
                return words.push(item);
            }
            looks.resize(words.len(), Look::PLAIN);
            looks.extend(found_looks);
            words.extend(found.into_iter().map(|word| Word {
                range: (place(index, word.range.start)..place(index, word.range.end)).into(),
                ..word
            }));
        });
        old_looks.resize(sides.old.len(), Look::PLAIN);
        new_looks.resize(sides.new.len(), Look::PLAIN);
        Self { sides, old_looks, new_looks }
    }
}

/// More than any block's text can hold.
const BLOCK: usize = 1 << 32;

/// The HTML's length stands in for the text's, which is only worked out for blocks that changed.
fn items(blocks: &[Block], head: usize, tail: usize) -> Vec<Word> {
    let end = blocks.len() - tail;
    let item = |index: usize| {
        let html = blocks[index].html();
        let is_heading = matches!(html.as_bytes(), [b'<', b'h', b'1'..=b'6', ..]);
        Word {
            range: (place(index, 0)..place(index, html.len())).into(),
            key: blocks[index].content_hash(),
            weight: html.len(),
            starts: if is_heading { Starts::Heading } else { Starts::Unit },
        }
    };
    let first = frame(0..place(head, 0), Starts::Unit);
    let last = frame(place(end, 0)..place(blocks.len(), 0), Starts::Heading);
    [first].into_iter().chain((head..end).map(item)).chain([last]).collect()
}

/// The white space that ends the pieces which this block continues.
fn blank_above(blocks: &[Block], index: usize) -> String {
    let mut blanks = Vec::new();
    if !blocks[index].text().trim().is_empty() {
        for pair in blocks[..=index].windows(2).rev().take_while(|pair| pair[1].continues()) {
            let (text, words) = (pair[0].text(), pair[0].text().trim_end());
            blanks.push(&text[words.len()..]);
            if !words.is_empty() {
                break;
            }
        }
    }
    blanks.into_iter().rev().collect()
}
