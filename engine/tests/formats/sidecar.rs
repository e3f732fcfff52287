use markdown_mcp_engine::formats::sidecar::{Sidecar, locate_selectors, path_for};
use markdown_mcp_engine::formats::units::Units;
use proptest::prelude::*;
use serde_json::json;
use shared::wire::{RevisionId, SectionStatus, Thread, ThreadStatus};

use crate::{parse, seeded, text_of};

const PLAN: &str = "# Plan\n\n🚀 Retry three times, **three** at most.\n";

fn sidecar(yaml: &str) -> Sidecar {
    Sidecar::parse(yaml).expect("valid YAML")
}

fn threads(now: &Sidecar, base: Option<&Sidecar>, ours: Option<&Thread>) -> Vec<Thread> {
    now.threads_since(base, &parse(PLAN), &RevisionId(String::new()), |_| ours)
}

#[test]
fn the_suffix_replaces_any_markdown_extension() {
    for name in ["a.b.md", "a.b.markdown", "a.b.MD", "a.b.mdx"] {
        assert_eq!(path_for(name.as_ref()).to_str(), Some("a.b.annotations.yaml"));
    }
}

#[test]
fn both_shapes_count_in_utf16_and_a_repeated_quote_stays_where_it_was() {
    let position =
        |column| json!({"startLine": 3, "startColumn": column, "endLine": 3, "endColumn": column});
    for (selectors, expected) in [
        (json!({"range": {"start": 17, "end": 22}}), Some(19..24)),
        (json!({"position": position(10), "quote": {"exact": "three"}}), Some(19..24)),
        (json!({"position": position(23), "quote": {"exact": "three"}}), Some(34..39)),
        (
            json!({"range": {"start": 17, "end": 22}, "quote": {"exact": "three", "prefix": "**"}}),
            Some(34..39),
        ),
        (json!({"position": position(1), "quote": {"exact": "three at"}}), Some(34..44)),
        (json!({"range": {"start": 17, "end": 22}, "quote": {"exact": "seven"}}), None),
    ] {
        assert_eq!(
            locate_selectors(&parse(PLAN), &selectors),
            expected.map(Into::into),
            "{selectors}"
        );
    }
}

#[test]
fn ids_are_text_and_unique() {
    let read = sidecar("annotations: [{id: 00123456}, {id: 42}, {id: '42'}]");
    let ids: Vec<String> = threads(&read, None, None).into_iter().map(|it| it.id).collect();
    assert_eq!(ids, ["00123456", "42", "42-2"]);
}

#[test]
fn changes_on_both_sides_are_merged() {
    let with = |fields: &str| sidecar(&format!("annotations: [{{id: a, comment: Low, {fields}}}]"));
    let base = with("replies: [{author: A, comment: one}]");
    let mut ours = threads(&base, None, None).remove(0);
    ours.status = ThreadStatus::Resolved;
    let theirs = with("replies: [{author: B, comment: two}]");
    let merged = threads(&theirs, Some(&base), Some(&ours)).remove(0);
    assert_eq!(merged.status, ThreadStatus::Resolved);
    assert_eq!(merged.replies.iter().map(|it| &*it.comment).collect::<Vec<_>>(), ["two"]);
}

#[test]
fn equal_headings_take_their_statuses_in_order() {
    let read = sidecar(
        "sections: [{heading: A, level: 2, status: pending}, {heading: A, level: 2, status: rejected}]",
    );
    assert_eq!(
        read.sections_since(None, &parse("# A\n## A\n## A\n")),
        [(2, SectionStatus::Rejected)]
    );
}

#[test]
fn what_is_no_sidecar_is_refused() {
    for yaml in [
        "",
        "text",
        "- a",
        "annotations: 3",
        "annotations: [3]",
        "schema_version: 3",
        "a: [",
        "a: 1\na: 2",
    ] {
        assert!(Sidecar::parse(yaml).is_err(), "{yaml:?}");
    }
}

const TEXT: &[&str] = &[
    "a",
    " ",
    "\n",
    "\r",
    "\t",
    ": ",
    "#",
    "-",
    "'",
    "\"",
    "\\",
    "0",
    "1e3",
    "1234e567",
    "null",
    "no",
    "~",
    "🚀",
    "\u{FEFF}",
    "\u{85}",
    "\u{0}",
    "2026-05-01T09:30:00.000Z",
    "<<",
    "*",
    "&",
    "|",
    "---",
];
const FIELDS: &[&str] = &[
    "\n  - id: a",
    "\n  - {}",
    "\n    range: {start: 9, end: 99999999999}",
    "\n    range: {start: 9, end: 3}",
    "\n    selectors: 3",
    "\n    replies: [1, {author: 2}]",
    "\n    replies: x",
    "\n    status: [a]",
    "\n    selectors: {position: {startLine: 3, startColumn: 2, endLine: 0, endColumn: 0}}",
    "\n    quote: {exact: three, prefix: 🚀🚀🚀🚀🚀🚀🚀, suffix: 7}",
    "\n    quote: []",
    "\n    anchor: *a",
    "\n",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_survives_the_yaml(text in text_of(TEXT, 5)) {
        let read: Sidecar = serde_json::from_value(json!({"source": text, "x": {&text: [&text]}})).unwrap();
        prop_assert_eq!(sidecar(&read.to_yaml().unwrap()), read);
    }

    #[test]
    fn odd_annotations_are_refused_or_anchored_within_the_text(fields in text_of(FIELDS, 6)) {
        if let Ok(read) = Sidecar::parse(&format!("annotations:\n  - id: a{fields}")) {
            for range in threads(&read, None, None).iter().filter_map(|it| it.anchor.as_ref()?.range) {
                prop_assert!(PLAN.get(range.bytes()).is_some());
            }
        }
    }

    #[test]
    fn units_agree_with_utf16(text in text_of(&["a", "é", "迁", "🚀", "\n", "\r\n"], 400)) {
        let units = Units::of(&text);
        for (offset, _) in text.char_indices().step_by(7) {
            let range = (offset..text.len()).into();
            prop_assert_eq!(units.unit_at(offset), text[..offset].encode_utf16().count());
            prop_assert_eq!(units.range(units.region(range)), range);
        }
    }
}
