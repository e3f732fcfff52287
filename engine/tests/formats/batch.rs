use markdown_mcp_engine::formats::batch::layers::next_status;
use markdown_mcp_engine::formats::batch::{self, Outcome, plan, sanitise};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{parse, seeded, text_of};

/// The new text, or the first reason why there is none.
fn applied(text: &str, lines: &[Value]) -> String {
    let complete = |line: &Value| {
        let mut line = line.clone();
        line["file"] = json!(std::env::temp_dir().join("plan.md"));
        format!("{line}\n")
    };
    let planned = batch::parse(&lines.iter().map(complete).collect::<String>())
        .and_then(|items| plan(&parse(text), &items.iter().collect::<Vec<_>>()));
    match planned {
        Err(fault) => fault.message,
        Ok(plan) => match plan.outcomes.into_iter().next() {
            Some(Outcome::NotLocated { reason }) => reason,
            _ => plan.text,
        },
    }
}

fn replace(selected: &str, cursor: usize, new: &str) -> Value {
    json!({"type": "replace", "selected": selected, "cursor": cursor, "replacement": new})
}

fn comment(selected: &str, cursor: usize, comment: &str) -> Value {
    json!({"type": "comment", "selected": selected, "cursor": cursor, "comment": comment})
}

#[test]
fn a_selection_is_found_at_or_near_its_cursor_and_never_guessed() {
    let far = format!("{}three", "word ".repeat(60));
    for (text, cursor, expected) in [
        ("🚀 three three", 9, "🚀 three five"),
        ("🚀 one three", 0, "🚀 one five"),
        ("🚀 three three", 0, "it occurs more than once near the cursor"),
        (&far, 0, "it is not within 200 characters of the cursor"),
        ("nothing", 0, "it is not in the file"),
    ] {
        assert_eq!(applied(text, &[replace("three", cursor, "five")]), expected);
    }
    let older = json!({"type": "delete", "selected": "a", "before": "b ", "after": " c"});
    assert_eq!(applied("a **b** a c a", &[older]), "a **b**  c a");
}

#[test]
fn a_selection_across_formatting_leaves_no_half_of_it() {
    let partial = "it covers only part of a link, code, maths or a tracked change";
    for (text, selected, new, expected) in [
        ("Retry **three** times.", "Retry three times", "Stop", "Stop."),
        ("Retry **three** times.", "three times", "once", "Retry once."),
        ("Retry **three** times.", "Retry three", "Five", "Five times."),
        ("**Do retry** it now", "retry it", "stop", "**Do stop** now"),
        ("**Do retry** it now", "retry it", "", "**Do**  now"),
        ("Do *retry it* now", "Do retry", "Stop", "Stop *it* now"),
        ("See [the docs](a.md) now.", "the docs now", "below", "See below."),
        ("See [the docs](a.md) now.", "docs now", "x", partial),
        ("Call `sync` &amp; wait.", "sync & wait", "it", "Call it."),
        ("Go {~~up~>down~~} now.", "down now", "x", partial),
        ("Go {~~up~>down~~} now.", "updown", "x", partial),
        (
            "Go <!--c:ks-->far up<!--c:ke--> now.",
            "up now",
            "off",
            "Go <!--c:ks-->far off<!--c:ke-->.",
        ),
        ("one\r\ntwo", "one two", "a\nb", "a\r\nb"),
        (
            "| a | b |\n|---|---|\n",
            "a\tb",
            "",
            "it crosses table cells, so the edit would shift the columns",
        ),
        ("Pipe *a* | b.", "a | b", "c", "Pipe c."),
    ] {
        assert_eq!(applied(text, &[replace(selected, 0, new)]), expected);
    }
}

#[test]
fn notes_go_below_the_whole_block_and_questions_are_left_to_the_agent() {
    let text = "# T\n| a |\n|---|\n| b |\n\n```\nx\n```\n";
    let lines = [
        comment("a", 6, "Two\nlines"),
        comment("T", 2, "Good"),
        comment("x", 27, "为什么？"),
        replace("b", 18, "c"),
    ];
    assert_eq!(
        applied(text, &lines),
        "# T\n\n> 📝 Good\n\n| a |\n|---|\n| c |\n\n> 📝 Two\n> lines\n\n```\nx\n```\n"
    );
}

