//! Narrows a replacement to the words that differ, and keeps the comment anchors out of them.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use shared::wire::ByteRange;

use crate::compare::is_cjk;
use crate::formats::ranges::Ranges;

/// Part of the file, and what should stand there.
#[derive(Debug, Clone)]
pub struct Hunk {
    pub old: ByteRange,
    pub new: String,
}

/// Offsets into an old and a new text.
type Pair = (Range<usize>, Range<usize>);

/// How many later differences may be joined to one that opens emphasis, code or a link.
const JOIN_REACH: usize = 32;
const MARKUP: [u8; 5] = *b"*`~[]";

impl Hunk {
    /// The runs of whitespace-separated words that differ.
    pub fn by_words(&self, text: &str) -> Vec<Self> {
        let (old, new) = (&text[self.old.bytes()], self.new.as_str());
        let pairs = differing_words(old, new).into_iter().map(|pair| narrowed(old, new, pair));
        let hunk = |(before, after): Pair| Self {
            old: (self.old.start + before.start..self.old.start + before.end).into(),
            new: new[after].to_owned(),
        };
        whole_constructs(old, new, &pairs.collect::<Vec<_>>()).into_iter().map(hunk).collect()
    }

    /// Splits at each anchor that the new text repeats, so that the anchor stays as it is.
    pub fn between_repeated_anchors(&self, text: &str, anchors: &Ranges) -> Vec<Self> {
        let (mut start, mut rest) = (self.old.start, self.new.as_str());
        let mut parts = Vec::new();
        for anchor in anchors.overlapping(self.old) {
            if let Some((before, after)) = rest.split_once(&text[anchor.bytes()]) {
                parts.push(Self { old: (start..anchor.start).into(), new: before.to_owned() });
                (start, rest) = (anchor.end, after);
            }
        }
        parts.push(Self { old: (start..self.old.end).into(), new: rest.to_owned() });
        parts
    }

    /// Splits at every anchor, none of which the new text holds. Moving the anchors out of the
    /// way instead would keep a rejection from restoring the bytes.
    pub fn round_anchors(&self, text: &str, anchors: &Ranges) -> Vec<Self> {
        let inside = anchors.overlapping(self.old);
        let starts = std::iter::once(self.old.start).chain(inside.iter().map(|anchor| anchor.end));
        let ends = inside.iter().map(|anchor| anchor.start).chain([self.old.end]);
        let pieces: Vec<Range<usize>> = starts.zip(ends).map(|(start, end)| start..end).collect();
        let (mut pieces, mut new) = (&pieces[..], self.new.as_str());
        while let [first, _, ..] = pieces
            && let Some(rest) = new.strip_prefix(&text[first.clone()])
        {
            (pieces, new) = (&pieces[1..], rest);
        }
        while let [.., _, last] = pieces
            && let Some(rest) = new.strip_suffix(&text[last.clone()])
        {
            (pieces, new) = (&pieces[..pieces.len() - 1], rest);
        }
        // The new words go where the thread is, so that it is still about something afterwards.
        let receiver = usize::from(pieces.len() > 1 && text[..pieces[1].start].ends_with("s-->"));
        let hunk = |(index, piece): (usize, &Range<usize>)| Self {
            old: piece.clone().into(),
            new: if index == receiver { new.to_owned() } else { String::new() },
        };
        pieces.iter().enumerate().map(hunk).collect()
    }
}

fn differing_words(old: &str, new: &str) -> Vec<Pair> {
    let (old_bounds, new_bounds) = (word_bounds(old), word_bounds(new));
    let mut input = InternedInput::default();
    input.update_before(old_bounds.windows(2).map(|word| &old[word[0]..word[1]]));
    input.update_after(new_bounds.windows(2).map(|word| &new[word[0]..word[1]]));
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let bytes = |bounds: &[usize], words: Range<u32>| {
        bounds[words.start as usize]..bounds[words.end as usize]
    };
    let mut pairs: Vec<Pair> = (diff.hunks())
        .map(|hunk| (bytes(&old_bounds, hunk.before), bytes(&new_bounds, hunk.after)))
        .collect();
    // Neighbouring words that both change read better as one phrase.
    pairs.dedup_by(|next, kept| {
        let adjacent = &old[kept.0.end..next.0.start] == " ";
        if adjacent {
            (kept.0.end, kept.1.end) = (next.0.end, next.1.end);
        }
        adjacent
    });
    pairs
}

/// Where words, runs of spaces, line breaks and table pipes start, and where the text ends.
fn word_bounds(text: &str) -> Vec<usize> {
    let stands_alone = |c: char| c == '|' || c == '\n' || is_cjk(c);
    let mut bounds = Vec::new();
    let mut previous = None;
    for (at, character) in text.char_indices() {
        let continues = previous.is_some_and(|previous: char| match (previous, character) {
            ('\r', '\n') => true,
            (_, '\r') => false,
            _ if stands_alone(previous) || stands_alone(character) => false,
            _ => previous.is_whitespace() == character.is_whitespace(),
        });
        bounds.extend((!continues).then_some(at));
        previous = Some(character);
    }
    bounds.push(text.len());
    bounds
}

/// One bit for each kind of paired markup that `text` leaves open.
fn open_markup(text: &str) -> u16 {
    let bit = |run: &[u8]| match run {
        [b'*'] => 1,
        [b'*', b'*'] => 2,
        [b'*', ..] => 3,
        [b'`', ..] => 4,
        [b'~', b'~', ..] => 8,
        [b'[' | b']'] => 16,
        _ => 0,
    };
    text.as_bytes().chunk_by(|a, b| a == b).map(bit).fold(0, |open, bit| open ^ bit)
}

/// Leaves out the half of a construct that both sides share: `b**` to `c**` changes only `b`.
fn narrowed(old: &str, new: &str, (before, after): Pair) -> Pair {
    let (old, new) = (&old[before.clone()], &new[after.clone()]);
    if open_markup(old) == 0 || open_markup(old) != open_markup(new) {
        return (before, after);
    }
    fn shared_markup(both: impl Iterator<Item = (u8, u8)>) -> usize {
        let shared = both.take_while(|(a, b)| a == b).enumerate();
        shared.filter(|(_, (byte, _))| MARKUP.contains(byte)).last().map_or(0, |(at, _)| at + 1)
    }
    let head = shared_markup(old.bytes().zip(new.bytes()));
    let tail = shared_markup(old[head..].bytes().rev().zip(new[head..].bytes().rev()));
    (before.start + head..before.end - tail, after.start + head..after.end - tail)
}

/// Joins the differences that open and close one construct, which would not render apart.
fn whole_constructs(old: &str, new: &str, pairs: &[Pair]) -> Vec<Pair> {
    let open: Vec<u16> = (pairs.iter().cloned())
        .map(|(before, after)| open_markup(&old[before]) << 8 | open_markup(&new[after]))
        .collect();
    let mut joined = Vec::new();
    let mut first = 0;
    while first < pairs.len() {
        let mut still_open = 0;
        let closing = open[first..].iter().take(JOIN_REACH).position(|bits| {
            still_open ^= bits;
            still_open == 0
        });
        let last = first + closing.unwrap_or(0);
        let ((before, after), (last_before, last_after)) = (&pairs[first], &pairs[last]);
        joined.push((before.start..last_before.end, after.start..last_after.end));
        first = last + 1;
    }
    joined
}
