//! Decides which tokens are markup, and pairs each opener with its closer.

use std::collections::HashMap;

use shared::wire::ByteRange;
use shared::{Fault, limits};

use super::tokens::{Token, TokenKind, thread_id, tokens};
use super::{CriticMark, DELIMITER_BYTES, MarkKind, ThreadMarkup};

/// The markup that begins in a stretch of text, in order.
#[derive(Default)]
pub struct Found {
    pub marks: Vec<CriticMark>,
    pub threads: Vec<ThreadMarkup>,
    /// Openers that are text for now, but that an edit anywhere below them could close.
    pub unclosed: Vec<usize>,
    /// What the outermost marks span, with any code that begins inside them. A search for markup
    /// that started in there would go wrong.
    pub entangled: Vec<ByteRange>,
}

/// The mark that each opener of one text begins. Remembering them keeps unclosed openers linear.
#[derive(Default)]
pub struct Pairs {
    marks: HashMap<usize, Option<CriticMark>>,
    /// Where the text's last closer of a kind ends. An opener below it needs no scan.
    last_closers: HashMap<MarkKind, usize>,
}

/// `literals` are the places, in order, where markup is only text. A mark may end past the last token.
pub fn find(
    text: &str,
    candidates: &[Token],
    literals: &[ByteRange],
    pairs: &mut Pairs,
) -> Result<Found, Fault> {
    let mut found = Found::default();
    let mut enclosing: Vec<CriticMark> = Vec::new();
    let mut last_mark_end = 0;
    let literal_before =
        |at: usize| literals[..literals.partition_point(|it| it.start < at)].last();
    for &Token { kind, source } in candidates {
        while let Some(ended) = enclosing.pop_if(|mark| mark.source.end <= source.start) {
            last_mark_end = ended.source.end;
        }
        let literal = literal_before(source.start);
        if literal.is_some_and(|it| source.start < it.end && last_mark_end <= it.start) {
            continue;
        }
        match kind {
            TokenKind::Thread(kind) => {
                let id = thread_id(&text[source.bytes()], kind).to_owned();
                found.threads.push(ThreadMarkup { id, kind, source });
            }
            TokenKind::Opener(kind) => {
                let fits = |range| enclosing.last().is_none_or(|outer| holds(outer, range));
                if !fits(source) {
                    continue;
                }
                match pairs.mark_at(text, source.start, kind) {
                    Some(mark) if fits(mark.source) => {
                        let ByteRange { start, end } = mark.source;
                        let end = literal_before(end).map_or(end, |it| it.end.max(end));
                        match found.entangled.last_mut() {
                            Some(last) if start < last.end => last.end = last.end.max(end),
                            _ => found.entangled.push((start..end).into()),
                        }
                        enclosing.push(mark);
                        found.marks.push(mark);
                    }
                    None if enclosing.is_empty() => found.unclosed.push(source.start),
                    _ => {}
                }
                if enclosing.len() > limits::NESTING {
                    let limit = limits::NESTING;
                    return Err(Fault::invalid(format!(
                        "The document's CriticMarkup nesting is deeper than {limit} levels."
                    )));
                }
            }
            TokenKind::Divider | TokenKind::Closer(_) => {}
        }
    }
    Ok(found)
}

fn holds(outer: &CriticMark, range: ByteRange) -> bool {
    match outer.kind {
        MarkKind::Substitution => outer.old.contains(range) || outer.new.contains(range),
        _ => outer.content().contains(range),
    }
}

impl Pairs {
    fn mark_at(&mut self, text: &str, start: usize, kind: MarkKind) -> Option<CriticMark> {
        if !self.marks.contains_key(&start) {
            self.pair_from(text, start, kind);
        }
        self.marks.get(&start).copied().flatten()
    }

    fn pair_from(&mut self, text: &str, start: usize, kind: MarkKind) {
        let closer = kind.delimiters().1;
        let overlaps_closer =
            |at: usize| text[at + 1..].starts_with(closer) || text[at + 2..].starts_with(closer);
        // No other scan remembers an opener like `{++}`, so nesting in it could take quadratic time.
        let nests = !overlaps_closer(start);
        let last_closer = *self.last_closers.entry(kind).or_insert_with(|| {
            memchr::memmem::rfind(text.as_bytes(), closer.as_bytes())
                .map_or(0, |at| at + DELIMITER_BYTES)
        });
        let content = start + DELIMITER_BYTES;
        let searched = if content < last_closer { text } else { &text[..content] };
        let mut open = vec![(start, None)];
        for Token { kind: token, source } in tokens(searched, content) {
            let Some((innermost, divider)) = open.last_mut() else { break };
            if token == TokenKind::Opener(kind) && !overlaps_closer(source.start) {
                if !nests {
                    break;
                }
                open.push((source.start, None));
            } else if source.start < *innermost + DELIMITER_BYTES {
                continue;
            } else if token == TokenKind::Divider {
                divider.get_or_insert(source);
            } else if token == TokenKind::Closer(kind) {
                self.marks
                    .insert(*innermost, mark(kind, (*innermost..source.end).into(), *divider));
                open.pop();
                if open.is_empty() {
                    break;
                }
            }
        }
        self.marks.extend(open.into_iter().map(|(start, _)| (start, None)));
    }
}

fn mark(kind: MarkKind, source: ByteRange, divider: Option<ByteRange>) -> Option<CriticMark> {
    let (start, end) = (source.start + DELIMITER_BYTES, source.end - DELIMITER_BYTES);
    let (old, new) = match kind {
        MarkKind::Insertion => (start..start, start..end),
        MarkKind::Deletion => (start..end, end..end),
        MarkKind::Substitution => (start..divider?.start, divider?.end..end),
        MarkKind::Highlight => (start..end, start..end),
        MarkKind::Comment => (start..start, end..end),
    };
    Some(CriticMark { kind, source, old: old.into(), new: new.into() })
}