#[test]
fn a_bad_line_refuses_the_batch() {
    for (bad, expected) in [
        (replace("two three", 4, "x"), "overlaps that of line 1"),
        (replace("three", 99, "x"), "past the end"),
        (replace("three", 8, &"x".repeat(10_001)), "longer than 10000"),
        (json!({"type": "insert", "selected": "three", "cursor": 8}), "`content`"),
        (json!({"type": "delete", "selected": "three", "cursor": -1}), "`cursor`"),
        (json!({"type": "move"}), "`type`"),
    ] {
        let message = applied("one two three", &[replace("one two", 0, "x"), bad]);
        assert!(message.contains("line 2") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_selection_that_may_have_been_cut_short_is_not_edited() {
    let text = "word ".repeat(20);
    assert!(applied(&text, &[replace(&text[..80], 0, "x")]).contains("cut short"));
    assert_eq!(applied(&text[..80], &[replace(&text[..80], 0, "x")]), "x");
    let file = json!(std::env::temp_dir());
    let split = format!(
        r#"{{"file":{file},"type":"delete","cursor":0,"selected":"{}\ud83d"}}"#,
        &text[..79]
    );
    assert!(batch::parse(&split).unwrap()[0].may_be_cut);
}

#[test]
fn sanitising_keeps_markdown_and_nothing_hidden() {
    for (text, expected) in [
        ("**a**\t<!-- x\ny -->b\n<!-- z -->", "**a**\tb\n"),
        ("<!<!-- -->-- x -->", ""),
        ("<!\u{0}-- x --\u{1B}[0m>", ""),
        ("\u{1B}[1;31mred\u{1B}]0;title\u{7}\u{1B}]8;;u\u{1B}\\\u{1B}(B\u{7F}\r", "red"),
        ("a <!-- b", "a &lt;!-- b"),
    ] {
        assert_eq!(sanitise(text), expected);
    }
}

#[test]
fn the_layer_decides_the_status() {
    for (file, before, after) in [
        (".target.md", "executing", "re-planning"),
        (".target.md", "blocked", "planning"),
        (".target.md", "draft", "draft"),
        (".target.md", "evolving", "evolving"),
        (".plan.md", "draft", "planning"),
        (".analysis/a.md", "review", "re-planning"),
        (".analysis/a.md", "executing", "executing"),
        (".test/a-criteria.md", "review", "review"),
        (".notes/.plan.md", "review", "review"),
    ] {
        assert_eq!(next_status(before, &[file.into()]), after, "{file} in {before}");
    }
}

const HIDDEN: &[&str] =
    &["<", "!", "-", "--", ">", "<!--", "-->", "\u{1B}", "[", "]", "m", "\u{7}", "\n", "é"];
const MARKDOWN: &[&str] =
    &["a", "b", "迁", " ", " ", "**", "*", "`", "[", "](u)", "\n", "\n\n", "- ", "&amp;", "```\n"];
const JSON: &[&str] =
    &["{", "}", "\"", "\\", "\\u", "\\ud83d", "\\ude80", "\"file\":", "é", ",", "\n", "+"];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sanitising_is_stable(text in text_of(HIDDEN, 16)) {
        let clean = sanitise(&text);
        let is_hidden = |c: char| c.is_ascii_control() && c != '\n';
        prop_assert!(!clean.contains("<!--") && !clean.contains(is_hidden));
        prop_assert_eq!(sanitise(&clean), clean);
    }

    #[test]
    fn a_broken_batch_is_refused(text in text_of(JSON, 12)) {
        prop_assert!(batch::parse(&text).is_err());
    }

    #[test]
    fn edits_leave_the_rest_of_the_text_alone(
        text in text_of(MARKDOWN, 16),
        picks in prop::collection::vec((text_of(&["a", "b", " ", "迁"], 3), 0..24usize, 0..3u8), 1..4),
    ) {
        let line = |(selected, cursor, kind): &(String, usize, u8)| match kind {
            0 => comment(selected, *cursor, "Noted"),
            1 => replace(selected, *cursor, ""),
            _ => replace(selected, *cursor, "new"),
        };
        let result = applied(&format!("Top\n\n{text}\n\nZ"), &picks.iter().map(line).collect::<Vec<_>>());
        let refused = result.starts_with("it ") || result.starts_with("The batch");
        prop_assert!(refused || (result.starts_with("Top\n\n") && result.contains("\nZ")), "{result}");
    }
}
