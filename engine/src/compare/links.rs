//! Which old word is which new word, while that is being worked out.

use std::cmp::Reverse;

use super::sequence::{Run, heaviest_chain, joined, unique_runs};
use super::words::{Word, keys_of, weight_of};

pub struct Links<'a> {
    pub old: &'a [Word],
    pub new: &'a [Word],
    partners: Vec<Option<u32>>,
    taken: Vec<bool>,
}

impl<'a> Links<'a> {
    pub fn new(old: &'a [Word], new: &'a [Word]) -> Self {
        Self { old, new, partners: vec![None; old.len()], taken: vec![false; new.len()] }
    }

    /// Links the words of `run` that are still free on both sides.
    pub fn link(&mut self, run: Run) {
        run.pairs().for_each(|(old, new)| self.link_one(old, new));
    }

    pub fn unlink(&mut self, run: Run) {
        self.partners[run.in_old()].fill(None);
        self.taken[run.in_new()].fill(false);
    }

    /// Links what `keep` takes of the stretches of `width` words that occur once on each side.
    pub fn link_unique(&mut self, width: usize, keep: impl Fn(Run) -> bool) {
        // A word that is linked already gets a key that the other side lacks.
        let (mut old, mut new) = (keys_of(self.old), keys_of(self.new));
        for (at, other) in self.runs().into_iter().flat_map(Run::pairs) {
            (old[at], new[other]) = (1, 2);
        }
        let mut seeds = unique_runs(&old, &new, width);
        seeds.sort_by_key(|run| Reverse(run.len));
        seeds.into_iter().filter(|&run| keep(run)).for_each(|run| self.link(run));
    }

    /// Extends every run over the equal words after it, until both sides reach a `stop`.
    pub fn grow_forward(&mut self, stop: impl Fn(&Word) -> bool) {
        for old in 1..self.old.len() {
            let Some(new) = self.partners[old - 1].map(|new| new as usize + 1) else { continue };
            if self.new.get(new).is_some_and(|word| !(stop(word) && stop(&self.old[old]))) {
                self.link_one(old, new);
            }
        }
    }

    /// Extends every run over the equal words before it, as far as a `stop` on both sides.
    pub fn grow_backward(&mut self, stop: impl Fn(&Word) -> bool) {
        for old in (1..self.old.len()).rev() {
            let Some(new) = self.partners[old].map(|new| new as usize) else { continue };
            if new > 0 && !(stop(&self.old[old]) && stop(&self.new[new])) {
                self.link_one(old - 1, new - 1);
            }
        }
    }

    /// In the old order.
    pub fn runs(&self) -> Vec<Run> {
        let partners = self.partners.iter().enumerate();
        joined(partners.filter_map(|(old, new)| Some(Run { old, new: (*new)? as usize, len: 1 })))
    }

    pub fn weight(&self, run: Run) -> usize {
        weight_of(&self.old[run.in_old()])
    }

    /// Those of `runs` that stayed in place: the rest have moved past them.
    pub fn in_place(&self, runs: &[Run]) -> Vec<Run> {
        let chain = heaviest_chain(runs.iter().map(|&run| (run.old, run.new, self.weight(run))));
        chain.into_iter().map(|index| runs[index]).collect()
    }

    fn link_one(&mut self, old: usize, new: usize) {
        let are_free = self.partners[old].is_none() && !self.taken[new];
        if are_free && self.old[old].key == self.new[new].key {
            self.partners[old] = Some(new as u32);
            self.taken[new] = true;
        }
    }
}
