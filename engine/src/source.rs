//! A file's text, and the ways to count places in it.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use shared::wire::{ByteRange, RevisionId};

/// A whole file, with its byte order mark and line endings as they were saved.
pub type Text = Arc<String>;

pub struct Decoded {
    pub text: String,
    pub encoding: FileEncoding,
    /// Some bytes were not valid, and became U+FFFD.
    pub lossy: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileEncoding(&'static Encoding);

impl Default for FileEncoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

/// The byte order mark stays in the text, so that offsets into a UTF-8 file are the file's own.
pub fn decode(bytes: impl AsRef<[u8]>) -> Decoded {
    let bytes = bytes.as_ref();
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let (text, lossy) = encoding.decode_without_bom_handling(bytes);
    Decoded { text: text.into_owned(), encoding: FileEncoding(encoding), lossy }
}

impl FileEncoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        // encoding_rs has no UTF-16 encoder.
        if self.0 == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.0 == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.as_bytes().to_vec()
        }
    }
}

pub fn revision_id(text: &str) -> RevisionId {
    RevisionId(blake3::hash(text.as_bytes()).to_hex()[..32].to_owned())
}

/// Gives `new` the line ending that `document` uses first.
pub fn with_line_endings_of(document: &str, new: &str) -> String {
    let plain = new.replace("\r\n", "\n");
    let uses_crlf = document.find('\n').is_some_and(|at| document[..at].ends_with('\r'));
    if uses_crlf { plain.replace('\n', "\r\n") } else { plain }
}

/// Gives the text that replaces `old` the byte order mark and the line endings of `old`.
pub fn in_style_of(old: &str, new: &str) -> String {
    let mark = if old.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    format!("{mark}{}", with_line_endings_of(old, new))
}

/// Replaces each range, in one pass. The ranges are in order and do not overlap.
pub fn replace_ranges<S: AsRef<str>>(
    text: &str,
    edits: impl IntoIterator<Item = (ByteRange, S)>,
) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in edits {
        result.push_str(&text[copied..range.start]);
        result.push_str(replacement.as_ref());
        copied = range.end;
    }
    result + &text[copied..]
}

/// Finds lines by offset, and offsets by line. Lines count from 1, and end at LF, CR or CRLF.
pub struct Lines {
    starts: Vec<usize>,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        let after_breaks = breaks.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        Self { starts: std::iter::once(0).chain(after_breaks).collect() }
    }

    pub fn number_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn start_of(&self, line: usize) -> Option<usize> {
        self.starts.get(line.checked_sub(1)?).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips_with_its_mark() {
        for bytes in [&b"\xEF\xBB\xBFa\r\n"[..], b"\xFF\xFEa\0\r\0\n\0", b"\xFE\xFF\0a\0\r\0\n"] {
            let decoded = decode(bytes);
            assert_eq!(decoded.text, "\u{FEFF}a\r\n");
            assert_eq!(decoded.encoding.encode(&decoded.text), bytes);
        }
    }

    #[test]
    fn a_line_owns_its_line_break() {
        let lines = Lines::of("a\r\nb\rc");
        assert_eq!([0, 2, 3, 4, 5].map(|offset| lines.number_at(offset)), [1, 1, 2, 2, 3]);
    }
}
