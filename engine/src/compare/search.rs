//! Describing a range by its quote and context, and finding it again from those alone.

use std::cmp::Reverse;

use memchr::memmem;
use shared::wire::{Anchor, ByteRange, RevisionId};

use super::Located;
use super::bag::Bag;
use super::words::{is_cjk, source_glyphs, source_words, thread_markup};

/// A quote with this many letters is unlikely to turn up elsewhere by chance.
pub(super) const DISTINCTIVE: usize = 16;

/// A range that leaves the text, or cuts a character, is fitted to it.
pub fn anchor_at(text: &str, revision: RevisionId, range: ByteRange) -> Anchor {
    let start = text.floor_char_boundary(range.start);
    let end = text.ceil_char_boundary(range.end).max(start);
    Anchor {
        revision,
        range: Some((start..end).into()),
        quote: text[start..end].to_owned(),
        prefix: before(text, start, CONTEXT_BYTES).to_owned(),
        suffix: after(text, end, CONTEXT_BYTES).to_owned(),
    }
}

/// For an anchor whose own revision is not at hand. Its range, if any, only settles ties.
pub fn search_anchor(text: &str, anchor: &Anchor) -> Located {
    let (prefix, suffix) = (letters(&anchor.prefix), letters(&anchor.suffix));
    let context = prefix.len() + suffix.len();
    let near = anchor.range.map_or(0, |range| range.start);
    let found = occurrences(text, &anchor.quote);
    let best = found
        .iter()
        .map(|&range| {
            let leading = letters(before(text, range.start, 2 * anchor.prefix.len()));
            let trailing = source_glyphs(&text[range.end..]).map(|glyph| glyph.character);
            let agreed = agreement(leading.into_iter().rev(), prefix.iter().rev())
                + agreement(trailing, suffix.iter());
            (agreed, Reverse(range.start.abs_diff(near)), range)
        })
        .max();
    let is_alone = found.len() == 1 && letters(&anchor.quote).len() >= DISTINCTIVE;
    let intact_if = |is_sure: &dyn Fn(usize) -> bool| {
        best.filter(|&(agreed, ..)| is_sure(agreed)).map(|(.., range)| Located::intact(range))
    };
    intact_if(&|agreed| agreed == context)
        .or_else(|| between_contexts(text, anchor))
        .or_else(|| intact_if(&|agreed| is_alone || agreed >= DISTINCTIVE.min(context.div_ceil(2))))
        .or_else(|| beside_one_context(text, anchor))
        .unwrap_or(Located::OUTDATED)
}

const CONTEXT_BYTES: usize = 64;

fn before(text: &str, at: usize, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(bytes))..at]
}

fn after(text: &str, at: usize, bytes: usize) -> &str {
    &text[at..text.floor_char_boundary(at + bytes)]
}

fn letters(text: &str) -> Vec<char> {
    source_glyphs(text).map(|glyph| glyph.character).collect()
}

fn agreement<'a>(
    found: impl Iterator<Item = char>,
    wanted: impl Iterator<Item = &'a char>,
) -> usize {
    found.zip(wanted).take_while(|(found, wanted)| found == *wanted).count()
}

/// Where `quote` stands, however it is wrapped and whatever thread markup lies in it.
fn occurrences(text: &str, quote: &str) -> Vec<ByteRange> {
    const MOST_OCCURRENCES: usize = 10_000;
    let wanted = letters(quote);
    let Some(first) = source_glyphs(quote).next() else { return Vec::new() };
    // No line break can fall inside the first word.
    let rest = &quote[first.end()..];
    let word_end = rest.find(|it: char| !it.is_alphanumeric() || is_cjk(it)).unwrap_or(rest.len());
    let word_end = if is_cjk(first.character) { 0 } else { word_end };
    let opening = &quote[first.at..first.end() + word_end];

    // Text that nearly matches everywhere must not cost its length times the quote's.
    let mut effort = 8 * text.len();
    let mut found = Vec::new();
    let mut markup = thread_markup(text).peekable();
    for start in memmem::find_iter(text.as_bytes(), opening) {
        while markup.next_if(|range| range.end <= start).is_some() {}
        if markup.peek().is_some_and(|range| range.start <= start) {
            continue;
        }
        let glyphs = source_glyphs(&text[start..]).zip(&wanted);
        let agreeing = glyphs.take_while(|(glyph, wanted)| glyph.character == **wanted);
        let (count, length) = agreeing.fold((0, 0), |(count, _), (it, _)| (count + 1, it.end()));
        if count == wanted.len() {
            found.push((start..start + length).into());
        }
        effort = effort.saturating_sub(length);
        if effort == 0 || found.len() == MOST_OCCURRENCES {
            break;
        }
    }
    found
}

