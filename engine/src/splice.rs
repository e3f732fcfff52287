//! The edits that turn one list into another: how blocks, and all that lies over them, reach a page.

use std::hash::Hash;

use imara_diff::{Algorithm, Diff, InternedInput};
use shared::wire::Splice;

pub fn splices<T: Hash + Eq + Clone>(old: &[T], new: &[T]) -> Vec<Splice<T>> {
    splices_by(old, new, |item| item, T::clone)
}

/// Compares items by `key`, and sends those that are new as `wire` makes them.
pub fn splices_by<'a, T, K: Hash + Eq, W>(
    old: &'a [T],
    new: &'a [T],
    key: impl Fn(&'a T) -> K,
    wire: impl Fn(&T) -> W,
) -> Vec<Splice<W>> {
    // Trimming first keeps the hashing to the size of the edit.
    let same = |(a, b): &(&'a T, &'a T)| key(a) == key(b);
    let head = old.iter().zip(new).take_while(same).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);

    let mut input = InternedInput::default();
    input.update_before(old.iter().map(&key));
    input.update_after(new.iter().map(&key));
    Diff::compute(Algorithm::Myers, &input)
        .hunks()
        .map(|hunk| Splice {
            at: head + hunk.after.start as usize,
            remove: hunk.before.len(),
            insert: new[hunk.after.start as usize..hunk.after.end as usize]
                .iter()
                .map(&wire)
                .collect(),
        })
        .collect()
}
