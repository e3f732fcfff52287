use markdown_mcp_engine::markup::{MarkKind, ThreadMarkupKind, wrap};
use proptest::prelude::*;
use proptest::sample::select;

use crate::generated::config;
use crate::{html, parse, sample};

/// With `<ins>` for `<ins class="critic">`, and so on.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (markdown, expected) in cases {
        assert_eq!(html(markdown).replace(" class=\"critic\"", ""), *expected, "for {markdown:?}");
    }
}

#[test]
fn all_five_marks_render() {
    check(&[
        ("a{++ **b**++}{--c--}", "<p>a<ins> <strong>b</strong></ins><del>c</del></p>"),
        ("{~~*a*~>*b*~~}", "<p><del><em>a</em></del><ins><em>b</em></ins></p>"),
        ("{~~`a`~>`b`~~}", "<p><del><code>a</code></del><ins><code>b</code></ins></p>"),
        ("{==a==}{>>b<<}", "<p><mark>a</mark><span class=\"critic comment\">b</span></p>"),
        ("**{++a++}**", "<p><strong><ins>a</ins></strong></p>"),
        ("{++a{--b--}c++}", "<p><ins>a<del>b</del>c</ins></p>"),
        ("{++a {--b++} {~~c~~}", "<p><ins>a {--b</ins> {<del>c</del>}</p>"),
        ("[a]({~~x~>y~~})", "<p>[a](<del>x</del><ins>y</ins>)</p>"),
    ]);
}

#[test]
fn marks_may_hold_whole_blocks() {
    check(&[
        ("a {++b\n\n# c\n\n++}d", "<p>a <ins>b</ins></p><h1><ins>c</ins></h1><p>d</p>"),
        ("- a\n{++- b\n++}- c", "<ul><li>a</li><li><ins>b</ins></li><li>c</li></ul>"),
        (
            "{~~- a\n- b~>- c~~}",
            "<ul><li><del>a</del></li><li><del>b</del></li><li><ins>c</ins></li></ul>",
        ),
        ("{~~a~>```\nb\n```~~}", "<p><del>a</del></p><ins><pre><code>b\n</code></pre></ins>"),
        ("{~~# a~>## b~~}", "<h1><del>a</del></h1><h2><ins>b</ins></h2>"),
        (
            "|a|\n|-|\n{--|b|--}",
            "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td><del>b</del></td></tr>\
             </tbody></table>",
        ),
        (
            "{~~```\na\n```~>```\nb\n```~~}\n\n{++c++}",
            "<del><pre><code>a\n</code></pre></del><ins><pre><code>b\n</code></pre></ins>\
             <p><ins>c</ins></p>",
        ),
        (
            "x\n{~~\n```\na\n```\n~>\n```\nb\n```\n~~}\ny",
            "<p>x</p><del><pre><code>a\n</code></pre></del><ins><pre><code>b\n</code></pre></ins>\
             <p>y</p>",
        ),
    ]);
}

#[test]
fn markup_in_code_is_literal() {
    let markup = "{++a++} <!--c:k1s-->";
    for text in [
        format!("`{markup}`"),
        format!("$${markup}$$"),
        format!("    {markup}"),
        format!("```\n{markup}\n<!--c:k1 {{}}-->\n```"),
        format!("> ```\n> {markup}"),
        format!("---\nkey: {markup}\n---"),
    ] {
        let document = parse(&text);
        assert!(document.blocks()[0].text().contains(markup), "in {text:?}");
        assert!(document.critic_marks().is_empty() && document.thread_markup().is_empty());
    }
    assert_eq!(parse("{++`++}a{++`++}").critic_marks().len(), 2);
}

#[test]
fn thread_markup_changes_no_block() {
    let plain = "# Title\n\n- **one** two\n- [ ] three\n\nfour `x`\nfive\n\n| a |\n|---|\n| b |";
    let places =
        plain.char_indices().map(|(at, _)| at).filter(|&at| !plain[..at].ends_with(['x', '`']));
    for at in places {
        let (before, after) = plain.split_at(at);
        let text =
            format!("{before}<!--c:k1s-->{after}<!--c:k1e-->\n\n<!--c:k1 {{\"a\":\"{{++ --\"}}-->");
        let document = parse(&text);
        assert_eq!(html(&text), html(plain), "for {text:?}");
        let kinds = document.thread_markup().iter().map(|it| (&*it.id, it.kind));
        let expected = [ThreadMarkupKind::Start, ThreadMarkupKind::End, ThreadMarkupKind::Payload];
        assert!(kinds.eq(expected.map(|kind| ("k1", kind))), "for {text:?}");
        assert_eq!(document.without_thread_markup((0..text.len()).into()), plain);
    }
}

#[test]
fn payloads_take_their_blank_lines_with_them() {
    for (text, expected) in [
        ("a\n\nP\n\nP\n", "a\n"),
        ("a\r\n\r\nP\r\nP\r\n", "a\r\n"),
        ("a\n\nP\n\nb", "a\n\nb"),
        ("a\n\nP\nb", "a\n\nb"),
        ("P\na", "a"),
    ] {
        let text = text.replace('P', "<!--c:k1 {}-->");
        assert_eq!(parse(&text).without_thread_markup((0..text.len()).into()), expected);
    }
}

#[test]
fn the_samples_show_as_in_their_own_tools() {
    let names = ["criticmarkup/inline.md", "criticmarkup/multi-paragraph.md"];
    let [Some(inline), Some(paragraphs)] = names.map(|it| sample(&format!("spec/{it}"))) else {
        return;
    };
    let shown = html(&inline).replace(" class=\"critic\"", "");
    let expected = sample("spec/criticmarkup/inline.shown.html").unwrap();
    // Maths is spelled differently, and emphasis that crosses a mark's edge still works here.
    let comparable = |line: &&str| !line.contains("\"math\"") && !line.contains("**");
    for line in expected.lines().filter(|line| line.starts_with("<p>")).filter(comparable) {
        assert!(shown.contains(line), "{line}");
    }
    assert_eq!(parse(&paragraphs).critic_marks().len(), 8);
    assert!(!html(&paragraphs).contains(['{', '}']));

    let threads = sample("spec/monoleaf/comments-sample.md").unwrap();
    assert_eq!(parse(&threads).thread_markup().len(), 6);
    assert!(html(&threads).contains("a span of <em>emphasis</em>"));
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn any_text_can_be_wrapped(
        parts in prop::collection::vec(
            select(&["{", "}", "+", "++", "--", "{++", "++}", "{--", "~>", "<<}", "a", " ", "\n", "\\"][..]),
            0..10,
        ),
    ) {
        let marks = wrap(MarkKind::Insertion, &parts.concat());
        let text = format!("x{marks}y");
        let document = parse(&text);
        let inserted: String = document.critic_marks().iter().map(|it| &text[it.new.bytes()]).collect();
        prop_assert_eq!(inserted, parts.concat());
        prop_assert_eq!(document.critic_marks().iter().map(|it| it.source.len()).sum::<usize>(), marks.len());
    }
}
