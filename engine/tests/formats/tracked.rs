use markdown_mcp_engine::formats::tracked::{changes, decide, propose, propose_all, resolve_all};
use proptest::prelude::*;
use shared::wire::Replacement;

use crate::{parse, seeded, text_of};

fn edit(search: &str, replacement: &str) -> Replacement {
    Replacement { search: search.into(), replacement: replacement.into() }
}

/// The marked text, or the message that refuses the edits.
fn marked(text: &str, edits: &[(&str, &str)]) -> String {
    let edits: Vec<_> = edits.iter().map(|(search, new)| edit(search, new)).collect();
    match propose(&parse(text), &edits) {
        Ok(proposal) => {
            assert_eq!(resolve_all(&proposal.document, false), resolve_all(&parse(text), false));
            proposal.document.text().to_string()
        }
        Err(fault) => fault.message,
    }
}

fn all_marked(text: &str, search: &str, new: &str) -> String {
    propose_all(&parse(text), &edit(search, new))
        .map_or_else(|fault| fault.message, |proposal| proposal.document.text().to_string())
}

#[test]
fn marks_are_minimal() {
    for (old, new, expected) in [
        ("wait 5 seconds", "wait 9 seconds", "wait {~~5~>9~~} seconds"),
        ("a b c d", "a x y d", "a {~~b c~>x y~~} d"),
        ("one two three", "uno two tres", "{~~one~>uno~~} two {~~three~>tres~~}"),
        ("keep this", "keep all this", "keep {++all ++}this"),
        ("a b", "a  b", "a {++ ++}b"),
        ("gone", "", "{--gone--}"),
        ("迁移需要停机。", "迁移无需停机。", "迁移{++无++}需{--要--}停机。"),
        ("**very bad** idea", "**very good** idea", "**very {~~bad~>good~~}** idea"),
        ("a b c d", "**a b c** d", "{~~a b c~>**a b c**~~} d"),
        ("[the old docs](a.md)", "[the new docs](a.md)", "[the {~~old~>new~~} docs](a.md)"),
        ("see [docs](a.md)", "see [docs](b.md)", "see {~~[docs](a.md)~>[docs](b.md)~~}"),
        ("run `make all now`", "run `make it now`", "run {~~`make all now`~>`make it now`~~}"),
        ("x ~> 1", "x ~> 2", "x ~> {~~1~>2~~}"),
    ] {
        assert_eq!(marked(old, &[(old, new)]), expected);
    }
}

#[test]
fn an_edit_in_a_fence_marks_the_whole_fence() {
    let text = "Run:\n\n```sh\nmake a\nmake b\n```\n\nDone.\n";
    assert_eq!(
        marked(text, &[("make a", "make x"), ("make b", "make y")]),
        "Run:\n{~~\n```sh\nmake a\nmake b\n```\n~>\n```sh\nmake x\nmake y\n```\n~~}\nDone.\n"
    );
}

#[test]
fn anchors_stay_in_place_and_outside_the_marks() {
    let text = "Retry <!--c:k7s-->three times<!--c:k7e-->, at most.";
    for (new, expected) in [
        (
            "Retry five times, at most.",
            "Retry <!--c:k7s-->{~~three~>five~~} times<!--c:k7e-->, at most.",
        ),
        (
            "Retry <!--c:k7s-->three times more<!--c:k7e-->, at most.",
            "Retry <!--c:k7s-->three times{++ more++}<!--c:k7e-->, at most.",
        ),
    ] {
        assert_eq!(marked(text, &[(text, new)]), expected);
    }
    assert!(marked(text, &[("k7s-->three", "x")]).contains("cuts through a comment anchor"));
}

#[test]
fn line_endings_follow_the_file() {
    assert_eq!(marked("a\r\nb\r\n\r\n", &[("a\nb", "a\nb\nc")]), "a\r\nb{++\r\nc++}\r\n\r\n");
}

