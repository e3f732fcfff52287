//! Rendering, the source map and updates, through the public API.

mod generated;
mod limits;
mod markup;
mod positions;
mod rendering;
mod safety;
mod spec;
mod updates;

use std::sync::Arc;

use markdown_mcp_engine::document::Document;
use shared::wire::ByteRange;

fn parse(text: &str) -> Document {
    Document::parse(Arc::new(text.to_owned())).unwrap_or_else(|fault| panic!("{fault}: {text:?}"))
}

/// All blocks, without the line breaks between tags.
fn html(text: &str) -> String {
    let blocks: String = parse(text).blocks().iter().map(|block| block.html()).collect();
    blocks.replace(">\n<", "><")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (markdown, expected) in cases {
        assert_eq!(html(markdown), *expected, "for {markdown:?}");
    }
}

fn range_of(text: &str, part: &str) -> ByteRange {
    let start = text.find(part).unwrap_or_else(|| panic!("{part:?} is not in {text:?}"));
    (start..start + part.len()).into()
}

/// A sample from the data folder beside the repository.
fn sample(name: &str) -> Option<String> {
    let path = format!("{}/../../shared/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).ok();
    if text.is_none() {
        // Written past the harness, which would swallow `eprintln!` in a passing test.
        let note = format!("skipped: {path} is absent\n");
        let _ = std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes());
    }
    text
}
