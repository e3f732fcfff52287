//! Review formats that people already have, as adapters over the one thread model.
//!
//! Readers turn a text into threads; writers return the text that the hub should save.

pub mod batch;
mod body;
mod contents;
pub mod export;
mod matching;
mod merge;
pub mod monoleaf;
mod nearest;
mod ranges;
pub mod sidecar;
pub mod tracked;
pub mod units;

use shared::wire::Suggestion;

use crate::document::Document;
use crate::document::lines::line_end;

pub use contents::contents;
pub use matching::comment_target;

/// The name under which other tools know an agent's comments.
pub const AGENT: &str = "AI AGENT";

/// How a tag or a status is spelled on the wire, which is also how outside formats spell it.
fn name_of(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// `text` on one line and in quotes, with its middle left out if it is long.
fn excerpt(text: &str) -> String {
    const EACH_END: usize = 150;
    let head = text.ceil_char_boundary(EACH_END);
    let tail = text.floor_char_boundary(text.len().saturating_sub(EACH_END));
    let shown =
        if head < tail { format!("{} … {}", &text[..head], &text[tail..]) } else { text.into() };
    serde_json::Value::String(shown).to_string()
}

fn describe_suggestion(suggestion: &Suggestion) -> String {
    match suggestion {
        Suggestion::Insert { text } => format!("Insert after this: {text}"),
        Suggestion::Delete => "Delete this.".into(),
        Suggestion::Replace { text } => format!("Replace with: {text}"),
    }
}

/// Where the line ends that ends the top-level block at `offset`, however many pieces it has.
fn end_of_block(document: &Document, offset: usize) -> usize {
    let (text, blocks) = (document.text(), document.blocks());
    let first = blocks.partition_point(|block| block.source.end <= offset);
    let pieces = blocks.iter().skip(first + 1).take_while(|block| block.continues()).count();
    let end = blocks.get(first + pieces).map_or(text.len(), |block| block.source.end);
    line_end(text, text[..end].trim_end().len())
}
