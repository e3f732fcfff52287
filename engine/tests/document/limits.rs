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
fn unclosed_openers_are_only_text() {
    for opener in ["{++ ", "{~~} ", "<!--c:a ", "<a b=\"", "[", "[^a", "`` ` ", "$a/"] {
        let text = format!("x {}", opener.repeat(2000));
        assert!(parse(&text).blocks()[0].text().len() > 2000, "for {opener:?}");
    }
}