#[test]
fn errors_help_to_mend_the_call() {
    let text = "---\ntitle: Secret\n---\nretry\n\nWe retry the upload three times.\n\n{++new++}\n";
    for (edits, expected) in [
        (&[("retry", "x")][..], "matches 2 times, on lines 4, 6"),
        (&[("the Upload 3 times", "x")], "nearest text is on line 6: \"the upload three times"),
        (&[("Secret", "x")], "Front matter cannot be edited"),
        (&[("new", "x")], "only in an existing tracked change"),
        (&[(" ", "x")], "blank"),
        (&[("upload", "upload")], "identical"),
        (&[("upload", "x"), ("zebra", "y")], "Edit #2: \"zebra\" was not found"),
        (&[("the upload", "x"), ("upload three", "y")], "Edit #2: It overlaps Edit #1"),
    ] {
        let message = marked(text, edits);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn max_lines_limits_targeted_edits_only() {
    let text = "---\nreviewer: {max_lines: 2}\n---\none\ntwo\nthree\n";
    assert!(marked(text, &[("two", "2")]).contains("{~~two~>2~~}"));
    assert!(marked(text, &[("three", "3")]).contains("beyond the first 2 lines"));
    assert!(all_marked(text, "three", "3").contains("{~~three~>3~~}"));
}

#[test]
fn replace_all_keeps_to_whole_words_of_prose() {
    let skipped = "cats my_cat `cat` [cat](cat.md) {++cat++} $cat$\n\n```\ncat\n```\n";
    assert_eq!(
        all_marked(&format!("---\npet: cat\n---\ncat _cat_ 的cat是 {skipped}"), "cat", "dog"),
        format!("---\npet: cat\n---\n{0} _{0}_ 的{0}是 {skipped}", "{~~cat~>dog~~}")
    );
    assert_eq!(all_marked("数据库很大", "数据库", "表"), "{~~数据库~>表~~}很大");
    assert!(all_marked(skipped, "cat", "dog").starts_with("No match"));
}

#[test]
fn a_decision_touches_only_its_change_and_a_stale_id_is_refused() {
    let document = parse(&"Same words {~~a~>b~~} same words.\n\n".repeat(3));
    let ids: Vec<String> = changes(&document).into_iter().map(|change| change.id).collect();
    let decided = decide(&document, &ids[1..2], true).unwrap();
    assert_eq!(decided.text.matches("{~~").count(), 2);
    assert_eq!(decided.text.lines().nth(2), Some("Same words b same words."));
    assert_eq!(&decided.text[decided.changes[0].range.bytes()], "b");
    assert!(decide(&parse(&decided.text), &ids[1..2], true).is_err());
}

#[test]
fn nested_marks_highlights_and_comments_resolve() {
    let document = parse("{++a{--b--}c++} {==d==}{>>e<<} `{++f++}`");
    assert_eq!(resolve_all(&document, true), "ac d `{++f++}`");
    assert_eq!(resolve_all(&document, false), " d `{++f++}`");
}

const PROSE: &[&str] = &[
    "one", "two", "three", " ", " ", " ", "  ", "\t", "\n", "\n\n", ".", "迁移", "停机", "の",
    "🚀", "++}", "--}", "~~}", "~>", "<<}", "==}", "}", "+", "-", "~", ">", "\\", "*",
];
const OPENERS: &[&str] = &["", "", "", "{", "{+", "{++", "{--", "{~~", "{>>", "{==", "{++x++}"];
const ANYTHING: &[&str] = &[
    "one", "two", " ", " ", "\n", "\n\n", "`", "```\n", "$", "[a](b)", "[", "]", "<b>", "- ", "> ",
    "    ", "|", "# ", "{++", "++}", "{~~", "~>", "~~}", "{", "\\", "\r\n", "---\n", "迁",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_proposal_rejects_to_the_bytes_and_accepts_to_the_intent(
        old in prop::array::uniform3(text_of(PROSE, 6)),
        new in prop::array::uniform3(text_of(PROSE, 6)),
        opener in prop::sample::select(OPENERS),
        (crlf, anchored, repeats_anchors) in any::<(bool, bool, bool)>(),
    ) {
        let join = |[a, b, c]: &[String; 3], anchored: bool| match anchored {
            true => format!("A{a}x<!--c:k7s-->{b}x<!--c:k7e-->{c}Z"),
            false => format!("A{a}x{b}x{c}Z"),
        };
        let file = |part: &str| format!("Top {part} end\n").replace('\n', if crlf { "\r\n" } else { "\n" });
        let new = [new[0].clone(), format!("{opener}{}", new[1]), format!("{}!{opener}", new[2])];
        let (search, replacement) = (join(&old, anchored), join(&new, anchored && repeats_anchors));
        let document = parse(&file(&search));
        // Indented code makes an anchor plain text.
        prop_assume!(document.thread_markup().len() == 2 * usize::from(anchored));

        let proposal = propose(&document, &[edit(&search, &replacement)]).unwrap().document;
        prop_assert_eq!(resolve_all(&proposal, false), file(&search));
        let mut accepted = resolve_all(&proposal, true);
        if anchored && !repeats_anchors {
            for anchor in ["<!--c:k7s-->", "<!--c:k7e-->"] {
                prop_assert_eq!(accepted.matches(anchor).count(), 1);
                accepted = accepted.replace(anchor, "");
            }
        }
        prop_assert_eq!(accepted, file(&replacement));
    }

    #[test]
    fn a_missing_search_is_explained(text in text_of(PROSE, 12), search in text_of(PROSE, 3)) {
        let message = marked(&text, &[(&format!("{search}Q"), "x")]);
        prop_assert!(message.contains("was not found"), "{message}");
    }

    #[test]
    fn in_any_markdown_a_proposal_round_trips_or_is_refused(
        [before, old, after, new] in prop::array::uniform4(text_of(ANYTHING, 8)),
    ) {
        let (old, new) = (format!("{old}Q").replace('\r', ""), new.replace('\r', ""));
        let document = parse(&format!("\n{before}{old}{after}"));
        if let Ok(proposal) = propose(&document, &[edit(&old, &new)]) {
            prop_assert_eq!(resolve_all(&proposal.document, false), resolve_all(&document, false));
            if document.critic_marks().is_empty() {
                let ids: Vec<_> = changes(&proposal.document).into_iter().map(|it| it.id).collect();
                let accepted = decide(&proposal.document, &ids, true).unwrap().text;
                prop_assert_eq!(accepted, format!("\n{before}{new}{after}"));
            }
        }
    }
}
