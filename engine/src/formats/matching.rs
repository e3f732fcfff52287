//! Finds an agent's search strings in the body, and explains a failure so that it can be mended.

use std::cell::LazyCell;
use std::collections::HashMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use shared::Fault;
use shared::wire::ByteRange;

use super::body::Body;
use super::excerpt;
use super::nearest::nearest;
use super::ranges::Ranges;
use crate::document::Document;
use crate::markup::ThreadMarkupKind;
use crate::source::{Lines, with_line_endings_of};

/// An ambiguous match is reported with this many lines.
const LINES_SHOWN: usize = 10;
/// Each suggestion of a nearest text reads the whole body, so a batch gets only a few.
const SUGGESTIONS: usize = 3;

/// The one match of `search`, on which an agent starts a thread. It may lie in a tracked change.
pub fn comment_target(document: &Document, search: &str) -> Result<ByteRange, Fault> {
    Matcher::new(document, Ranges::new([])).each_once(&[search])?.swap_remove(0)
}

pub struct Matcher<'a> {
    text: &'a str,
    body: Body,
    payloads: Ranges,
    anchors: Ranges,
    /// Text that the caller may not touch.
    barred: Ranges,
}

#[derive(Default, Clone)]
struct Hits {
    count: usize,
    first: Vec<ByteRange>,
    barred: Option<ByteRange>,
    cutting: Option<ByteRange>,
}

impl<'a> Matcher<'a> {
    pub fn new(document: &'a Document, barred: Ranges) -> Self {
        let (payloads, anchors): (Vec<_>, Vec<_>) = (document.thread_markup().iter())
            .partition(|markup| markup.kind == ThreadMarkupKind::Payload);
        Self {
            text: document.text(),
            body: Body::of(document),
            payloads: Ranges::new(payloads.iter().map(|markup| markup.source)),
            anchors: Ranges::new(anchors.iter().map(|markup| markup.source)),
            barred,
        }
    }

    /// The one match of each search, from a single pass over the body.
    pub fn each_once(&self, searches: &[&str]) -> Result<Vec<Result<ByteRange, Fault>>, Fault> {
        let first_line = self.text.split_inclusive('\n').next().unwrap_or_default();
        let line_break = &first_line[first_line.trim_end_matches(['\r', '\n']).len()..];
        let mut patterns: HashMap<String, usize> = HashMap::new();
        let mut index_of = |pattern: String| {
            let next = patterns.len();
            *patterns.entry(pattern).or_insert(next)
        };
        // Agents write LF whatever the file uses; a file of mixed endings needs the search as given.
        let spellings: Vec<Option<[usize; 2]>> = (searches.iter())
            .map(|&search| {
                let both = [with_line_endings_of(line_break, search), search.to_owned()];
                (!search.trim().is_empty()).then(|| both.map(&mut index_of))
            })
            .collect();
        let mut patterns: Vec<(String, usize)> = patterns.into_iter().collect();
        patterns.sort_unstable_by_key(|(_, index)| *index);
        let hits = self.tally(patterns.iter().map(|(pattern, _)| pattern.as_str()).collect())?;

        let lines = LazyCell::new(|| Lines::of(self.text));
        let mut suggestions = 0..SUGGESTIONS;
        let judge = |(search, spellings): (&&str, Option<[usize; 2]>)| {
            let [converted, verbatim] = spellings.ok_or_else(blank_search)?;
            let hits = &hits[if hits[converted].count > 0 { converted } else { verbatim }];
            match hits.first[..] {
                [only] => self.body.check_limit(only).map(|()| only),
                [] => Err(self.missing(search, hits, &lines, suggestions.next().is_some())),
                _ => Err(ambiguous(search, hits, &lines)),
            }
        };
        Ok(searches.iter().zip(spellings).map(judge).collect())
    }