/// The text that now stands between the anchor's prefix and suffix, if they are found just once.
fn between_contexts(text: &str, anchor: &Anchor) -> Option<Located> {
    const NEAR_BYTES: usize = 24;
    const LONGEST_GROWTH: usize = 400;
    let prefix = before(&anchor.prefix, anchor.prefix.len(), NEAR_BYTES);
    let suffix = after(&anchor.suffix, 0, NEAR_BYTES);
    if letters(prefix).len() + letters(suffix).len() < DISTINCTIVE / 2 {
        return None;
    }
    // A context without letters was the edge of the text.
    let sides = |context: &str, edge: usize| match occurrences(text, context) {
        _ if letters(context).is_empty() => vec![ByteRange::from(edge..edge)],
        found => found,
    };
    let (starts, ends) = (sides(prefix, 0), sides(suffix, text.len()));
    let mut spans = starts.iter().filter_map(|start| {
        let end = ends.get(ends.partition_point(|end| end.start < start.end))?;
        let fits = end.start - start.end <= 2 * anchor.quote.len() + LONGEST_GROWTH;
        fits.then_some(start.end..end.start)
    });
    let span = spans.next().filter(|_| spans.next().is_none())?;
    let mut glyphs = source_glyphs(&text[span.clone()]);
    let Some(first) = glyphs.next() else {
        let was_empty = letters(&anchor.quote).is_empty();
        return Some(if was_empty {
            Located::intact(span.start..span.start)
        } else {
            Located::OUTDATED
        });
    };
    let span = span.start + first.at..span.start + glyphs.last().unwrap_or(first).end();
    Some(match occurrences(&text[span.clone()], &anchor.quote)[..] {
        [found] => Located::intact(span.start + found.start..span.start + found.end),
        _ => Located::changed(span),
    })
}

/// A rewording of the quote, next to the one side of its context that is left.
fn beside_one_context(text: &str, anchor: &Anchor) -> Option<Located> {
    /// In thousandths of the words.
    const REWORDED: usize = 250;
    let only = |context: &str| match occurrences(text, context)[..] {
        [found] if letters(context).len() >= DISTINCTIVE => Some(found),
        _ => None,
    };
    let (reach, lines) = (anchor.quote.len() * 3 / 2, anchor.quote.trim().lines().count());
    let following = only(&anchor.prefix).map(|prefix| {
        let start = text.len() - text[prefix.end..].trim_start().len();
        let length: usize =
            after(text, start, reach).split_inclusive('\n').take(lines).map(str::len).sum();
        start..start + length
    });
    let preceding = only(&anchor.suffix).map(|suffix| {
        let end = text[..suffix.start].trim_end().len();
        let length: usize =
            before(text, end, reach).split_inclusive('\n').rev().take(lines).map(str::len).sum();
        end - length..end
    });
    let quote = Bag::of(&source_words(&anchor.quote, 0));
    following.into_iter().chain(preceding).find_map(|span| {
        let words = source_words(&text[span.clone()], span.start);
        let range = words.first()?.range.start..words.last()?.range.end;
        (quote.likeness(&Bag::of(&words)) >= REWORDED).then(|| Located::changed(range))
    })
}
