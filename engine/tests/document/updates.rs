use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use markdown_mcp_engine::document::{Block, Document};
use markdown_mcp_engine::patch::{Instalment, changes, from_empty};
use proptest::prelude::*;
use shared::wire::{self, Splice};

use crate::generated::{config, edit, fragments, long_document};
use crate::{parse, sample};

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn updates_of_long_documents_equal_a_parse(
        text in long_document(),
        saves in prop::collection::vec(prop::collection::vec(edit(), 1..3), 1..4),
    ) {
        let mut document = parse(&text);
        for edits in saves {
            let text = edits.iter().fold(document.text().to_string(), |text, edit| edit.apply(&text));
            document = check_update(&document, &text);
        }
    }

    #[test]
    fn text_written_bit_by_bit_equals_a_parse(parts in prop::collection::vec(fragments(6), 1..12)) {
        let mut document = parse("");
        for part in parts {
            document = check_update(&document, &format!("{}{part}", document.text()));
        }
    }
}

#[test]
fn real_revisions_equal_a_parse() {
    for number in (1..=33).step_by(4) {
        let [before, after] =
            ["before", "after"].map(|it| format!("revisions/{number:03}/{it}.md"));
        let (Some(before), Some(after)) = (sample(&before), sample(&after)) else { return };
        crate::positions::check_source_map(&check_update(&parse(&before), &after));
    }
}

#[test]
fn a_one_word_edit_sends_under_a_kilobyte() {
    let lines =
        |line: &str| (0..400).map(|at| line.replace('@', &at.to_string())).collect::<String>();
    for text in [
        lines("## Step @\n\nDrain node @ and **wait** for [the queue][q].\n\n") + "[q]: queue.md\n",
        lines("- [ ] Drain node @ and wait for `the queue`\n"),
        lines("1. Drain node @ and wait\n\n"),
        "| a | b | c |\n|---|:-:|--:|\n".to_owned() + &lines("| Drain node @ | wait | 12 |\n"),
        "```sh\n".to_owned() + &lines("drain \"node @ \" && wait\n") + "```\n",
    ] {
        let document = parse(&text);
        let mut sizes: Vec<usize> = (100..120)
            .map(|at| text.replacen(&format!("node {at} "), &format!("host {at} "), 1))
            .map(|edited| patch_bytes(&document, &edited))
            .collect();
        sizes.sort_unstable();
        // An edit that makes or unmakes a cut moves the next few cuts too.
        assert!(sizes[0] > 0 && sizes[15] < 850, "{sizes:?} for {:?}", &text[..40]);
    }
}

#[test]
fn an_inserted_row_leaves_far_pieces_alone() {
    let rows: String = (0..2000).map(|at| format!("| row {at} | cell |\n")).collect();
    let text = format!("| a | b |\n|---|---|\n{rows}");
    let edited = text.replace("| row 50 |", "| new | row |\n| row 50 |");
    assert!(patch_bytes(&parse(&text), &edited) < 6000);
}

#[test]
fn identical_paragraphs_keep_their_ids() {
    let half = "Same.\n\n".repeat(2500);
    let document = parse(&half.repeat(2));
    for middle in ["Other.\n\n", "Same.\n\n"] {
        assert!(patch_bytes(&document, &format!("{half}{middle}{half}")) < 200);
    }
}

#[test]
fn moved_sections_keep_their_ids() {
    let section = |at: usize| format!("## Part {at}\n\n{}\n\n", format!("Text {at}. ").repeat(40));
    let before = parse(&(0..100).map(section).collect::<String>());
    let after = check_update(&before, &(50..100).chain(0..50).map(section).collect::<String>());
    let ids = |it: &Document| it.blocks().iter().map(|block| block.id).collect::<HashSet<_>>();
    assert_eq!(ids(&before), ids(&after));
}

#[test]
fn far_edits_reach_links_footnotes_and_marks() {
    let middle = "Text.\n\n".repeat(500);
    let text = format!("See [it] and[^b] {{++this.\n\n{middle}");
    let document = check_update(&parse(&text), &format!("{text}++}}\n\n[IT]: /x\n\n[^b]: Note."));
    let first = document.blocks()[0].html();
    assert!(first.starts_with("<p>See <a href=\"/x\">it</a> and<sup"), "{first}");
    assert!(first.ends_with("<ins class=\"critic\">this.</ins></p>"), "{first}");
    assert_eq!(check_update(&document, &text).blocks()[0].text(), "See [it] and[^b] {++this.");
}

