//! The part of a file that an agent's tools read and edit.

use serde::Deserialize;
use shared::Fault;
use shared::wire::ByteRange;

use crate::document::Document;
use crate::document::lines::{after_byte_order_mark, next_line_start};

/// What follows the front matter.
pub struct Body {
    pub range: ByteRange,
    /// Present where the front matter sets `reviewer.max_lines` and the body is longer.
    pub limit: Option<Limit>,
}

pub struct Limit {
    pub lines: usize,
    /// The offset after the last of those lines.
    pub end: usize,
}

#[derive(Deserialize)]
struct FrontMatter {
    reviewer: Reviewer,
}

#[derive(Deserialize)]
struct Reviewer {
    max_lines: std::num::NonZeroUsize,
}

impl Body {
    pub fn of(document: &Document) -> Self {
        let text = document.text().as_str();
        let Some(front_matter) = document.front_matter() else {
            let start = after_byte_order_mark(text);
            return Self { range: (start..text.len()).into(), limit: None };
        };
        let start = next_line_start(text, front_matter.end);
        let limit = max_lines(&text[front_matter.bytes()]).and_then(|lines| {
            let last_break =
                memchr::memchr_iter(b'\n', &text.as_bytes()[start..]).nth(lines - 1)?;
            Some(Limit { lines, end: start + last_break + 1 })
        });
        let limit = limit.filter(|limit| limit.end < text.len());
        Self { range: (start..text.len()).into(), limit }
    }

    pub fn check_limit(&self, target: ByteRange) -> Result<(), Fault> {
        match &self.limit {
            Some(Limit { lines, end }) if target.end > *end => Err(Fault::invalid(format!(
                "The text lies beyond the first {lines} lines, to which the file's \
                 reviewer.max_lines limits this review."
            ))),
            _ => Ok(()),
        }
    }
}

fn max_lines(fenced: &str) -> Option<usize> {
    let yaml = fenced.get(fenced.find('\n')?..fenced.rfind('\n')?)?;
    let front_matter: FrontMatter = serde_saphyr::from_str(yaml).ok()?;
    Some(front_matter.reviewer.max_lines.get())
}
