//! Narrows a replacement to the words that differ, and keeps the comment anchors out of them.

use std::ops::Range;

use shared::wire::ByteRange;
use xxhash_rust::xxh3::xxh3_64;

use crate::compare::{common_runs, is_cjk};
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

/// What lies between the words that both texts share, less the spaces that they share too.
fn differing_words(old: &str, new: &str) -> Vec<Pair> {
    let (old_words, new_words) = (words(old), words(new));
    let keys = |text: &str, words: &[Range<usize>]| -> Vec<u64> {
        words.iter().map(|word| xxh3_64(text[word.clone()].as_bytes())).collect()
    };
    let runs = common_runs(&keys(old, &old_words), &keys(new, &new_words));
    let shared = (runs.into_iter().flat_map(|run| run.pairs()))
        .map(|(before, after)| (old_words[before].clone(), new_words[after].clone()))
        .filter(|(before, after)| old[before.clone()] == new[after.clone()]);
    let mut ends = (0, 0);
    let gaps =
        shared.chain([(old.len()..old.len(), new.len()..new.len())]).map(|(before, after)| {
            let (old_end, new_end) = std::mem::replace(&mut ends, (before.end, after.end));
            (old_end..before.start, new_end..after.start)
        });
    gaps.filter(|(before, after)| old[before.clone()] != new[after.clone()])
        .map(|gap| trimmed(old, new, gap, |byte| b" \t".contains(&byte), |_| true))
        .collect()
}

/// Line breaks and table pipes count as words, so that a mark seldom crosses one.
fn words(text: &str) -> Vec<Range<usize>> {
    let stands_alone = |c: char| matches!(c, '|' | '\r' | '\n') || is_cjk(c);
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        let is_apart = matches!(previous, ' ' | '\t') || stands_alone(previous);
        let continues =
            (previous, character) == ('\r', '\n') || !(is_apart || stands_alone(character));
        match words.last_mut() {
            _ if matches!(character, ' ' | '\t') => {}
            Some(word) if continues => word.end = at + character.len_utf8(),
            _ => words.push(at..at + character.len_utf8()),
        }
        previous = character;
    }
    words
}

/// Drops from both ends what the two sides share: bytes that it `passes`, up to one that it `stops_at`.
fn trimmed(
    old: &str,
    new: &str,
    (before, after): Pair,
    passes: fn(u8) -> bool,
    stops_at: fn(u8) -> bool,
) -> Pair {
    let length = |both: &mut dyn Iterator<Item = (u8, u8)>| {
        let shared = both.take_while(|(a, b)| a == b && passes(*a)).zip(1..);
        shared.filter(|((byte, _), _)| stops_at(*byte)).last().map_or(0, |(_, length)| length)
    };
    let (old, new) = (&old[before.clone()], &new[after.clone()]);
    let head = length(&mut old.bytes().zip(new.bytes()));
    let tail = length(&mut old[head..].bytes().rev().zip(new[head..].bytes().rev()));
    (before.start + head..before.end - tail, after.start + head..after.end - tail)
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
fn narrowed(old: &str, new: &str, pair: Pair) -> Pair {
    let open = open_markup(&old[pair.0.clone()]);
    if open == 0 || open != open_markup(&new[pair.1.clone()]) {
        return pair;
    }
    trimmed(old, new, pair, |_| true, |byte| b"*`~[]".contains(&byte))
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
