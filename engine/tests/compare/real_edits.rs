//! Anchors on real edits to real documents.
//!
//! The labels are mechanical, and use no diff: they come from looking words up in both texts.
//!
//! - Surviving: a quote within a line, or within twelve words, that each text holds exactly once.
//! - Replaced: up to three words between two phrases of three words that each text holds exactly
//!   once, where up to three wholly other words now stand between those phrases.
//! - Gone: a quote from a line of which no three words in a row are left, and which shares under
//!   half of its words with every new line.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use markdown_mcp_engine::compare::{Located, RangeMap};
use shared::wire::AnchorState::{Changed, Intact};

use crate::{anchor, map};

#[test]
fn anchors_hold_on_real_edits() {
    let folder = std::env::var("REVISION_PAIRS").unwrap_or("../../shared/data/revisions".into());
    let Ok(pairs) = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(&folder)) else {
        // Past the test runner's capture, so that the skip shows.
        let notice = format!("SKIPPED anchors_hold_on_real_edits: no {folder}\n");
        return std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    };
    let mut score = Score::default();
    for pair in pairs.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let read = |name| std::fs::read_to_string(pair.join(name)).unwrap();
        let (old, new) = (read("before.md"), read("after.md"));
        // Undoing an edit is an edit too.
        for (old, new) in [(&old, &new), (&new, &old)] {
            let edit = Edit { old: Words::of(old), new: Words::of(new), map: map(old, new) };
            edit.score_surviving(&mut score);
            edit.score_replaced(&mut score);
            edit.score_gone(&mut score);
        }
    }
    println!("{score:#?}");
    assert!(score.surviving.total > 10_000 && score.replaced.total > 50 && score.gone.total > 500);
    assert!(score.surviving.share() >= 0.995);
    assert!(score.replaced.share() >= 0.95);
    assert!(score.truly_intact.share() > 0.999);
}

#[derive(Debug, Default)]
struct Score {
    surviving: Tally,
    replaced: Tally,
    gone: Tally,
    /// Of the labelled quotes that were called intact.
    truly_intact: Tally,
}

#[derive(Debug, Default)]
struct Tally {
    right: usize,
    total: usize,
}

impl Tally {
    fn count(&mut self, is_right: bool) {
        self.right += usize::from(is_right);
        self.total += 1;
    }

    fn share(&self) -> f64 {
        self.right as f64 / self.total as f64
    }
}

struct Edit<'a> {
    old: Words<'a>,
    new: Words<'a>,
    map: RangeMap,
}

