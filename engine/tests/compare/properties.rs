use markdown_mcp_engine::compare::{search_anchor, word_diff};
use markdown_mcp_engine::source::replace_ranges;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use shared::wire::AnchorState;

use crate::{anchor, map};

const SCRAPS: &[&str] = &[
    "retry",
    "the",
    "node",
    "3.5",
    "it's",
    "a",
    " ",
    " ",
    " ",
    "  ",
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\t",
    "# ",
    "- ",
    "1. ",
    "> ",
    "|",
    "```",
    "**",
    ".",
    ",",
    "迁",
    "移",
    "。",
    "é",
    "e\u{301}",
    "🚀",
    "\u{200D}",
    "\u{FEFF}",
    "\u{3000}",
    "<!--c:ab1s-->",
    "<!--c:ab1e-->",
    "<!--c:",
    "-->",
    "\n<!--c:ab1 {}-->\n",
    "[a](b.md)",
    "![i](i.png)",
    "- [x] ",
    "\n---\n",
    "A sentence that is long enough to be told from the others.",
];

pub fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Odd text, and the same after some edits and a move.
pub fn odd_revisions() -> impl Strategy<Value = (String, String)> {
    let scraps = |most| prop::collection::vec(select(SCRAPS), 0..most);
    let edits = prop::collection::vec((any::<Index>(), 0..5usize, scraps(5)), 0..6);
    (scraps(120), edits, any::<Option<Index>>()).prop_map(|(old, edits, turn)| {
        let mut new = old.clone();
        for (at, remove, insert) in edits {
            let at = at.index(new.len() + 1);
            new.splice(at..(at + remove).min(new.len()), insert);
        }
        let turn = turn.map_or(0, |at| at.index(new.len() + 1));
        new.rotate_left(turn);
        (old.concat(), new.concat())
    })
}

/// Paragraphs of words that no other paragraph has.
fn paragraphs() -> impl Strategy<Value = Vec<Vec<String>>> {
    prop::collection::vec(4..40usize, 1..12).prop_map(|lengths| {
        let words = |(at, length)| (0..length).map(|word| format!("p{at}w{word}")).collect();
        lengths.into_iter().enumerate().map(words).collect()
    })
}

fn wrapped(paragraphs: &[Vec<String>], width: usize, ending: &str) -> String {
    let lines = |words: &Vec<String>| -> String {
        words.chunks(width).map(|line| line.join(" ") + ending).collect()
    };
    paragraphs.iter().map(|words| lines(words) + ending).collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn word_edits_rebuild_the_new_text((old, new) in odd_revisions(), copies in 1..12usize) {
        let (old, new) = (old.repeat(copies), new.repeat(copies));
        let passages = word_diff(&old, &new);
        let edits = passages.iter().map(|it| (it.before, &new[it.after.bytes()]));
        prop_assert_eq!(&replace_ranges(&old, edits), &new);
        prop_assert!(passages.windows(2).all(|pair| pair[0].before.end < pair[1].before.start));
    }

    #[test]
    fn any_anchor_lands_inside_any_text(
        (old, new) in odd_revisions(),
        ranges in prop::collection::vec((any::<Index>(), 0..60usize), 8),
    ) {
        let (unchanged, changed) = (map(&old, &old), map(&old, &new));
        for (start, length) in ranges {
            let start = start.index(old.len() + 1);
            let anchor = anchor(&old, start..start + length);
            prop_assert_eq!(unchanged.locate(&anchor).range, anchor.range);
            for found in [changed.locate(&anchor), search_anchor(&new, &anchor)] {
                prop_assert_eq!(found.range.is_none(), found.state == AnchorState::Outdated);
                prop_assert!(found.range.is_none_or(|range| new.get(range.bytes()).is_some()));
            }
        }
    }

    #[test]
    fn every_word_survives_shuffling_and_wrapping(
        (old, new) in paragraphs().prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle())),
        widths in (2..30usize, 2..30usize),
        ending in select(&["\n", "\r\n"][..]),
    ) {
        let (before, after) = (wrapped(&old, widths.0, "\n"), wrapped(&new, widths.1, ending));
        let map = map(&before, &after);
        for word in old.iter().flatten() {
            let (was, is) = (before.find(word).unwrap(), after.find(word).unwrap());
            let found = map.locate(&anchor(&before, was..was + word.len()));
            prop_assert_eq!(found.range, Some((is..is + word.len()).into()), "{}", word);
            prop_assert_eq!(found.state, AnchorState::Intact);
        }
    }
}

#[test]
fn word_edits_are_minimal() {
    let edits = |old: &'static str, new: &'static str| -> Vec<_> {
        word_diff(old, new)
            .iter()
            .map(|it| (&old[it.before.bytes()], &new[it.after.bytes()]))
            .collect()
    };
    assert_eq!(edits("wait 5 seconds", "wait 9 seconds"), [("5", "9")]);
    assert_eq!(edits("a **b** c d", "a *b* x d e"), [("**b** c", "*b* x"), ("", " e")]);
    assert_eq!(edits("迁移需要停机", "迁移无需停机"), [("", "无"), ("要", "")]);
    assert_eq!(edits("a\r\nb", "a\nb"), [("\r\n", "\n")]);
}
