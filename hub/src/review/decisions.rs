//! The changes to the file that the person decides on, and whether the file still holds them.

use std::sync::Arc;

use engine::source::{replace_ranges, with_line_endings_of};
use shared::Fault;
use shared::wire::{
    AnchorState, ByteRange, Decision, DecisionKind, RevisionId, Suggestion, ThreadStatus, Written,
};

use super::Review;
use super::threads::suggested_text;
use crate::document::{Document, Snapshot, Transaction};

/// A decision as it stands in one revision.
pub struct Followed<'a> {
    pub decision: &'a Decision,
    pub range: Option<ByteRange>,
    pub undone: bool,
}

impl Transaction<'_> {
    pub fn apply_suggestion(&mut self, id: &str) -> Result<Written, Fault> {
        let thread = self.review.thread(id)?.clone();
        let (Some(anchor), Some(suggestion)) = (&thread.anchor, &thread.suggestion) else {
            return Err(Fault::invalid(format!("Thread {id} suggests no edit.")));
        };
        if thread.applied {
            return Err(Fault::conflict("That suggestion has been applied already."));
        }
        let text = self.snapshot.text().clone();
        // A re-wrapped quote is intact, but only the very same bytes may be replaced.
        let quote = (self.document.locate(&self.snapshot, [anchor])?.pop())
            .filter(|located| located.state == AnchorState::Intact)
            .and_then(|located| located.range)
            .filter(|range| text[range.bytes()] == anchor.quote)
            .ok_or_else(|| {
                Fault::conflict(
                    "The text has changed since this was suggested, so nothing was written.",
                )
            })?;
        let replaced = match suggestion {
            Suggestion::Insert { .. } => ByteRange { start: quote.end, end: quote.end },
            _ => quote,
        };
        let new = with_line_endings_of(&text, suggested_text(suggestion));
        let written = self.write(replace_ranges(&text, [(replaced, &new)]))?;
        let result = (replaced.start..replaced.start + new.len()).into();
        self.decide(DecisionKind::Applied, Some(id), &text[replaced.bytes()], &new, result);
        self.set_status(id, ThreadStatus::Resolved)?;
        self.review.thread_mut(id)?.applied = true;
        Ok(written)
    }

    /// Notes a decision that the transaction has written. `result` is what it left in the new text.
    pub fn decide(
        &mut self,
        kind: DecisionKind,
        thread: Option<&str>,
        old: &str,
        new: &str,
        result: ByteRange,
    ) {
        let (anchor, round) = (self.anchor(result), self.review.current_round_number());
        let decision = Decision {
            kind,
            thread: thread.map(Into::into),
            old: old.into(),
            new: new.into(),
            anchor,
            round,
        };
        self.review.progress.decisions.push(decision);
    }

    /// Puts an earlier revision back, if the file still holds `over`.
    pub fn restore(&mut self, revision: &RevisionId, over: &RevisionId) -> Result<Written, Fault> {
        if self.snapshot.revision != *over {
            return Err(Fault::conflict("The file has changed since, so nothing was written."));
        }
        let earlier = self.document.revision(revision)?;
        // The file keeps its encoding, so it must keep the mark that names it.
        let mark = if self.snapshot.text().starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
        self.write(format!("{mark}{}", earlier.text().trim_start_matches('\u{FEFF}')))
    }

    pub fn undo(&mut self, write: &Written) -> Result<(), Fault> {
        self.restore(&write.before, &write.after)?;
        let decisions = &mut self.review.progress.decisions;
        let taken_back: Vec<_> =
            decisions.extract_if(.., |decision| decision.anchor.revision == write.after).collect();
        for id in taken_back.iter().filter_map(|decision| decision.thread.as_deref()) {
            self.set_status(id, ThreadStatus::Open)?;
            self.review.thread_mut(id)?.applied = false;
        }
        Ok(())
    }
}

impl Document {
    /// The decisions of the last round with a verdict, and all since.
    pub(super) fn follow_decisions<'a>(
        &self,
        review: &'a Review,
        snapshot: &Arc<Snapshot>,
    ) -> Result<Vec<Followed<'a>>, Fault> {
        let from = review.last_decided().map_or(0, |(round, _)| round.number);
        let decisions: Vec<_> =
            review.progress.decisions.iter().filter(|decision| decision.round >= from).collect();
        let places = self.locate(snapshot, decisions.iter().map(|decision| &decision.anchor))?;
        let followed = decisions.into_iter().zip(places).map(|(decision, place)| {
            let undone = if decision.anchor.quote.trim().is_empty() {
                is_back(decision, snapshot.text())
            } else {
                place.state != AnchorState::Intact || is_back(decision, snapshot.text())
            };
            Followed { decision, range: place.range, undone }
        });
        Ok(followed.collect())
    }
}

/// Whether the text that a decision did away with stands between its neighbours again.
fn is_back(decision: &Decision, text: &str) -> bool {
    const CONTEXT: usize = 16;
    let (prefix, suffix) = (&decision.anchor.prefix, &decision.anchor.suffix);
    let prefix = &prefix[prefix.floor_char_boundary(prefix.len().saturating_sub(CONTEXT))..];
    let suffix = &suffix[..suffix.floor_char_boundary(CONTEXT)];
    let unwanted =
        if decision.kind == DecisionKind::Rejected { &decision.new } else { &decision.old };
    let holds = |middle: &str| text.contains(&format!("{prefix}{middle}{suffix}"));
    !holds(&decision.anchor.quote) && holds(unwanted)
}
