//! Finds everything that looks like review markup, whether or not it lies in code.

use memchr::{memchr_iter, memmem};
use shared::wire::ByteRange;

use super::{DELIMITER_BYTES, MarkKind, ThreadMarkupKind};

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: TokenKind,
    pub source: ByteRange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Opener(MarkKind),
    Divider,
    Closer(MarkKind),
    Thread(ThreadMarkupKind),
}

/// The tokens of `text` from `start` on. Delimiters may overlap, as in `{++}`.
pub fn tokens(text: &str, start: usize) -> impl Iterator<Item = Token> {
    let bytes = text.as_bytes();
    let mut next = start;
    std::iter::from_fn(move || {
        loop {
            let at = next
                + bytes[next..]
                    .iter()
                    .position(|byte| matches!(byte, b'{' | b'}' | b'<' | b'>'))?;
            next = at + 1;
            let token = match bytes[at] {
                b'{' => opener_at(bytes, at)
                    .map(|kind| (TokenKind::Opener(kind), at..at + DELIMITER_BYTES)),
                b'}' => (MarkKind::ALL.into_iter())
                    .find(|kind| bytes[start..next].ends_with(kind.delimiters().1.as_bytes()))
                    .map(|kind| (TokenKind::Closer(kind), next - DELIMITER_BYTES..next)),
                b'>' => {
                    bytes[start..at].ends_with(b"~").then(|| (TokenKind::Divider, at - 1..next))
                }
                _ => thread_markup(&text[at..]).map(|(kind, length)| {
                    next = at + length;
                    (TokenKind::Thread(kind), at..next)
                }),
            };
            if let Some((kind, source)) = token {
                return Some(Token { kind, source: source.into() });
            }
        }
    })
}

/// Quick for the usual text, which has none.
pub fn has_tokens(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr_iter(b'{', bytes).any(|at| opener_at(bytes, at).is_some())
        || memchr_iter(b'}', bytes).any(|at| {
            let is_closer = |kind: &MarkKind| text[..=at].ends_with(kind.delimiters().1);
            MarkKind::ALL.iter().any(is_closer)
        })
        || memmem::find(bytes, b"~>").is_some()
        || memmem::find(bytes, THREAD_PREFIX.as_bytes()).is_some()
}

/// The id in an anchor or a payload.
pub fn thread_id(markup: &str, kind: ThreadMarkupKind) -> &str {
    let name = leading_name(&markup[THREAD_PREFIX.len()..]);
    if kind == ThreadMarkupKind::Payload { name } else { &name[..name.len() - 1] }
}

const THREAD_PREFIX: &str = "<!--c:";
const THREAD_SUFFIX: &str = "-->";

fn opener_at(bytes: &[u8], at: usize) -> Option<MarkKind> {
    MarkKind::ALL.into_iter().find(|kind| bytes[at..].starts_with(kind.delimiters().0.as_bytes()))
}

fn leading_name(text: &str) -> &str {
    let is_name = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    &text[..text.bytes().take_while(is_name).count()]
}

/// The kind and length of the anchor or payload that `text` starts with.
pub fn thread_markup(text: &str) -> Option<(ThreadMarkupKind, usize)> {
    let after_prefix = text.strip_prefix(THREAD_PREFIX)?;
    let name = leading_name(after_prefix);
    let rest = &after_prefix[name.len()..];
    let length = |body: usize| text.len() - rest.len() + body + THREAD_SUFFIX.len();
    if rest.starts_with(THREAD_SUFFIX) {
        return match name.as_bytes() {
            [_, .., b's'] => Some((ThreadMarkupKind::Start, length(0))),
            [_, .., b'e'] => Some((ThreadMarkupKind::End, length(0))),
            _ => None,
        };
    }
    if name.is_empty() || !rest.starts_with(' ') {
        return None;
    }
    // Giving up at the next prefix keeps a line full of unclosed payloads linear.
    let end = memchr::memchr3_iter(b'-', b'\n', b'\r', rest.as_bytes()).find(|&at| {
        !rest[at..].starts_with('-')
            || rest[at..].starts_with(THREAD_SUFFIX)
            || (rest[..at].ends_with("<!") && rest[at..].starts_with("--c:"))
    })?;
    rest[end..].starts_with(THREAD_SUFFIX).then(|| (ThreadMarkupKind::Payload, length(end)))
}
