//! The exact edits between two texts, in whole words.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::Passage;
use super::sequence::common_runs;
use super::words::{is_attached, is_cjk};

/// Replacing each `before` in `old` with its `after` from `new` gives exactly `new`.
///
/// Words end at white space, and each Chinese or Japanese character is one. Changed words that
/// follow each other make one passage. The passages are in order and do not touch.
pub fn word_diff(old: &str, new: &str) -> Vec<Passage> {
    let (old_words, new_words) = (spaced_words(old), spaced_words(new));
    let keys = |text: &str, words: &[Range<usize>]| -> Vec<u64> {
        words.iter().map(|word| xxh3_64(text[word.clone()].as_bytes())).collect()
    };
    let kept = common_runs(&keys(old, &old_words), &keys(new, &new_words))
        .into_iter()
        .flat_map(|run| run.pairs())
        .map(|(at, other)| (old_words[at].clone(), new_words[other].clone()))
        .filter(|(before, after)| old[before.clone()] == new[after.clone()]);

    let mut passages = Vec::new();
    let mut reached = (0, 0);
    for (before, after) in kept.chain([(old.len()..old.len(), new.len()..new.len())]) {
        let (was, is) = (&old[reached.0..before.start], &new[reached.1..after.start]);
        if was != is {
            let head = shared_space(was.chars(), is.chars());
            let head = head - usize::from(was[..head].ends_with('\r'));
            let tail = shared_space(was[head..].chars().rev(), is[head..].chars().rev());
            let cuts_line_ending = |text: &str| {
                let (kept, shared) = text.split_at(text.len() - tail);
                kept.ends_with('\r') && shared.starts_with('\n')
            };
            let tail = tail - usize::from(cuts_line_ending(was) || cuts_line_ending(is));
            passages.push(Passage {
                before: (reached.0 + head..before.start - tail).into(),
                after: (reached.1 + head..after.start - tail).into(),
            });
        }
        reached = (before.end, after.end);
    }
    passages
}

fn spaced_words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut after_cjk = false;
    for (at, character) in text.char_indices().filter(|(_, it)| !it.is_whitespace()) {
        let end = at + character.len_utf8();
        let joins = is_attached(character) || !(after_cjk || is_cjk(character));
        match words.last_mut() {
            Some(word) if word.end == at && joins => word.end = end,
            _ => words.push(at..end),
        }
        after_cjk = is_cjk(character) || after_cjk && is_attached(character);
    }
    words
}

/// The bytes of white space that both begin with.
fn shared_space(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
    old.zip(new).take_while(|(a, b)| a == b && a.is_whitespace()).map(|(a, _)| a.len_utf8()).sum()
}
