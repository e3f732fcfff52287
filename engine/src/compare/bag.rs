//! Words without their order, which tell how alike two passages are.

use super::words::{Word, weight_of};

pub struct Bag {
    sorted: Vec<(u64, usize)>,
    weight: usize,
}

impl Bag {
    pub fn of(words: &[Word]) -> Self {
        let mut sorted: Vec<_> = words.iter().map(|word| (word.key, word.weight)).collect();
        sorted.sort_unstable();
        Self { sorted, weight: weight_of(words) }
    }

    /// The shared part of both, in thousandths.
    pub fn likeness(&self, other: &Self) -> usize {
        // Sizes this far apart cannot be alike, and one huge unit is not walked for each small one.
        if self.weight.max(other.weight) > 4 * self.weight.min(other.weight) {
            return 0;
        }
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while mine < self.sorted.len() && theirs < other.sorted.len() {
            let ((key, weight), (other_key, _)) = (self.sorted[mine], other.sorted[theirs]);
            shared += if key == other_key { weight } else { 0 };
            mine += usize::from(key <= other_key);
            theirs += usize::from(other_key <= key);
        }
        2000 * shared / (self.weight + other.weight).max(1)
    }
}
