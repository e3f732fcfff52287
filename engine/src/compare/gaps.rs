//! Pairing what lies between the sure runs: by likeness first, then by place.

use std::ops::Range;

use super::alignment::Replacement;
use super::bag::Bag;
use super::links::Links;
use super::sequence::{Run, common_runs, gaps, heaviest_chain};
use super::words::{Starts, Word, keys_of, weight_of};

pub struct Gaps<'a, 'w> {
    links: &'a mut Links<'w>,
    old_free: Vec<bool>,
    new_free: Vec<bool>,
    replaced: Vec<Replacement>,
}

impl<'a, 'w> Gaps<'a, 'w> {
    /// Adds to `links`, and returns the replacements. The first and last words must be linked.
    /// The `doubtful` moves are believed only where their words have no close match in place.
    pub fn fill(links: &'a mut Links<'w>, doubtful: &[Run]) -> Vec<Replacement> {
        let runs = links.runs();
        let in_place = links.in_place(&runs);
        let (old_free, new_free) = (vec![true; links.old.len()], vec![true; links.new.len()]);
        let mut this = Self { links, old_free, new_free, replaced: Vec::new() };
        runs.iter().for_each(|run| this.take(run.in_old(), run.in_new()));

        if !doubtful.is_empty() {
            this.pair_between(&in_place, By::CloseLikeness);
        }
        for &run in doubtful {
            if run.pairs().all(|(old, new)| this.old_free[old] && this.new_free[new]) {
                this.links.link(run);
                this.take(run.in_old(), run.in_new());
            }
        }
        this.pair_beside_runs();
        this.pair_between(&in_place, By::Place);
        this.replaced
    }

    fn pair_between(&mut self, runs: &[Run], by: By) {
        for pair in runs.windows(2) {
            let (before, after) = pair[0].gap_to(pair[1]);
            self.pair(before, after, by);
        }
    }

    /// Pairs the gaps that touch the same run, whether or not it moved.
    fn pair_beside_runs(&mut self) {
        let mut torn = Vec::new();
        for pair in self.links.runs().windows(2) {
            let (before, after) = pair[0].gap_to(pair[1]);
            let after_first = after.start..after.start + free_count(&self.new_free[after.start..]);
            if after_first == after {
                self.pair(before, after, By::Place);
            } else {
                let count = free_count(self.new_free[..after.end].iter().rev());
                torn.push((before, after_first, after.end - count..after.end));
            }
        }
        // Where a move parted two runs, the old gap may have gone with either.
        for (first, second) in [(By::Likeness, By::Likeness), (By::Start, By::End)] {
            for (before, after_first, before_second) in &torn {
                self.pair(before.clone(), after_first.clone(), first);
                self.pair(before.clone(), before_second.clone(), second);
            }
        }
        // A heading goes with the text below it, even under a new name.
        for (before, _, before_second) in torn {
            let old = fragments(self.links.old, &self.old_free, before).pop();
            let new = fragments(self.links.new, &self.new_free, before_second).pop();
            if let Some((old, new)) = old.zip(new)
                && self.are_headings(&old, &new) == (true, true)
            {
                self.compare(old, new, false);
            }
        }
    }

    fn pair(&mut self, before: Range<usize>, after: Range<usize>, by: By) {
        let old = fragments(self.links.old, &self.old_free, before.clone());
        let new = fragments(self.links.new, &self.new_free, after.clone());
        if old.is_empty() || new.is_empty() {
            return;
        }
        // Fragments that go on with the same unit as a run are that unit's, whatever they say.
        let go_on = |old: usize, new: usize| {
            !self.links.old[old].starts_unit() && !self.links.new[new].starts_unit()
        };
        let at_start = matches!(by, By::Start | By::Place) && go_on(before.start, after.start);
        let at_end = matches!(by, By::End | By::Place) && go_on(before.end, after.end);
        let is_tied = |old: &Range<usize>, new: &Range<usize>| {
            at_start && (old.start, new.start) == (before.start, after.start)
                || at_end && (old.end, new.end) == (before.end, after.end)
        };
        let least = if by == By::CloseLikeness { CLOSELY_ALIKE } else { ALIKE };
        let alike = self.alike(&old, &new, least, is_tied);
        for run in &alike {
            self.compare(old[run.old].clone(), new[run.new].clone(), true);
        }
        if by == By::Place {
            for (before, after) in gaps(&alike, old.len(), new.len()) {
                self.pair_by_place(&old[before], &new[after]);
            }
        }
    }

