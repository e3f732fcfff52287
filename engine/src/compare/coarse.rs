//! The cheap first pass: whole lines or blocks that surely survived.

use super::links::Links;
use super::sequence::{Run, common_runs};
use super::words::{Starts, Word, keys_of, mix, weight_of};

/// Both revisions as lists of words, in which each stretch that the first pass paired is one word.
#[derive(Default)]
pub struct Sides {
    pub old: Vec<Word>,
    pub new: Vec<Word>,
    /// The paired stretches. The first and last words of each side are among them.
    pub settled: Vec<Run>,
}

/// A lone `}` or `---` says nothing about where it came from.
pub const LIGHTEST_SEED: usize = 4;

/// Beyond this many unpaired bytes, lines and blocks are compared whole, to bound time and memory.
const WORDWISE_BYTES: usize = 6 * 1024 * 1024;

/// Stands for all the text before or after the part that differs. Nothing can move past it.
pub fn frame(range: std::ops::Range<usize>, starts: Starts) -> Word {
    Word { range: range.into(), key: 0, weight: u32::MAX as usize / 8, starts }
}

/// Pairs equal items, in the old order. Each list starts and ends with a [`frame`].
pub fn surviving(old: &[Word], new: &[Word]) -> Vec<Run> {
    /// Shorter gaps are left to the pass over words, which also weighs near matches.
    const LONG_GAP: usize = 32;
    const LIGHTEST_REPEAT: usize = 80;

    let mut links = Links::new(old, new);
    links.link(Run { old: 0, new: 0, len: 1 });
    links.link(Run { old: old.len() - 1, new: new.len() - 1, len: 1 });
    links.link_unique(1, |run| run.len > 1 || old[run.old].weight >= LIGHTEST_SEED);
    // A repeated line belongs with the text above it, unless a heading comes between.
    let is_heading = |item: &Word| item.starts == Starts::Heading;
    links.grow_forward(is_heading);
    links.grow_backward(is_heading);
    links.grow_forward(|_| false);
    links.grow_backward(|_| false);

    for pair in links.in_place(&links.runs()).windows(2) {
        let (before, after) = pair[0].gap_to(pair[1]);
        if before.len().min(after.len()) < LONG_GAP {
            continue;
        }
        for run in common_runs(&keys_of(&old[before.clone()]), &keys_of(&new[after.clone()])) {
            let run = run.shifted(before.start, after.start);
            if links.weight(run) >= LIGHTEST_REPEAT {
                links.link(run);
            }
        }
    }
    links.runs()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

impl Sides {
    /// Makes one word of each of the `paired` runs, and has `split` cut up every other item.
    pub fn of(
        old: &[Word],
        new: &[Word],
        paired: &[Run],
        mut split: impl FnMut(Side, usize, &mut Vec<Word>),
    ) -> Self {
        let mut settled = vec![Run { old: 0, new: 0, len: 1 }; paired.len()];
        let mut words_of = |side: Side, items: &[Word]| {
            let mut run_at = vec![None; items.len()];
            for (index, run) in paired.iter().enumerate() {
                run_at[if side == Side::Old { run.old } else { run.new }] = Some(index);
            }
            let mut words = Vec::new();
            let mut at = 0;
            while at < items.len() {
                let Some(index) = run_at[at] else {
                    split(side, at, &mut words);
                    at += 1;
                    continue;
                };
                match side {
                    Side::Old => settled[index].old = words.len(),
                    Side::New => settled[index].new = words.len(),
                }
                let stretch = &items[at..at + paired[index].len];
                words.push(Word {
                    range: (stretch[0].range.start..stretch[stretch.len() - 1].range.end).into(),
                    key: mix(u64::MAX, index as u64),
                    weight: weight_of(stretch),
                    starts: stretch[0].starts,
                });
                at += stretch.len();
            }
            words
        };
        let (old, new) = (words_of(Side::Old, old), words_of(Side::New, new));
        Self { old, new, settled }
    }
}

/// Whether what `paired` leaves over is small enough to compare word by word.
pub fn fits_wordwise(old: &[Word], new: &[Word], paired: &[Run]) -> bool {
    let bytes = |items: &[Word]| items.iter().map(|item| item.range.len()).sum::<usize>();
    let kept = paired.iter().map(|run| bytes(&old[run.in_old()]) + bytes(&new[run.in_new()]));
    bytes(old) + bytes(new) - kept.sum::<usize>() <= WORDWISE_BYTES
}
