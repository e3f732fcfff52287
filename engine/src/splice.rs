//! The edits that turn one list into another: how blocks, and all that lies over them, reach a page.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use shared::wire::Splice;

use crate::compare::{common_runs, gaps};

/// Whole chunks compare many times faster than their bytes do.
const CHUNK: usize = 64;

pub fn splices<T: Hash + Eq + Clone>(old: &[T], new: &[T]) -> Vec<Splice<T>> {
    splices_by(old, new, |item| item, T::clone)
}

/// How many bytes two texts share at the start.
pub fn common_prefix(old: &[u8], new: &[u8]) -> usize {
    let chunks = old.as_chunks::<CHUNK>().0.iter().zip(new.as_chunks::<CHUNK>().0);
    let same = chunks.take_while(|(a, b)| a == b).count() * CHUNK;
    same + old[same..].iter().zip(&new[same..]).take_while(|(a, b)| a == b).count()
}

/// How many bytes two texts share at the start, and how many more at the end.
pub fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    let head = common_prefix(old, new);
    let (old, new) = (&old[head..], &new[head..]);
    let chunks =
        old.as_rchunks::<CHUNK>().1.iter().rev().zip(new.as_rchunks::<CHUNK>().1.iter().rev());
    let same = chunks.take_while(|(a, b)| a == b).count() * CHUNK;
    let bytes = old[..old.len() - same].iter().rev().zip(new[..new.len() - same].iter().rev());
    (head, same + bytes.take_while(|(a, b)| a == b).count())
}

/// Compares items by `key`, and sends those that are new as `wire` makes them.
pub fn splices_by<'a, T, K: Hash + Eq, W>(
    old: &'a [T],
    new: &'a [T],
    key: impl Fn(&'a T) -> K,
    wire: impl Fn(&'a T) -> W,
) -> Vec<Splice<W>> {
    // Trimming first keeps the hashing to the size of the edit.
    let same = |(a, b): &(&'a T, &'a T)| key(a) == key(b);
    let head = old.iter().zip(new).take_while(same).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);

    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let digests =
        |items: &'a [T]| items.iter().map(|item| hasher.hash_one(key(item))).collect::<Vec<_>>();
    let mut runs = common_runs(&digests(old), &digests(new));
    // Equal digests are not proof.
    runs.retain(|run| run.pairs().all(|(before, after)| key(&old[before]) == key(&new[after])));
    gaps(&runs, old.len(), new.len())
        .filter(|(before, after)| !before.is_empty() || !after.is_empty())
        .map(|(before, after)| Splice {
            at: head + after.start,
            remove: before.len(),
            insert: new[after].iter().map(&wire).collect(),
        })
        .collect()
}
