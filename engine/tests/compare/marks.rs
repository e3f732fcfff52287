//! Each mark is shown as `kind «text under it» was «old text»`.

use markdown_mcp_engine::compare::{change_marks, changed_passages, section_contents};
use markdown_mcp_engine::document::Document;
use proptest::prelude::*;
use shared::wire::{ChangeMark, Point};

use crate::hostile::scrambled;
use crate::properties::{config, odd_revisions};
use crate::text;

fn parse(source: &str) -> Document {
    Document::parse(text(source)).unwrap()
}

/// Counts UTF-16 units through the whole rendered text.
fn offset(document: &Document, point: Point) -> usize {
    let index = document.blocks().iter().position(|block| block.id == point.block).unwrap();
    let units = |at: usize| document.blocks()[at].text().encode_utf16().count();
    assert!(point.offset.0 as usize <= units(index));
    (0..index).map(units).sum::<usize>() + point.offset.0 as usize
}

fn shown(document: &Document, mark: &ChangeMark) -> String {
    let all: Vec<u16> = document.blocks().iter().flat_map(|it| it.text().encode_utf16()).collect();
    let (start, end) = (offset(document, mark.span.start), offset(document, mark.span.end));
    let under = match String::from_utf16(&all[start..end]).unwrap() {
        under if under.is_empty() => {
            format!("before {}", String::from_utf16_lossy(&all[end..all.len().min(end + 4)]).trim())
        }
        under => format!("«{under}»"),
    };
    let was = if mark.was.is_empty() { String::new() } else { format!(" was «{}»", mark.was) };
    format!("{:?} {}{was}", mark.kind, under.trim())
}

#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    let (old, new) = (parse(old), parse(new));
    let marks: Vec<_> = change_marks(&old, &new).iter().map(|mark| shown(&new, mark)).collect();
    assert_eq!(marks, expected);
    assert_eq!(changed_passages(&old, &new).is_empty(), expected.is_empty());
}

fn digests(source: &str) -> Vec<u64> {
    section_contents(&parse(source)).iter().map(|section| section.digest).collect()
}

#[track_caller]
fn check_unmarked(old: &str, new: &str) {
    check(old, new, &[]);
    assert_eq!(digests(&format!("# A\n\n{old}")), digests(&format!("# A\n\n{new}")));
}

#[track_caller]
fn check_restyle(old: &str, new: &str, expected: &str) {
    check(old, new, &[expected]);
    assert_ne!(digests(&format!("# A\n\n{old}")), digests(&format!("# A\n\n{new}")));
}

#[test]
fn marks_words_in_every_kind_of_block() {
    check("Retry 🚀 three times.", "Retry 🚀 five times.", &["Replaced «five» was «three»"]);
    check("Retry it.", "Retry it twice.", &["Inserted «twice»"]);
    check(
        "Retry it twice, then stop.",
        "Retry it, then stop.",
        &["Deleted before , th was «twice»"],
    );
    check("- one\n- two\n", "- one\n- and a half\n- two\n", &["Inserted «and a half»"]);
    check(
        "|a|b|\n|-|-|\n|x|4|\n|y|4|\n",
        "|a|b|\n|-|-|\n|x|4|\n|y|8|\n",
        &["Replaced «8» was «4»"],
    );
    check("```\nrun(1);\n```\n", "```\nrun(2);\n```\n", &["Replaced «2» was «1»"]);
    check("迁移需要停机两小时。", "迁移需要排队两小时。", &["Replaced «排队» was «停机»"]);
    check("ノードを止める。", "ノードを必ず止める。", &["Inserted «必ず»"]);
}

#[test]
fn deleted_blocks_leave_their_text() {
    check(
        "One.\n\n## Two\n\nThree.\n\nFour.",
        "One.\n\nFour.",
        &["Deleted before Four was «Two\nThree.»"],
    );
    check("One.\n\nTwo.", "One.", &["Deleted before was «Two.»"]);
    check("- one\n- two\n- three", "- one\n- three", &["Deleted before thre was «two»"]);
    assert_eq!(change_marks(&parse("One."), &parse("")), []);
}

#[test]
fn images_and_rules_count_as_words() {
    check(
        "See ![](a.png) here.",
        "See ![](b.png) here.",
        &["Replaced before her was «[image a.png]»"],
    );
    check("One.\n\nTwo.", "One.\n\n---\n\nTwo.", &["Inserted before Two."]);
}

#[test]
fn a_moved_block_reads_as_moved() {
    let (short, long) =
        ("Drain the old node first.\n\n", "Then wait for every open request to end by itself.\n\n");
    check(
        &format!("{short}{long}"),
        &format!("{long}{short}"),
        &["Moved «Drain the old node first.»"],
    );
    check(
        &format!("{short}{long}"),
        &format!("{long}{}", short.replace("first", "last")),
        &["Moved «Drain the old node»", "Replaced «last» was «first»", "Moved «.»"],
    );
    check(
        "- milk\n- eggs and ham\n- bread\n",
        "- eggs and ham\n- bread\n- milk\n",
        &["Moved «milk»"],
    );
}