#[test]
fn code_that_begins_in_a_mark_is_parsed_with_that_mark() {
    let text = format!("{{==\n```\n==}}\n{}{{++a++}}\n", "a line of code\n".repeat(200));
    assert_eq!(check_update(&parse(&text), &format!("{text}more")).critic_marks().len(), 2);
}

#[test]
fn a_word_in_a_huge_block_and_a_long_document_both_reach_a_page() {
    let line = "🚀 größer ".repeat(20_000);
    let old = parse(&format!("{line}one {line}"));
    assert!(patch_bytes(&old, &format!("{line}two {line}")) < 200);
    check_update(&old, &format!("{line}🚁 {line}"));

    let numbered = |word| {
        (0..9_000).map(|n| format!("{word} {n} {}\n\n", "filler ".repeat(9))).collect::<String>()
    };
    let old = parse(&numbered("Old"));
    let new = check_update(&old, &numbered("New"));
    assert!(changes(old.blocks(), new.blocks()).len() > 2);
    let mut page = Vec::new();
    receive(&mut page, &from_empty(new.blocks(), Some(new.blocks()[5_000].id)));
    assert!(page.into_iter().eq(new.blocks().iter().map(Block::wire)));
}

/// Applies patches as a page does.
fn receive(page: &mut Vec<wire::Block>, instalments: &[Instalment]) {
    for mut splices in instalments.iter().map(Instalment::splices) {
        let held: HashMap<_, _> = page.iter().map(|block| (block.id, block.html.clone())).collect();
        for block in splices.iter_mut().flat_map(|splice| &mut splice.insert) {
            let Some(like) = block.like.take() else { continue };
            let old: Vec<u16> = held[&like.block].encode_utf16().collect();
            let text = |units| String::from_utf16(units).expect("whole characters");
            let (head, tail) = (text(&old[..like.head]), text(&old[old.len() - like.tail..]));
            block.html = format!("{head}{}{tail}", block.html).into();
        }
        for Splice { at, remove, insert } in splices {
            page.splice(at..at + remove, insert);
        }
    }
}

fn patch_bytes(old: &Document, text: &str) -> usize {
    let new = old.update(Arc::new(text.to_owned())).expect("an update");
    let patches: Vec<_> =
        changes(old.blocks(), new.blocks()).iter().map(Instalment::splices).collect();
    serde_json::to_string(&patches).expect("JSON").len()
}

/// The update equals a parse in all but ids, and its patch brings a page to the same blocks.
fn check_update(old: &Document, text: &str) -> Document {
    let (updated, parsed) =
        (old.update(Arc::new(text.to_owned())).expect("an update"), parse(text));
    let (ours, expected) = (described(&updated), described(&parsed));
    let difference = ours.iter().zip(&expected).find(|(a, b)| a != b);
    assert!(ours == expected, "{difference:#?}\nfrom {:?}\nto {text:?}", old.text());

    let mut page: Vec<_> = old.blocks().iter().map(Block::wire).collect();
    receive(&mut page, &changes(old.blocks(), updated.blocks()));
    let afresh = parsed.blocks().iter().map(|block| (block.html(), block.continues()));
    assert!(page.iter().map(|block| (&*block.html, block.continues)).eq(afresh));
    let ids: HashSet<_> = page.iter().map(|block| block.id.0).filter(|id| *id < 1 << 53).collect();
    assert_eq!(ids.len(), page.len());
    updated
}

fn described(document: &Document) -> Vec<String> {
    let mut lines: Vec<String> = (document.blocks().iter().enumerate())
        .map(|(index, block)| {
            let at = |offset| wire::Position { index, offset: block.point(offset).offset };
            format!("{block:?} {:?}", document.source_range(at(0), at(block.text().len())))
        })
        .collect();
    lines.extend(document.headings().iter().map(|it| format!("{} {:?}", it.slug, it.source)));
    lines.extend(document.links().chain(document.images()).map(|it| format!("{it:?}")));
    lines.extend(document.figures().map(|it| format!("{it:?}")));
    lines.push(format!("{:?} {:?}", document.critic_marks(), document.thread_markup()));
    lines.push(format!("{:?} {:?}", document.front_matter(), document.unclosed_fence()));
    lines.push(format!("{:?}", document.literal_ranges()));
    lines
}
