//! What two lists of keys have in common, at a cost that stays near linear on any input.

use std::cmp::Reverse;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::words::mix;

/// A stretch that is the same in both lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub old: usize,
    pub new: usize,
    pub len: usize,
}

impl Run {
    pub fn in_old(self) -> Range<usize> {
        self.old..self.old + self.len
    }

    pub fn in_new(self) -> Range<usize> {
        self.new..self.new + self.len
    }

    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        self.in_old().zip(self.in_new())
    }

    pub fn shifted(self, old: usize, new: usize) -> Self {
        Self { old: self.old + old, new: self.new + new, len: self.len }
    }

    /// What lies between this run and a later one, in each list.
    pub fn gap_to(self, next: Self) -> (Range<usize>, Range<usize>) {
        (self.old + self.len..next.old, self.new + self.len..next.new)
    }
}

/// This many words in a row seldom recur by chance.
pub const PHRASE: usize = 4;

/// A long common subsequence, in order.
pub fn common_runs(old: &[u64], new: &[u64]) -> Vec<Run> {
    let mut runs = Vec::new();
    if old.len().max(new.len()) > WINDOW {
        let seeds = unique_runs(old, new, PHRASE);
        let chain = heaviest_chain(seeds.iter().map(|run| (run.old, run.new, run.len)));
        // Seeds may overlap by less than a phrase, so only their first keys are fixed.
        runs.extend(chain.into_iter().map(|index| Run { len: 1, ..seeds[index] }));
    }
    let mut filled = Vec::new();
    for (index, (before, after)) in gaps(&runs, old.len(), new.len()).enumerate() {
        diff_by_windows(old, new, before, after, &mut filled);
        filled.extend(runs.get(index));
    }
    let filled = joined(filled);

    // Among repeats, edits in place are likelier than an equally short insertion and deletion.
    if old.len() == new.len() {
        let same = (0..old.len()).filter(|&at| old[at] == new[at]);
        let in_place = joined(same.map(|at| Run { old: at, new: at, len: 1 }));
        let total = |runs: &[Run]| runs.iter().map(|run| run.len).sum::<usize>();
        if total(&in_place) >= total(&filled) {
            return in_place;
        }
    }
    filled
}

/// What lies before each of the ordered `runs`, and after the last.
pub fn gaps(
    runs: &[Run],
    old_len: usize,
    new_len: usize,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let start = Run { old: 0, new: 0, len: 0 };
    let end = Run { old: old_len, new: new_len, len: 0 };
    let before = [start].into_iter().chain(runs.iter().copied());
    before.zip(runs.iter().copied().chain([end])).map(|(run, next)| run.gap_to(next))
}

/// Makes one run of those that follow each other in both lists.
pub fn joined(runs: impl IntoIterator<Item = Run>) -> Vec<Run> {
    let mut result: Vec<Run> = Vec::new();
    for run in runs.into_iter().filter(|run| run.len > 0) {
        match result.last_mut() {
            Some(last) if last.old + last.len == run.old && last.new + last.len == run.new => {
                last.len += run.len;
            }
            _ => result.push(run),
        }
    }
    result
}

/// Stretches whose every `width` keys occur once in each list, in any order. They may overlap.
pub fn unique_runs(old: &[u64], new: &[u64], width: usize) -> Vec<Run> {
    let phrase_key = |phrase: &[u64]| phrase.iter().copied().fold(0, mix);
    let mut input = InternedInput::default();
    input.reserve(old.len() as u32, new.len() as u32);
    input.update_before(old.windows(width).map(phrase_key));
    input.update_after(new.windows(width).map(phrase_key));

    #[derive(Clone, Default)]
    struct Seen {
        in_old: u32,
        in_new: u32,
        at: usize,
    }
    let mut seen = vec![Seen::default(); input.interner.num_tokens() as usize];
    for token in &input.before {
        seen[token.0 as usize].in_old += 1;
    }
    for (at, token) in input.after.iter().enumerate() {
        seen[token.0 as usize].in_new += 1;
        seen[token.0 as usize].at = at;
    }
    let starts = input.before.iter().enumerate().filter_map(|(at, token)| {
        let seen = &seen[token.0 as usize];
        (seen.in_old == 1 && seen.in_new == 1).then_some(Run { old: at, new: seen.at, len: 1 })
    });
    joined(starts).into_iter().map(|run| Run { len: run.len + width - 1, ..run }).collect()
}