    /// The fragments that are versions of each other, in order, as runs of one.
    fn alike(
        &self,
        old: &[Range<usize>],
        new: &[Range<usize>],
        least: usize,
        is_tied: impl Fn(&Range<usize>, &Range<usize>) -> bool,
    ) -> Vec<Run> {
        /// How far from its own place a fragment is looked for in a long gap.
        const REACH: usize = 16;

        let bags = |words: &[Word], fragments: &[Range<usize>]| -> Vec<Bag> {
            fragments.iter().map(|fragment| Bag::of(&words[fragment.clone()])).collect()
        };
        let (old_bags, new_bags) = (bags(self.links.old, old), bags(self.links.new, new));
        let reach = if old.len().min(new.len()) <= 4 * REACH { new.len() } else { REACH };
        let mut candidates = Vec::new();
        for (at, bag) in old_bags.iter().enumerate() {
            let level = at * new.len() / old.len();
            for other in level.saturating_sub(reach)..(level + reach + 1).min(new.len()) {
                let tie = if is_tied(&old[at], &new[other]) { ALIKE } else { 0 };
                let likeness = bag.likeness(&new_bags[other]) + tie;
                if likeness >= least {
                    // Squared, so that one close match beats two loose ones. Nearness settles ties.
                    let distance = level.abs_diff(other).min(ALIKE);
                    candidates.push((at, other, likeness * likeness - distance));
                }
            }
        }
        let chain = heaviest_chain(candidates.iter().copied()).into_iter();
        chain.map(|at| Run { old: candidates[at].0, new: candidates[at].1, len: 1 }).collect()
    }

    /// A few units that stand where a few others stood replaced them. Many are just other text.
    fn pair_by_place(&mut self, old: &[Range<usize>], new: &[Range<usize>]) {
        const FEW: usize = 4;
        let (Some(first_old), Some(first_new)) = (old.first(), new.first()) else { return };
        if old.len() > FEW {
            return;
        }
        match self.are_headings(first_old, first_new) {
            (false, true) | (true, false) => {}
            (is_heading, _) if is_heading || old.len() == new.len() => {
                self.compare(first_old.clone(), first_new.clone(), false);
                self.pair_by_place(&old[1..], &new[1..]);
            }
            _ => {
                let old = leading_stretch(self.links.old, old);
                let new = leading_stretch(self.links.new, &new[..new.len().min(2 * FEW)]);
                self.compare(old, new, false);
            }
        }
    }

    /// Links the words that two versions of a passage share; the rest replace each other.
    fn compare(&mut self, before: Range<usize>, after: Range<usize>, are_alike: bool) {
        let (old, new) = (&self.links.old[before.clone()], &self.links.new[after.clone()]);
        let mut runs = common_runs(&keys_of(old), &keys_of(new));
        let shared: usize = runs.iter().map(|run| weight_of(&old[run.in_old()])).sum();
        let are_related = are_alike || 2 * shared >= weight_of(old).min(weight_of(new));

        // A comma or an "a" in the midst of new text is there by chance.
        let changes: Vec<_> = gaps(&runs, old.len(), new.len())
            .map(|(before, after)| weight_of(&old[before]).max(weight_of(&new[after])))
            .collect();
        let mut around = changes.windows(2).map(|pair| pair[0].min(pair[1]));
        runs.retain(|run| {
            let change = around.next().unwrap_or(0);
            change == 0 || are_related && 4 * weight_of(&old[run.in_old()]) >= change
        });

        for (old, new) in gaps(&runs, old.len(), new.len()) {
            if !old.is_empty() && !new.is_empty() {
                self.replaced.push(Replacement {
                    old: before.start + old.start..before.start + old.end,
                    new: after.start + new.start..after.start + new.end,
                });
            }
        }
        runs.iter().for_each(|run| self.links.link(run.shifted(before.start, after.start)));
        self.take(before, after);
    }

    fn are_headings(&self, old: &Range<usize>, new: &Range<usize>) -> (bool, bool) {
        let is_heading = |word: &Word| word.starts == Starts::Heading;
        (is_heading(&self.links.old[old.start]), is_heading(&self.links.new[new.start]))
    }

    fn take(&mut self, old: Range<usize>, new: Range<usize>) {
        self.old_free[old].fill(false);
        self.new_free[new].fill(false);
    }
}

/// What it takes for two fragments to be paired.
#[derive(Clone, Copy, PartialEq, Eq)]
enum By {
    CloseLikeness,
    Likeness,
    /// Likeness, or going on with the run before the gaps.
    Start,
    /// Likeness, or leading up to the run after the gaps.
    End,
    /// Any of those, or failing that, standing in the same place.
    Place,
}

/// In thousandths of the words that two fragments share.
const ALIKE: usize = 450;
const CLOSELY_ALIKE: usize = 700;

fn free_count<'a>(free: impl IntoIterator<Item = &'a bool>) -> usize {
    free.into_iter().take_while(|&&is_free| is_free).count()
}

/// The free words of `gap`, cut where units start.
fn fragments(words: &[Word], free: &[bool], gap: Range<usize>) -> Vec<Range<usize>> {
    let mut fragments: Vec<Range<usize>> = Vec::new();
    for at in gap.filter(|&at| free[at]) {
        match fragments.last_mut() {
            Some(last) if last.end == at && !words[at].starts_unit() => last.end += 1,
            _ => fragments.push(at..at + 1),
        }
    }
    fragments
}

/// The first of `fragments`, with those that follow it directly under the same heading.
fn leading_stretch(words: &[Word], fragments: &[Range<usize>]) -> Range<usize> {
    let follows = |pair: &&[Range<usize>]| {
        pair[0].end == pair[1].start && words[pair[1].start].starts != Starts::Heading
    };
    fragments[0].start..fragments[fragments.windows(2).take_while(follows).count()].end
}
