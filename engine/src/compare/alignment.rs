//! The pass over words: which survived, wherever they went, and which replaced which.

use std::collections::HashMap;
use std::ops::Range;

use super::coarse::{LIGHTEST_SEED, Sides};
use super::gaps::Gaps;
use super::links::Links;
use super::sequence::{PHRASE, Run, unique_runs};
use super::words::{Word, mix, weight_of};

/// In indices of words.
pub struct Alignment {
    /// In the old order.
    pub kept: Vec<Kept>,
    /// In no order. Words that are neither kept nor replaced were deleted or inserted.
    pub replaced: Vec<Replacement>,
}

#[derive(Clone, Copy)]
pub struct Kept {
    pub run: Run,
    pub moved: bool,
}

pub struct Replacement {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn align(sides: &Sides) -> Alignment {
    let mut links = Links::new(&sides.old, &sides.new);
    sides.settled.iter().for_each(|&run| links.link(run));
    links.link_unique(PHRASE, |_| true);
    link_short_units(&mut links);
    links.grow_forward(Word::starts_unit);
    links.grow_backward(Word::starts_unit);
    let doubtful = unlink_coincidences(&mut links, &sides.settled);

    let replaced = Gaps::fill(&mut links, &doubtful);
    let runs = links.runs();
    let in_place = links.in_place(&runs);
    let kept = runs.into_iter().map(|run| Kept { run, moved: has_moved(run, &in_place) }).collect();
    Alignment { kept, replaced }
}

/// A list item of a word or two holds no phrase, but is known as a whole.
fn link_short_units(links: &mut Links) {
    let short_units = |words: &[Word]| -> (Vec<u64>, Vec<Range<usize>>) {
        let mut end = 0;
        let units = words.chunk_by(|_, next| !next.starts_unit()).map(|unit| {
            end += unit.len();
            (unit, end - unit.len()..end)
        });
        units
            .filter(|(unit, _)| unit.len() < PHRASE && weight_of(unit) >= LIGHTEST_SEED)
            .map(|(unit, range)| (unit.iter().map(|word| word.key).fold(0, mix), range))
            .unzip()
    };
    let ((old_keys, old), (new_keys, new)) = (short_units(links.old), short_units(links.new));
    for (at, other) in unique_runs(&old_keys, &new_keys, 1).into_iter().flat_map(Run::pairs) {
        let len = old[at].len().min(new[other].len());
        links.link(Run { old: old[at].start, new: new[other].start, len });
    }
}

/// Unrelated paragraphs share phrases too. A short run is believed only if its units share enough.
/// Returns those that pass, yet moved without the rest of their units: near twins cause these too.
fn unlink_coincidences(links: &mut Links, settled: &[Run]) -> Vec<Run> {
    const SURELY_MOVED: usize = 160;
    /// About a sentence, or this share of the units.
    const ENOUGH_IN_PLACE: (usize, f32) = (40, 0.4);
    const ENOUGH_MOVED: (usize, f32) = (60, 0.6);

    let old = Units::of(links.old, settled.iter().map(|run| run.old));
    let new = Units::of(links.new, settled.iter().map(|run| run.new));
    let units = |(at, other): (usize, usize)| (old.of_word[at], new.of_word[other]);
    let runs = links.runs();
    let mut shared: HashMap<_, usize> = HashMap::new();
    for run in &runs {
        let pairs: Vec<_> = run.pairs().collect();
        for part in pairs.chunk_by(|&a, &b| units(a) == units(b)) {
            let weight: usize = part.iter().map(|&(at, _)| links.old[at].weight).sum();
            *shared.entry(units(part[0])).or_default() += weight;
        }
    }
    let in_place = links.in_place(&runs);
    let mut doubtful = Vec::new();
    for run in runs {
        let moved = has_moved(run, &in_place);
        let (enough, share) = if moved { ENOUGH_MOVED } else { ENOUGH_IN_PLACE };
        let is_supported = |pair| {
            let (shared, (at, other)) = (shared[&units(pair)], units(pair));
            let mean = (old.weights[at] + new.weights[other]) as f32 / 2.0;
            shared >= enough || shared as f32 >= share * mean
        };
        let is_whole = old.are_whole(run.in_old()) && new.are_whole(run.in_new());
        let weight = links.weight(run);
        let is_believed = weight >= enough || run.pairs().any(is_supported);
        let holds_settled = run.in_old().any(|at| old.is_settled[at]);
        if !(is_whole || holds_settled || weight >= SURELY_MOVED || is_believed && !moved) {
            links.unlink(run);
            doubtful.extend(is_believed.then_some(run));
        }
    }
    doubtful
}

fn has_moved(run: Run, in_place: &[Run]) -> bool {
    in_place.binary_search_by_key(&run.old, |it| it.old).is_err()
}

struct Units {
    of_word: Vec<usize>,
    is_settled: Vec<bool>,
    weights: Vec<usize>,
}

impl Units {
    /// Each of the `settled` words is a unit by itself.
    fn of(words: &[Word], settled: impl Iterator<Item = usize>) -> Self {
        let mut is_settled = vec![false; words.len()];
        settled.for_each(|at| is_settled[at] = true);
        let mut units =
            Self { of_word: Vec::with_capacity(words.len()), is_settled, weights: vec![0] };
        for (at, word) in words.iter().enumerate() {
            if word.starts_unit() || units.is_settled[at.saturating_sub(1)..=at].contains(&true) {
                units.weights.push(0);
            }
            let unit = units.weights.len() - 1;
            units.weights[unit] += word.weight;
            units.of_word.push(unit);
        }
        units
    }

    fn are_whole(&self, words: Range<usize>) -> bool {
        let is_edge = |at: usize| at == 0 || self.of_word.get(at) != self.of_word.get(at - 1);
        is_edge(words.start) && is_edge(words.end)
    }
}