impl Edit<'_> {
    fn locate(
        &self,
        words: Range<usize>,
        truth: Option<Range<usize>>,
        score: &mut Score,
    ) -> Located {
        let found = self.map.locate(&anchor(self.old.text, self.old.bytes(words.clone())));
        if found.state == Intact {
            score.truly_intact.count(found.range == truth.map(|it| self.new.bytes(it).into()));
        }
        found
    }

    fn score_surviving(&self, score: &mut Score) {
        let mut places = HashMap::new();
        let new_lines =
            once(self.new.lines.iter().map(|it| (&self.new.words[it.clone()], it.start)));
        for (line, at) in
            once(self.old.lines.iter().map(|it| (&self.old.words[it.clone()], it.start)))
        {
            places.extend(new_lines.get(line).map(|&other| (at, (other, line.len()))));
        }
        let new_phrases = self.new.phrases(12);
        for (phrase, at) in self.old.phrases(12) {
            if let Some(&other) = new_phrases.get(phrase) {
                places.entry(at + 4).or_insert((other + 4, 1 + at % 4));
            }
        }
        for (at, (other, length)) in places {
            let truth = other..other + length;
            // Only words were looked up, and the punctuation between them may have changed.
            if self.old.unspaced(at..at + length) != self.new.unspaced(truth.clone()) {
                continue;
            }
            let found = self.locate(at..at + length, Some(truth.clone()), score);
            score.surviving.count(
                found == Located { state: Intact, range: Some(self.new.bytes(truth).into()) },
            );
        }
    }

    fn score_replaced(&self, score: &mut Score) {
        let (old_phrases, new_phrases) = (self.old.phrases(3), self.new.phrases(3));
        let place = |at: usize| {
            let phrase = self.old.words.get(at..at + 3)?;
            old_phrases.get(phrase).and(new_phrases.get(phrase)).copied()
        };
        for start in 3..self.old.words.len() {
            for end in start + 1..=start + 3 {
                let Some((before, after)) = place(start - 3).zip(place(end)) else { continue };
                let truth = before + 3..after;
                if !(1..=3).contains(&truth.len()) {
                    continue;
                }
                let (was, is) = (&self.old.words[start..end], &self.new.words[truth.clone()]);
                if was.iter().any(|word| is.contains(word)) {
                    continue;
                }
                let (found, truth) = (self.locate(start..end, None, score), self.new.bytes(truth));
                // On the replacement, and not on a paragraph that merely holds it.
                let is_on_it = found.range.is_some_and(|range| {
                    range.overlaps(truth.clone().into()) && range.len() <= truth.len() + 20
                });
                score.replaced.count(found.state == Changed && is_on_it);
            }
        }
    }

    fn score_gone(&self, score: &mut Score) {
        let left: HashSet<_> = self.new.words.windows(3).collect();
        let new_lines: Vec<HashSet<_>> = self
            .new
            .lines
            .iter()
            .map(|line| self.new.words[line.clone()].iter().collect())
            .collect();
        for line in self.old.lines.iter().filter(|line| line.len() >= 5) {
            let words = &self.old.words[line.clone()];
            let resembles = |other: &HashSet<_>| {
                2 * words.iter().filter(|word| other.contains(word)).count() >= words.len()
            };
            if words.windows(3).any(|it| left.contains(it)) || new_lines.iter().any(resembles) {
                continue;
            }
            for at in line.clone() {
                let found = self.locate(at..(at + 1 + at % 3).min(line.end), None, score);
                score.gone.count(found.state != Intact);
            }
        }
    }
}

/// Runs of letters and digits, with each Chinese or Japanese character apart.
struct Words<'a> {
    text: &'a str,
    words: Vec<&'a str>,
    ranges: Vec<Range<usize>>,
    /// In indices of words.
    lines: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Self {
        let (mut ranges, mut lines): (Vec<Range<usize>>, _) = (Vec::new(), Vec::new());
        let (mut line_start, mut in_word) = (0, false);
        for (at, character) in text.char_indices().chain([(text.len(), '\n')]) {
            let (end, is_letter) = (at + character.len_utf8(), character.is_alphanumeric());
            let is_spaced_script = character < '\u{2E80}';
            match ranges.last_mut() {
                Some(word) if in_word && is_letter && is_spaced_script => word.end = end,
                _ if is_letter => ranges.push(at..end),
                _ => {}
            }
            in_word = is_letter && is_spaced_script;
            if character == '\n' && ranges.len() > line_start {
                lines.push(line_start..ranges.len());
                line_start = ranges.len();
            }
        }
        Self { text, words: ranges.iter().map(|it| &text[it.clone()]).collect(), ranges, lines }
    }

    fn bytes(&self, words: Range<usize>) -> Range<usize> {
        self.ranges[words.start].start..self.ranges[words.end - 1].end
    }

    fn unspaced(&self, words: Range<usize>) -> String {
        self.text[self.bytes(words)].split_whitespace().collect()
    }

    fn phrases(&self, length: usize) -> HashMap<&[&'a str], usize> {
        once(self.words.windows(length).zip(0..))
    }
}

/// The places of the phrases that occur exactly once.
fn once<'a, 'b>(
    phrases: impl Iterator<Item = (&'b [&'a str], usize)>,
) -> HashMap<&'b [&'a str], usize> {
    let mut places = HashMap::new();
    for (phrase, at) in phrases {
        places.entry(phrase).and_modify(|place| *place = None).or_insert(Some(at));
    }
    places.into_iter().filter_map(|(phrase, at)| Some((phrase, at?))).collect()
}