#[test]
fn wrapping_and_thread_markup_mark_nothing() {
    check_unmarked(
        "Drain the\nnode, then **wait\nhere**.\n",
        "Drain\nthe node,\nthen **wait here**.\r\n",
    );
    check_unmarked("> - Drain the\n>   node.\n", "> * Drain\n>   the node.\n");
    check_unmarked("先に\nノードを Pod ごと空にする。", "先にノードを Pod\nごと空に\nする。");
    check_unmarked("|a|b|\n|-|-|\n|1|2|\n", "| a | b |\n|---|---|\n| 1 | 2 |\n");
    check_unmarked(
        "Retry three times.\n",
        "<!--c:k7q2s-->Retry three<!--c:k7q2e--> times.\n\n<!--c:k7q2 {\"thread\":[]}-->\n",
    );
}

#[test]
fn it_does_not_matter_where_long_blocks_are_cut() {
    let list = |gap| (0..300).map(|at| format!("1. Step {at}{gap}is next.\n")).collect::<String>();
    check_unmarked(&list(" "), &list("\n   "));
    let code: String =
        (0..400).map(|at| format!("  run({at});\n{}", "\n".repeat(at % 3))).collect();
    let added = "setup(); ".repeat(30);
    let (old, new) = (format!("```\n{code}```"), format!("```\n{added}\n{code}```"));
    check(&old, &new, &[&format!("Inserted «{}»", added.trim())]);
}

#[test]
fn marks_what_is_not_words() {
    check_restyle("See [it](a.md).", "See [it](b.md).", "Restyled «it» was «link to a.md»");
    check_restyle(
        "- [ ] Ship\n- [ ] Rest",
        "- [x] Ship\n- [ ] Rest",
        "Restyled «Ship» was «unchecked»",
    );
    check_restyle("## Costs", "### Costs", "Restyled «Costs» was «heading level 2»");
    check_restyle("Do not ship.", "Do **not** ship.", "Restyled «not» was «not bold»");
    check_restyle("- a\n- b\n", "- a\n  - b\n", "Restyled «b» was «bulleted list level 1»");
    check_restyle("Stop. Go on.", "Stop.\n\nGo on.", "Restyled «Go» was «on the same line»");
}

#[test]
fn white_space_counts_in_code() {
    let code = |text| format!("```\n{text}\n```\n");
    check_restyle(
        &code("if a:\n  b\nc"),
        &code("if a:\n  b\n  c"),
        "Restyled «c» was «spaced differently»",
    );
    check_restyle("`rm -r /tmp`", "`rm -r / tmp`", "Restyled «tmp» was «spaced differently»");
}

#[test]
fn a_rewrite_makes_a_bounded_number_of_marks() {
    let old = scrambled(1, 40_000, 5000, 20);
    let marks = change_marks(&parse(&old), &parse(&old.replace("0 ", "0x ")));
    assert_eq!(marks.len(), 2000);
    assert!(marks.iter().all(|mark| mark.span.start.block == mark.span.end.block));
}

#[test]
fn an_edit_changes_only_its_own_sections_digest() {
    let plan = "Intro.\n\n# A\n\nOne.\n\n## B\n\nTwo.\n\n# C\n\nThree.\n";
    for edited in ["Second.", "Two.\n\n<!-- and more -->"] {
        let (old, new) = (digests(plan), digests(&plan.replace("Two.", edited)));
        assert_eq!([0, 1, 2].map(|at| old[at] == new[at]), [true, false, true]);
    }
    assert_eq!(&plan[section_contents(&parse(plan))[1].source.bytes()], "## B\n\nTwo.\n\n");
}

#[test]
fn passages_are_whole_blocks() {
    let old = "We use one red car.\n\nIt is kept at home.\n\nSame.\n\nGone.\n\nEnd.\n";
    let new = "We use two red cars.\n\nIt is kept at work.\n\nNew.\n\nSame.\n\nEnd.\n";
    let passages = changed_passages(&parse(old), &parse(new));
    let texts: Vec<_> =
        passages.iter().map(|it| (&old[it.before.bytes()], &new[it.after.bytes()])).collect();
    assert_eq!(
        texts,
        [
            ("We use one red car.", "We use two red cars."),
            ("It is kept at home.", "It is kept at work."),
            ("", "New."),
            ("Gone.", ""),
        ]
    );
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn marks_lie_in_order_on_any_text((old, new) in odd_revisions()) {
        let (before, after) = (parse(&old), parse(&new));
        prop_assert_eq!(change_marks(&after, &parse(&new)), []);
        let marks = change_marks(&before, &after);
        for mark in &marks {
            shown(&after, mark);
        }
        prop_assert!(marks.iter().map(|mark| offset(&after, mark.span.start)).is_sorted());
        let letters = |document: &Document| -> String {
            document.blocks().iter().flat_map(|block| block.text().matches(char::is_alphanumeric)).collect()
        };
        prop_assert!(!marks.is_empty() || after.blocks().is_empty() || letters(&before) == letters(&after));
        for passage in changed_passages(&before, &after) {
            prop_assert!(old.get(passage.before.bytes()).and(new.get(passage.after.bytes())).is_some());
        }
        prop_assert_eq!(section_contents(&after).len(), after.headings().len());
    }
}
