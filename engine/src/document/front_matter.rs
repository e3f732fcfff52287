//! YAML front matter, shown as a table of its top-level keys.

use std::ops::Range;

use shared::wire::ByteRange;

use super::block::{Block, Opening};
use super::definitions::Definitions;
use super::html::Writer;
use super::input::Input;
use super::lines::{after_byte_order_mark, line_end, next_line_start};
use super::pieces::Resume;
use super::window::Parsed;
use crate::markup::Found;

/// Offsets count from the opening line.
pub struct Entry {
    pub key: Range<usize>,
    /// As typed, over one line or several.
    pub value: Range<usize>,
}

/// The first tile, if that is front matter.
pub fn parse(source: &str, definitions: &Definitions) -> Option<Parsed> {
    let start = after_byte_order_mark(source);
    let (entries, length) = entries(&source[start..])?;
    let range = ByteRange::from(start..start + length);
    let input = Input::new(source, range, "", &[]);
    let no_markup = Found::default();
    let mut writer = Writer::new(&input, &no_markup, definitions, usize::MAX);
    writer.front_matter(&entries);
    let end = next_line_start(source, range.end);
    let opening = Opening { start: 0, resume: Some(Resume::Start), continues: false };
    Some(Parsed {
        tiles: vec![Block::new(opening, range, writer.finish((0..end).into()))],
        next: (end < source.len()).then_some((end, Resume::Between)),
    })
}

/// Whether a closing line further down could still turn the start of the text into front matter.
pub fn may_open(source: &str) -> bool {
    source[after_byte_order_mark(source)..].starts_with("---")
}

/// Also returns where the closing line ends. Text between two rules that does not start with a key
/// is Markdown.
fn entries(text: &str) -> Option<(Vec<Entry>, usize)> {
    if text[..line_end(text, 0)].trim_end() != "---" {
        return None;
    }
    let mut entries: Vec<Entry> = Vec::new();
    let mut start = next_line_start(text, 0);
    while start < text.len() {
        let line = text[start..line_end(text, start)].trim_end();
        let end = start + line.len();
        if line == "---" || line == "..." {
            return (!entries.is_empty()).then_some((entries, end));
        }
        if let Some(colon) = key_end(line) {
            entries.push(Entry { key: start..start + colon, value: start + colon + 1..end });
        } else if !line.is_empty() && !line.starts_with('#') {
            // A line of prose at the margin is not YAML.
            if !line.starts_with([' ', '\t', '-', ']', '}']) {
                return None;
            }
            entries.last_mut()?.value.end = end;
        }
        start = next_line_start(text, start);
    }
    None
}

fn key_end(line: &str) -> Option<usize> {
    if line.starts_with([' ', '\t', '#', '-', '*', '>', '|', '[', ':']) {
        return None;
    }
    let ends_key = |&at: &usize| line[at + 1..].chars().next().is_none_or(char::is_whitespace);
    line.match_indices(':').map(|(at, _)| at).find(ends_key)
}
