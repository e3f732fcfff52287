//! Lines as Markdown sees them, which end at LF, CR or CRLF.

use memchr::{memchr2, memrchr2};

pub fn line_start(text: &str, offset: usize) -> usize {
    memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// Before the line ending.
pub fn line_end(text: &str, offset: usize) -> usize {
    let offset = offset.min(text.len());
    memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

pub fn next_line_start(text: &str, offset: usize) -> usize {
    let end = line_end(text, offset);
    end + leading_line_ending(&text[end..])
}

/// The length of the line ending that `text` starts with.
pub fn leading_line_ending(text: &str) -> usize {
    match text.as_bytes() {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

pub fn strip_line_ending(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix(['\r', '\n']))
}

/// Whether only spaces lie between `offset` and the start of its line.
pub fn begins_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\r', '\n', BYTE_ORDER_MARK])
}

/// Whether only spaces lie between `offset` and the end of its line.
pub fn ends_line(text: &str, offset: usize) -> bool {
    let after = text[offset..].trim_start_matches([' ', '\t']);
    after.is_empty() || after.starts_with(['\r', '\n'])
}

/// Where the first line starts.
pub fn after_byte_order_mark(text: &str) -> usize {
    if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 }
}

const BYTE_ORDER_MARK: char = '\u{FEFF}';
