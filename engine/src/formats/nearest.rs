//! The passage that most resembles a text which was not found, for the error message.

use std::collections::HashSet;

use shared::wire::ByteRange;

use crate::document::lines::{line_end, line_start};

const GRAM: usize = 3;
const BUCKETS: usize = 1 << 16;
/// How far the passage may grow on each side to end on whole words.
const WORD_BYTES: usize = 24;

/// Slides a window over `text` and counts the trigrams that it shares with `wanted`, so the time
/// is linear in both. `None` if not even a third of them are shared anywhere.
pub fn nearest(text: &str, wanted: &str) -> Option<ByteRange> {
    let width = wanted.len().checked_sub(GRAM)? + 1;
    let mut missing = vec![0i32; BUCKETS];
    for gram in wanted.as_bytes().windows(GRAM) {
        missing[bucket(gram)] += 1;
    }
    let bytes = text.as_bytes();
    let (mut shared, mut best) = (0, (0, 0));
    for (at, gram) in bytes.windows(GRAM).enumerate() {
        if let Some(leaving) = at.checked_sub(width) {
            let count = &mut missing[bucket(&bytes[leaving..leaving + GRAM])];
            *count += 1;
            shared -= usize::from(*count > 0);
        }
        let count = &mut missing[bucket(gram)];
        shared += usize::from(*count > 0);
        *count -= 1;
        if shared > best.0 {
            best = (shared, at + GRAM);
        }
    }
    let (shared, end) = best;
    if shared * 3 < width {
        return None;
    }
    // The window may lie a little to one side. Its outermost shared trigrams show where `wanted`
    // would start and end.
    let grams = || wanted.as_bytes().windows(GRAM).map(bucket);
    let known: HashSet<usize> = grams().collect();
    let gram_at = |at: usize| bucket(&bytes[at..at + GRAM]);
    let mut places = (end.saturating_sub(wanted.len())..=end.checked_sub(GRAM)?)
        .filter(|&at| known.contains(&gram_at(at)));
    let first = places.next()?;
    let last = places.next_back().unwrap_or(first);
    let lead = grams().position(|gram| gram == gram_at(first))?;
    let trail = grams().rev().position(|gram| gram == gram_at(last))?;
    let start = first.saturating_sub(lead).max(line_start(text, first));
    let end = (last + GRAM + trail).min(line_end(text, last + GRAM));
    Some(whole_words(text, start, end))
}

fn bucket(gram: &[u8]) -> usize {
    let fold =
        |byte: &u8| if byte.is_ascii_whitespace() { b' ' } else { byte.to_ascii_lowercase() };
    let packed = gram.iter().fold(0u32, |packed, byte| packed << 8 | u32::from(fold(byte)));
    (packed.wrapping_mul(0x9E37_79B1) >> 16) as usize
}

fn whole_words(text: &str, start: usize, end: usize) -> ByteRange {
    let in_word = |byte: &&u8| !byte.is_ascii_whitespace();
    let before = text.as_bytes()[..start].iter().rev().take(WORD_BYTES).take_while(in_word).count();
    let after = text.as_bytes()[end..].iter().take(WORD_BYTES).take_while(in_word).count();
    (text.floor_char_boundary(start - before)..text.ceil_char_boundary(end + after)).into()
}
