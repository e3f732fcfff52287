use markdown_mcp_engine::document::Document;
use markdown_mcp_engine::formats::comment_target;
use markdown_mcp_engine::formats::monoleaf::{import, known_id, with_thread, without_thread};
use proptest::prelude::*;
use shared::wire::{RevisionId, Thread, ThreadStatus};

use crate::{parse, seeded, text_of};

const PAYLOAD: &str =
    r#"<!--c:k7 {"resolved":false,"thread":[{"author":"A","ts":"T","text":"Why?"}]}-->"#;

fn threads(document: &Document, stored: Option<&Thread>) -> Vec<Thread> {
    import(document, &RevisionId(String::new()), |_| stored)
}

fn thread() -> Thread {
    threads(&parse(PAYLOAD), None).remove(0)
}

fn commented(text: &str, search: &str) -> String {
    let document = parse(text);
    let range = comment_target(&document, search).expect("one match");
    let written = with_thread(&document, &thread(), Some(range)).expect("a place for the thread");
    assert_eq!(without_thread(&written, "k7"), text);
    let anchors = written.text().replace("<!--c:k7s-->", "«").replace("<!--c:k7e-->", "»");
    anchors.replace(PAYLOAD, "P")
}

#[test]
fn anchors_go_where_they_break_nothing() {
    for (text, search, expected) in [
        ("Retry three times.\n", "three", "Retry «three» times.\n\nP\n"),
        ("## Plan\r\n", "## Plan\n", "## «Plan»\r\n\r\nP\r\n"),
        ("> - [ ] Ship it", "- [ ] Ship", "> - [ ] «Ship» it\n\nP"),
        ("Run `make all`.\n", "make", "Run «`make all`».\n\nP\n"),
        ("A {++new word++}.\n", "word", "A {++new «word»++}.\n\nP\n"),
        ("| a |\n|---|\n| b |\n", "| b |", "| a |\n|---|\n| «b» |\n\nP\n"),
        ("a[^1]\n\n[^1]: Note\n", "[^1]: Note", "a[^1]\n\n[^1]: «Note»\n\nP\n"),
        ("[a]\n\n[a]: b.md\n", "b.md", "[a]\n\n[a]: b.md\n\nP\n"),
        ("a\n\n---\n", "---", "a\n\n---\n\nP\n"),
        ("```\nmake all\n```\n", "make", "```\nmake all\n```\n\nP\n"),
    ] {
        assert_eq!(commented(text, search), expected);
    }
    assert!(with_thread(&parse("```\nnever closed\n"), &thread(), None).is_err());
}

#[test]
fn every_item_of_a_long_list_takes_anchors() {
    let list: String =
        (0..120).map(|n| format!("- Item number {n} of a list that is long.\n")).collect();
    for n in 0..120 {
        assert!(commented(&list, &format!("number {n} ")).contains(&format!("«number {n}»")));
    }
}

#[test]
fn bare_anchors_and_bare_payloads_are_threads_and_examples_in_code_are_not() {
    let text = format!(
        "a <!--c:bases-->b<!--c:basee-->\n\n{PAYLOAD}\n\n```\n{}\n```\n",
        PAYLOAD.replace("k7", "x")
    );
    let found = threads(&parse(&text), None);
    let quotes: Vec<_> =
        found.iter().map(|it| (&*it.id, it.anchor.as_ref().map(|at| &*at.quote))).collect();
    assert_eq!(quotes, [("base", Some("b")), ("k7", None)]);
}

#[test]
fn a_stale_copy_of_the_file_loses_no_reply() {
    let answered = PAYLOAD.replace("}]", r#"},{"author":"B","ts":"U","text":"Because."}]"#);
    let ours = threads(&parse(&answered), None).remove(0);
    assert_eq!(threads(&parse(PAYLOAD), Some(&ours)), []);
    assert_eq!(threads(&parse(&answered), Some(&thread()))[0].replies, ours.replies);
}

#[test]
fn unknown_keys_survive_a_rewrite() {
    let text = PAYLOAD.replace("]}", r#"],"colour":1}"#).replace(r#""ts""#, r#""mood":2,"ts""#);
    let resolved = Thread { status: ThreadStatus::Resolved, ..thread() };
    let written = with_thread(&parse(&text), &resolved, None).unwrap();
    assert_eq!(**written.text(), text.replace("false", "true"));
}

#[test]
fn an_id_is_known_in_every_spelling() {
    for given in ["k7qs", "[k7qs]", "c:k7qs", "k7qss", "<!--c:k7qse-->", " k7qs "] {
        assert_eq!(known_id(given, |id| id == "k7qs" || id == "k7q"), Some("k7qs"), "{given}");
    }
}

const COMMENT: &[&str] =
    &["-", "--", "-->", "<!--", "\\", "\"", "\n", "\r", "`", "{++", "++}", "é", "\u{2028}", "$"];
const MARKUP: &[&str] = &[
    "<!--c:as-->",
    "<!--c:ae-->",
    "<!--c:a ",
    "-->",
    "{",
    "}",
    "\"thread\":",
    "[",
    "]",
    "1",
    "null",
    "<!--c:a {\"thread\":[1,{\"text\":2}]}-->",
    PAYLOAD,
    "\n",
    "\n\n",
    "word ",
    "`",
    "# ",
    "**",
    "迁",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_comment_reads_back(comment in text_of(COMMENT, 10)) {
        let thread = Thread { comment: format!("x{comment}"), ..thread() };
        let written = with_thread(&parse("Text.\n"), &thread, Some((0..4).into())).unwrap();
        prop_assert_eq!(written.text().lines().count(), 3);
        prop_assert_eq!(written.text().matches("--").count(), 6);
        prop_assert_eq!(&threads(&written, None)[0].comment, &thread.comment);
    }

    #[test]
    fn whatever_is_read_is_stable_once_written_back(text in text_of(MARKUP, 12)) {
        let document = parse(&text);
        for thread in threads(&document, None) {
            let Ok(written) = with_thread(&document, &thread, None) else { continue };
            let again = threads(&written, None).into_iter().find(|it| it.id == thread.id).unwrap();
            prop_assert_eq!(again.comment, thread.comment);
            prop_assert!(without_thread(&written, &thread.id).len() < written.text().len());
        }
    }
}
