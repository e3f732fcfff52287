//! Round two: what became of each comment, and what changed that nobody asked for.

use engine::compare::{Passage, RangeMap, changed_passages};
use shared::Fault;
use shared::wire::{
    AnchorState, ByteRange, Fate, SectionStatus, SinceReview, Thread, ThreadOutcome, ThreadStatus,
    UnrequestedChange, Verdict,
};

use crate::document::{Snapshot, Transaction};

/// The page shows the whole text anyway; a rewrite need not be sent twice more.
const EXCERPT_BYTES: usize = 8_000;

/// The text that the verdict was on, against the text now.
struct Comparison<'a> {
    then: &'a Snapshot,
    now: &'a Snapshot,
    map: RangeMap,
    passages: Vec<Passage>,
}

impl Transaction<'_> {
    /// `None` before the first verdict.
    pub fn since_review(&self) -> Result<Option<SinceReview>, Fault> {
        let Self { document, review, snapshot: now, .. } = self;
        let Some((round, verdict)) = review.last_decided() else { return Ok(None) };
        let Some(then) = document.find_revision(&verdict.revision)? else { return Ok(None) };
        let comparison = Comparison::new(&then, now);

        let sent: Vec<_> =
            review.active_threads().filter(|thread| went_with(verdict, thread)).collect();
        let mut places = document
            .locate(&then, sent.iter().filter_map(|thread| thread.anchor.as_ref()))?
            .into_iter();
        let mut placed: Vec<_> = sent
            .into_iter()
            .map(|thread| (thread.anchor.as_ref().and_then(|_| places.next()?.range), thread))
            .collect();
        placed.sort_by_key(|(range, _)| *range);

        let statuses = document.section_statuses(review, &then)?;
        let rejected = statuses
            .iter()
            .zip(then.sections())
            .filter(|(status, _)| **status == SectionStatus::Rejected);
        let asked = placed
            .iter()
            .filter_map(|(range, _)| *range)
            .chain(rejected.map(|(_, section)| section.source));
        let decisions = document.follow_decisions(review, now)?;
        let own_edits = decisions.iter().filter(|followed| followed.decision.round > round.number);

        Ok(Some(SinceReview {
            round: round.clone(),
            threads: placed
                .iter()
                .map(|(range, thread)| comparison.outcome(thread, *range))
                .collect(),
            unrequested: comparison.apart_from(
                &asked.collect::<Vec<_>>(),
                &own_edits.filter_map(|followed| followed.range).collect::<Vec<_>>(),
            ),
            undone: decisions
                .iter()
                .filter(|followed| followed.undone)
                .map(|followed| followed.decision.clone())
                .collect(),
        }))
    }
}

impl<'a> Comparison<'a> {
    fn new(then: &'a Snapshot, now: &'a Snapshot) -> Self {
        let (map, passages) =
            (RangeMap::new(then.text(), now.text()), changed_passages(&then.parsed, &now.parsed));
        Self { then, now, map, passages }
    }

    /// The fate is the quote's. The texts take in the changed passages round it, which are listed
    /// nowhere else.
    fn outcome(&self, thread: &Thread, range: Option<ByteRange>) -> ThreadOutcome {
        let outcome =
            |fate, before, after| ThreadOutcome { thread: thread.id.clone(), fate, before, after };
        let Some(range) = range else {
            return match &thread.anchor {
                Some(anchor) => outcome(Fate::Removed, anchor.quote.clone(), String::new()),
                None if self.passages.is_empty() => {
                    outcome(Fate::Untouched, String::new(), String::new())
                }
                None => outcome(Fate::Changed, String::new(), String::new()),
            };
        };
        let place = self.map.locate(&self.then.anchor(range));
        let fate = match place.state {
            AnchorState::Intact => Fate::Untouched,
            AnchorState::Changed => Fate::Changed,
            AnchorState::Outdated => Fate::Removed,
        };
        let around = || self.passages.iter().filter(|passage| touch(passage.before, range));
        let before = around().map(|passage| passage.before).chain([range]);
        let after = around()
            .map(|passage| passage.after)
            .filter(|after| !after.is_empty())
            .chain(place.range);
        outcome(fate, excerpt(self.then, before), excerpt(self.now, after))
    }

    /// The changes that touch neither a range that was `asked` about, nor one of the person's own edits.
    fn apart_from(&self, asked: &[ByteRange], own_edits: &[ByteRange]) -> Vec<UnrequestedChange> {
        let is_apart = |passage: &&Passage| {
            !asked.iter().any(|range| touch(*range, passage.before))
                && !own_edits.iter().any(|range| touch(*range, passage.after))
        };
        let describe = |&Passage { before, after }: &Passage| UnrequestedChange {
            heading: if after.is_empty() {
                self.then.heading_at(before.start)
            } else {
                self.now.heading_at(after.start)
            },
            before: excerpt(self.then, [before]),
            after: excerpt(self.now, [after]),
            span: self.now.parsed.span(after),
        };
        self.passages.iter().filter(is_apart).map(describe).collect()
    }
}

/// A thread that the person has resolved since stays in the list, so that it can be reopened.
fn went_with(verdict: &Verdict, thread: &Thread) -> bool {
    !thread.created_at.is_after(&verdict.at)
        && (thread.status == ThreadStatus::Open || thread.sequence > verdict.sequence)
}

fn touch(a: ByteRange, b: ByteRange) -> bool {
    a.start <= b.end && b.start <= a.end
}

/// The text from the first of the ranges to the last.
fn excerpt(snapshot: &Snapshot, ranges: impl IntoIterator<Item = ByteRange>) -> String {
    let whole = ranges
        .into_iter()
        .reduce(|a, b| ByteRange { start: a.start.min(b.start), end: a.end.max(b.end) });
    let quote = whole.map(|range| snapshot.quote(range)).unwrap_or_default();
    if quote.len() <= EXCERPT_BYTES {
        quote
    } else {
        format!("{}…", &quote[..quote.floor_char_boundary(EXCERPT_BYTES)])
    }
}