    /// Every match that `wanted` accepts and that overlaps no earlier one, nor any anchor.
    pub fn all(
        &self,
        search: &str,
        wanted: impl Fn(ByteRange) -> bool,
    ) -> Result<Vec<ByteRange>, Fault> {
        if search.trim().is_empty() {
            return Err(blank_search());
        }
        let automaton = automaton(&[&with_line_endings_of(self.text, search)])?;
        let (mut found, mut skipped) = (Vec::<ByteRange>::new(), 0);
        for (_, range) in self.scan(&automaton) {
            if self.barred.overlaps(range) || self.anchors.overlaps(range) || !wanted(range) {
                skipped += 1;
            } else if found.last().is_none_or(|last| last.end <= range.start) {
                found.push(range);
            }
        }
        match (found.len(), skipped) {
            (0, 0) => Err(self.missing(search, &Hits::default(), &Lines::of(self.text), true)),
            (0, _) => Err(Fault::invalid(format!(
                "No match for {} can be replaced: all {skipped} are part of a longer word, or lie \
                 in code, maths, links, HTML or tracked changes. Use request_changes for those.",
                excerpt(search)
            ))),
            _ => Ok(found),
        }
    }

    fn scan(&self, automaton: &AhoCorasick) -> impl Iterator<Item = (usize, ByteRange)> {
        let input = aho_corasick::Input::new(self.text).span(self.body.range.bytes());
        (automaton.find_overlapping_iter(input))
            .map(|found| (found.pattern().as_usize(), ByteRange::from(found.range())))
            .filter(|(_, range)| !self.payloads.overlaps(*range))
    }

    fn tally(&self, patterns: Vec<&str>) -> Result<Vec<Hits>, Fault> {
        let mut tally = vec![Hits::default(); patterns.len()];
        // Searches that lie inside one another could match every byte hundreds of times.
        let budget = 2 * self.text.len() + 100 * patterns.len();
        for (seen, (pattern, range)) in self.scan(&automaton(&patterns)?).enumerate() {
            if seen > budget {
                return Err(Fault::invalid(
                    "The search strings match nearly everywhere. Each must match exactly once.",
                ));
            }
            let hits = &mut tally[pattern];
            if self.barred.overlaps(range) {
                hits.barred.get_or_insert(range);
            } else if self.anchors.widen(range) != range {
                hits.cutting.get_or_insert(range);
            } else {
                hits.count += 1;
                hits.first.extend((hits.count <= LINES_SHOWN).then_some(range));
            }
        }
        Ok(tally)
    }

    fn missing(&self, search: &str, hits: &Hits, lines: &Lines, suggest: bool) -> Fault {
        let shown = excerpt(search);
        let line = |range: ByteRange| lines.number_at(range.start);
        Fault::invalid(if let Some(range) = hits.barred {
            format!(
                "{shown} was found only in an existing tracked change or mark, on line {}. \
                 The person must accept or reject that first.",
                line(range)
            )
        } else if let Some(range) = hits.cutting {
            format!(
                "{shown} cuts through a comment anchor on line {}. Include the whole anchor, \
                 or none of it.",
                line(range)
            )
        } else if self.text[..self.body.range.start].contains(search) {
            format!("{shown} was not found in the body. Front matter cannot be edited.")
        } else if let Some(range) = suggest.then(|| self.nearest(search)).flatten() {
            format!(
                "{shown} was not found. Matching is literal and case-sensitive. The nearest text \
                 is on line {}: {}",
                line(range),
                excerpt(&self.text[range.bytes()])
            )
        } else {
            format!("{shown} was not found. Read the file again with get_md_contents.")
        })
    }

    fn nearest(&self, search: &str) -> Option<ByteRange> {
        let start = self.body.range.start;
        let end = self.body.limit.as_ref().map_or(self.text.len(), |limit| limit.end);
        let found = nearest(&self.text[start..end], search)?;
        Some((start + found.start..start + found.end).into())
            .filter(|range| !self.payloads.overlaps(*range))
    }
}

fn automaton(patterns: &[&str]) -> Result<AhoCorasick, Fault> {
    // The default for few patterns is a DFA, which takes a kilobyte for each byte of a search.
    (AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(patterns))
        .map_err(|error| Fault::invalid(format!("The search strings are too long: {error}")))
}

fn blank_search() -> Fault {
    Fault::invalid("The search string is blank.")
}

fn ambiguous(search: &str, hits: &Hits, lines: &Lines) -> Fault {
    let mut numbers: Vec<String> =
        hits.first.iter().map(|range| lines.number_at(range.start).to_string()).collect();
    numbers.dedup();
    Fault::invalid(format!(
        "{} matches {} times, on {} {}{}. Add neighbouring text so that it matches once.",
        excerpt(search),
        hits.count,
        if numbers.len() == 1 { "line" } else { "lines" },
        numbers.join(", "),
        if hits.count > hits.first.len() { " and later" } else { "" },
    ))
}
