//! Round two: what became of each comment, and what changed that nobody asked for.

use engine::compare::{Passage, RangeMap, changed_passages};
use engine::splice::common_ends;
use shared::Fault;
use shared::wire::{
    AnchorState, ByteRange, Fate, SectionOutcome, SectionStatus, SinceReview, Thread,
    ThreadOutcome, ThreadStatus, UnrequestedChange, Verdict,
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
        let rejected =
            || (0..statuses.len()).filter(|&index| statuses[index] == SectionStatus::Rejected);
        let commented = placed.iter().filter_map(|(range, _)| *range);
        let asked = commented.chain(rejected().map(|index| own_text(&then, index)));
        let decisions = document.follow_decisions(review, now)?;
        let own_edits = decisions.iter().filter(|followed| followed.decision.round > round.number);

        Ok(Some(SinceReview {
            round: round.clone(),
            threads: placed
                .iter()
                .map(|(range, thread)| comparison.outcome(thread, *range))
                .collect(),
            rejected: rejected().map(|index| comparison.section_outcome(index)).collect(),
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

    fn outcome(&self, thread: &Thread, range: Option<ByteRange>) -> ThreadOutcome {
        let (fate, [before, after]) = match (range, &thread.anchor) {
            (Some(range), _) => self.follow(range),
            (None, Some(anchor)) => (Fate::Removed, [anchor.quote.clone(), String::new()]),
            (None, None) if self.passages.is_empty() => (Fate::Untouched, Default::default()),
            (None, None) => (Fate::Changed, Default::default()),
        };
        ThreadOutcome { thread: thread.id.clone(), fate, before, after }
    }

    fn section_outcome(&self, index: usize) -> SectionOutcome {
        let heading = &self.then.parsed.headings()[index];
        let (fate, [before, after]) = self.follow(own_text(self.then, index));
        // Text that was added at the section's end changes it, though all the old words are intact.
        let fate = if fate == Fate::Untouched && before != after { Fate::Changed } else { fate };
        let place = self.map.locate(&self.then.anchor(heading.source)).range;
        let span = place.and_then(|range| self.now.parsed.span(range));
        SectionOutcome { heading: heading.text.to_string(), fate, before, after, span }
    }

    /// The fate is the range's own. The texts take in the changed passages round it, which are
    /// listed nowhere else.
    fn follow(&self, range: ByteRange) -> (Fate, [String; 2]) {
        let place = self.map.locate(&self.then.anchor(range));
        let fate = match place.state {
            AnchorState::Intact => Fate::Untouched,
            AnchorState::Changed => Fate::Changed,
            AnchorState::Outdated => Fate::Removed,
        };
        let around = || self.passages.iter().filter(|passage| touch(passage.before, range));
        let before = hull(around().map(|passage| passage.before).chain([range]));
        let after = around().map(|passage| passage.after).filter(|after| !after.is_empty());
        (fate, self.excerpts(before, hull(after.chain(place.range))))
    }

    /// Long texts start at the line of their first difference.
    fn excerpts(&self, before: ByteRange, after: ByteRange) -> [String; 2] {
        let texts = [self.then.quote(before), self.now.quote(after)];
        if texts.iter().all(|text| text.len() <= EXCERPT_BYTES) {
            return texts;
        }
        let (shared, _) = common_ends(texts[0].as_bytes(), texts[1].as_bytes());
        let shared = &texts[0].as_bytes()[..shared];
        let start = shared.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        texts.each_ref().map(|text| {
            let end = text.floor_char_boundary(start + EXCERPT_BYTES);
            let ellipsis = |cut: bool| if cut { "…" } else { "" };
            [ellipsis(start > 0), &text[start..end], ellipsis(end < text.len())].concat()
        })
    }

    /// The changes that touch neither a range that was `asked` about, nor one of the person's own edits.
    fn apart_from(&self, asked: &[ByteRange], own_edits: &[ByteRange]) -> Vec<UnrequestedChange> {
        let is_apart = |passage: &&Passage| {
            !asked.iter().any(|range| touch(*range, passage.before))
                && !own_edits.iter().any(|range| touch(*range, passage.after))
        };
        let describe = |passage: &Passage| {
            let heading = if passage.after.is_empty() {
                self.then.heading_at(passage.before.start)
            } else {
                self.now.heading_at(passage.after.start)
            };
            let [before, after] = self.excerpts(passage.before, passage.after);
            UnrequestedChange { heading, before, after, span: self.now.parsed.span(passage.after) }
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

/// A section without the blank lines at its end, so that it does not touch the next heading.
fn own_text(snapshot: &Snapshot, index: usize) -> ByteRange {
    let ByteRange { start, end } = snapshot.sections()[index].source;
    ByteRange { start, end: start + snapshot.text()[start..end].trim_end().len() }
}

fn hull(ranges: impl Iterator<Item = ByteRange>) -> ByteRange {
    ranges.reduce(ByteRange::hull).unwrap_or_default()
}
