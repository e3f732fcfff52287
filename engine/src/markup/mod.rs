//! Review markup that lives in a document's text: CriticMarkup marks and Monoleaf threads.
//!
//! CriticMarkup leaves several cases open. The rules here are chosen so that any text can be
//! tracked, and accepted or rejected, without losing a byte:
//!
//! - A mark starts at an opener outside code, maths, HTML tags and front matter. Code that itself
//!   begins inside a mark hides nothing after that mark.
//! - Its closer is sought in the raw text, across paragraphs and through code. Marks nest. The first
//!   `~>` at a substitution's own level divides it.
//! - A closer wins over an opener that it overlaps, so `{++fn() {++}` inserts `fn() {`.
//! - There are no escapes. Text that holds delimiters is written as adjacent marks (see [`wrap`]).
//! - An unclosed mark is text.

mod pairing;
mod tokens;

use shared::wire::ByteRange;

pub(crate) use pairing::{Found, Pairs, find};
pub(crate) use tokens::{Token, TokenKind, has_tokens, thread_markup, tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MarkKind {
    Insertion,
    Deletion,
    Substitution,
    Highlight,
    Comment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CriticMark {
    pub kind: MarkKind,
    /// With the delimiters.
    pub source: ByteRange,
    /// What rejecting the mark leaves.
    pub old: ByteRange,
    /// What accepting the mark leaves.
    pub new: ByteRange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ThreadMarkupKind {
    Start,
    End,
    Payload,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ThreadMarkup {
    pub id: String,
    pub kind: ThreadMarkupKind,
    /// From `<!--` to `-->`.
    pub source: ByteRange,
}

/// Writes `text` as an insertion, deletion, highlight or comment. Where it holds a delimiter, the
/// result is several adjacent marks, cut through that delimiter.
pub fn wrap(kind: MarkKind, text: &str) -> String {
    let (opener, closer) = kind.delimiters();
    let mut marks = String::from(opener);
    for (at, character) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let splits = |kind: &MarkKind| {
            let (opener, closer) = kind.delimiters();
            (before.ends_with('{') && rest.starts_with(&opener[1..]))
                || (character == '}' && before.ends_with(&closer[..2]))
        };
        if MarkKind::ALL.iter().any(splits) {
            marks.extend([closer, opener]);
        }
        marks.push(character);
    }
    marks + closer
}

impl MarkKind {
    const ALL: [Self; 5] =
        [Self::Insertion, Self::Deletion, Self::Substitution, Self::Highlight, Self::Comment];

    /// The opener and the closer.
    pub fn delimiters(self) -> (&'static str, &'static str) {
        match self {
            Self::Insertion => ("{++", "++}"),
            Self::Deletion => ("{--", "--}"),
            Self::Substitution => ("{~~", "~~}"),
            Self::Highlight => ("{==", "==}"),
            Self::Comment => ("{>>", "<<}"),
        }
    }
}

impl CriticMark {
    /// What lies between the opener and the closer.
    pub fn content(&self) -> ByteRange {
        (self.source.start + DELIMITER_BYTES..self.source.end - DELIMITER_BYTES).into()
    }
}

const DELIMITER_BYTES: usize = 3;
