//! Edits a selection of rendered text without leaving half of a construct behind.

use shared::wire::ByteRange;

use crate::formats::ranges::Ranges;

/// A selection in the source, with the emphasis that it enters or leaves but does not cover.
pub struct Whole {
    pub range: ByteRange,
    closers: String,
    openers: String,
}

impl Whole {
    pub fn literal(range: ByteRange) -> Self {
        Self { range, closers: String::new(), openers: String::new() }
    }

    /// Takes in the markup of each construct whose text is all selected. `None` if the selection
    /// starts or ends part-way through a link, code, maths or a tracked change.
    pub fn rendered(
        text: &str,
        literals: &Ranges,
        range: ByteRange,
        selected: &str,
    ) -> Option<Self> {
        let mut whole = Self::literal(range);
        if literals.cut_at(range.start) != literals.cut_at(range.end) {
            whole.range = literals.widen(range);
            let (head, tail) =
                (&text[whole.range.start..range.start], &text[range.end..whole.range.end]);
            let tail = tail.split(']').next().unwrap_or_default();
            if !head.chars().chain(tail.chars()).all(|c| "[<>`$*_~ ".contains(c)) {
                return None;
            }
        } else if literals.cut_at(range.start).is_some() {
            let is_markup = |c: char| "*_~`]".contains(c) && !selected.contains(c);
            if text[range.bytes()].contains(is_markup) {
                return None;
            }
        }
        let (closers, openers) = unpaired(text, literals, whole.range, selected);
        for closer in closers {
            if text[..whole.range.start].ends_with(closer) {
                whole.range.start -= closer.len();
            } else {
                whole.closers += closer;
            }
        }
        for opener in openers.into_iter().rev() {
            if text[whole.range.end..].starts_with(opener) {
                whole.range.end += opener.len();
            } else {
                whole.openers.insert_str(0, opener);
            }
        }
        Some(whole)
    }

    /// The edit that puts `new` in its place. Emphasis holds only if its markers touch its words,
    /// so each marker that stays moves past the spaces next to it.
    pub fn replaced(&self, text: &str, new: &str) -> (ByteRange, String) {
        let Self { range, closers, openers } = self;
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let (mut lead, mut trail) = ("", "");
        if !closers.is_empty() && new.is_empty() {
            lead = &before[before.trim_end_matches(' ').len()..];
        }
        if !openers.is_empty() {
            trail = &after[..after.len() - after.trim_start_matches(' ').len()];
        }
        let range = (range.start - lead.len()..range.end + trail.len()).into();
        (range, [new, closers, lead, trail, openers].concat())
    }
}

/// The runs of emphasis markers in `range` that close something earlier, and that open something
/// later. A character that is also in the rendered text may be no marker, and is left alone.
fn unpaired<'a>(
    text: &'a str,
    literals: &Ranges,
    range: ByteRange,
    selected: &str,
) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut closers, mut openers) = (Vec::new(), Vec::new());
    let markers: Vec<u8> =
        b"*_~".iter().copied().filter(|it| !selected.contains(*it as char)).collect();
    let mut at = range.start;
    for run in text.as_bytes()[range.bytes()].chunk_by(|a, b| a == b) {
        let source = ByteRange::from(at..at + run.len());
        at = source.end;
        if !markers.contains(&run[0]) || literals.overlaps(source) {
            continue;
        }
        let (marker, before) = (&text[source.bytes()], &text[..source.start]);
        let follows_space = before.ends_with(char::is_whitespace);
        let precedes_word = text[source.end..].starts_with(char::is_alphanumeric);
        // Between two letters, only an odd number of earlier markers in the line makes it a closer.
        let is_open =
            || before.rsplit('\n').next().is_some_and(|it| it.matches(marker).count() % 2 == 1);
        if openers.last() == Some(&marker) {
            openers.pop();
        } else if follows_space || (precedes_word && !is_open()) {
            openers.push(marker);
        } else {
            closers.push(marker);
        }
    }
    (closers, openers)
}
