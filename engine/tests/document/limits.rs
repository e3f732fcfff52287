use std::sync::Arc;

use markdown_mcp_engine::document::Document;

use crate::parse;

#[test]
fn absurd_input_is_refused_with_its_cause() {
    let deep = |open: &str, close: &str| open.repeat(5000) + "a" + &close.repeat(5000);
    for (text, cause) in [
        (deep(">", ""), "nesting"),
        (deep("*a **a ", "** a*"), "nesting"),
        (deep("<div>", ""), "nesting"),
        (deep("{++", "++}"), "nesting"),
        (format!("[a]: /{}\n\n{}", "x".repeat(50_000), "[a]\n\n".repeat(5000)), "expand"),
    ] {
        let fault = Document::parse(Arc::new(text.clone())).err();
        assert!(fault.is_some_and(|it| it.message.contains(cause)), "for {:?}", &text[..20]);
    }
}

#[test]
fn lists_render_up_to_their_limit_and_are_refused_past_it() {
    let nested = |levels| {
        (0..levels).map(|level| format!("{}- x\n", "  ".repeat(level))).collect::<String>()
    };
    assert_eq!(parse(&nested(48)).blocks()[0].html().matches("<ul>").count(), 48);
    for text in [nested(49), nested(2000), format!("{}x", "1. ".repeat(10_000))] {
        assert!(Document::parse(Arc::new(text)).unwrap_err().message.contains("deeper than 48"));
    }
}

#[test]
fn unclosed_openers_are_only_text() {
    for opener in ["{++ ", "{~~} ", "<!--c:a ", "<a b=\"", "[", "[^a", "`` ` ", "$a/"] {
        let text = format!("x {}", opener.repeat(2000));
        assert!(parse(&text).blocks()[0].text().len() > 2000, "for {opener:?}");
    }
}