/// Of `(old, new, weight)` pairings, the indices of the heaviest set that rises in both places.
pub fn heaviest_chain(pairings: impl Iterator<Item = (usize, usize, usize)>) -> Vec<usize> {
    let mut pairings: Vec<_> = pairings.enumerate().collect();
    pairings.sort_by_key(|&(_, (old, new, _))| (old, Reverse(new)));
    let size = pairings.iter().map(|&(_, (_, new, _))| new + 1).max().unwrap_or(0);

    // A Fenwick tree over new places, of the heaviest chain so far and the pairing that ends it.
    let mut tree: Vec<(usize, Option<usize>)> = vec![(0, None); size + 1];
    let best_below = |tree: &[(usize, Option<usize>)], mut place: usize| {
        let mut best = (0, None);
        while place > 0 {
            best = best.max(tree[place]);
            place &= place - 1;
        }
        best
    };
    let mut previous = vec![None; pairings.len()];
    for (index, (_, new, weight)) in pairings {
        let (total, last) = best_below(&tree, new);
        previous[index] = last;
        let mut place = new + 1;
        while place <= size {
            tree[place] = tree[place].max((total + weight, Some(index)));
            place += place & place.wrapping_neg();
        }
    }
    let last = best_below(&tree, size).1;
    let mut chain: Vec<_> = std::iter::successors(last, |&index| previous[index]).collect();
    chain.reverse();
    chain
}

/// imara-diff is quadratic on long input that repeats itself, so it never sees more keys than this.
const WINDOW: usize = 256;

fn diff_by_windows(
    old: &[u64],
    new: &[u64],
    mut before: Range<usize>,
    mut after: Range<usize>,
    runs: &mut Vec<Run>,
) {
    const STEP: usize = WINDOW / 2;
    while !before.is_empty() && !after.is_empty() {
        let (old, new) = (&old[before.clone()], &new[after.clone()]);
        let len = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let is_last = old.len().max(new.len()) <= WINDOW;
        let found = if len >= STEP.min(old.len()).min(new.len()) {
            vec![Run { old: 0, new: 0, len }]
        } else if is_last {
            myers(old, new)
        } else {
            // Unequal last keys keep Myers from pairing the windows' ends, which mean nothing.
            let window = |keys: &[u64], last| [&keys[..keys.len().min(WINDOW)], &[last]].concat();
            let ends_inside =
                |run: &Run| run.old + run.len <= old.len() && run.new + run.len <= new.len();
            myers(&window(old, 1), &window(new, 2)).into_iter().filter(ends_inside).collect()
        };
        // The far half of a window is aligned without knowing what follows, so it is done again.
        let mut reached = (0, 0);
        for run in found {
            runs.push(run.shifted(before.start, after.start));
            reached = (run.old + run.len, run.new + run.len);
            if !is_last && reached.0.max(reached.1) >= STEP {
                break;
            }
        }
        if is_last {
            return;
        }
        if reached.0.max(reached.1) < STEP {
            reached = if old.len() > new.len() { (STEP, reached.1) } else { (reached.0, STEP) };
        }
        before.start += reached.0;
        after.start += reached.1;
    }
}

fn myers(old: &[u64], new: &[u64]) -> Vec<Run> {
    let mut input = InternedInput::default();
    input.reserve(old.len() as u32, new.len() as u32);
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept_old = (0..old.len()).filter(|&at| !diff.is_removed(at as u32));
    let kept_new = (0..new.len()).filter(|&at| !diff.is_added(at as u32));
    joined(kept_old.zip(kept_new).map(|(old, new)| Run { old, new, len: 1 }))
}
