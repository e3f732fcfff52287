//! Input on which a plain diff takes minutes. These end quickly or not at all.

use shared::wire::AnchorState;

use crate::{anchor, map};

/// Words from a vocabulary of the given size, in a fixed, scrambled order.
pub fn scrambled(seed: u64, count: usize, vocabulary: u64, line: usize) -> String {
    let mut state = seed;
    let word = |at: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        format!(
            "w{}{}",
            (state >> 33) % vocabulary,
            if at % line == line - 1 { "\n\n" } else { " " }
        )
    };
    (0..count).map(word).collect()
}

#[test]
fn a_huge_line_edited_at_both_ends_keeps_its_anchors() {
    for vocabulary in [1, 2, 5000] {
        let middle = scrambled(1, 60_000, vocabulary, usize::MAX);
        let (old, new) = (format!("first {middle}last"), format!("start! {middle}end"));
        let map = map(&old, &new);
        for (at, _) in old.match_indices('w').step_by(30) {
            assert_eq!(map.locate(&anchor(&old, at..at + 2)).range, Some((at + 1..at + 3).into()));
        }
    }
}

#[test]
fn a_full_rewrite_keeps_no_quote_that_it_lacks() {
    for (vocabulary, line) in [(3, usize::MAX), (3, 4), (300, 40), (50_000, 40)] {
        let (old, new) =
            (scrambled(1, 20_000, vocabulary, line), scrambled(2, 20_000, vocabulary, line));
        let map = map(&old, &new);
        let words = |text: &str| text.split_whitespace().collect::<String>();
        for (at, _) in old.match_indices('w').step_by(10) {
            let anchor = anchor(&old, at..at + 30);
            let found = map.locate(&anchor);
            if found.state == AnchorState::Intact {
                assert_eq!(words(&new[found.range.unwrap().bytes()]), words(&anchor.quote));
            }
        }
    }
}
