//! Rounds and verdicts. A verdict belongs to its text, not to the agent that asked for it.

use shared::wire::{Event, Outcome, RevisionId, Round, RoundStatus, ThreadStatus, Verdict};
use shared::{Fault, Timestamp};

use super::Review;
use super::threads::check_size;
use crate::document::Transaction;

/// Where a request for review stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Decided,
    Dismissed,
    Joined,
    Opened,
}

impl Review {
    /// The verdict that answers a request to review `content`. An agent that has replied to it asks
    /// anew, and a dismissal wipes the slate.
    pub fn standing_verdict(&self, content: &RevisionId) -> Option<&Round> {
        let (round, verdict) = self.verdict_on(content)?;
        let dismissed =
            |later: &Round| later.number > round.number && later.status == RoundStatus::Dismissed;
        (!verdict.answered && !self.progress.rounds.iter().any(dismissed)).then_some(round)
    }

    /// The round that is open, or else the next.
    pub fn current_round_number(&self) -> u32 {
        let last = self.progress.rounds.last().map_or(0, |last| last.number);
        self.open_round().map_or(last.max(self.progress.withdrawn_round) + 1, |open| open.number)
    }
}

impl Transaction<'_> {
    pub fn ask_for_review(&mut self, note: Option<&str>, opens: bool) -> Result<Standing, Fault> {
        let note = written(note)?;
        if self.review.standing_verdict(self.snapshot.content()).is_some() {
            // The file went back to a text with a verdict, so nobody waits for another.
            let progress = &mut self.review.progress;
            if let Some(round) = progress.rounds.pop_if(|it| it.status == RoundStatus::Pending) {
                progress.withdrawn_round = round.number;
            }
            return Ok(Standing::Decided);
        }
        match self.review.progress.rounds.last_mut() {
            Some(round) if round.status == RoundStatus::Pending => {
                round.request = note.or(round.request.take());
                Ok(Standing::Joined)
            }
            Some(round) if round.status == RoundStatus::Dismissed && !opens => {
                Ok(Standing::Dismissed)
            }
            _ => {
                let round = self.open_round(note.clone());
                self.log(Event::RoundOpened { round, note });
                Ok(Standing::Opened)
            }
        }
    }

    /// `seen` is the revision on the person's screen, which need not be the file's any more.
    pub fn give_verdict(
        &mut self,
        outcome: Outcome,
        note: Option<&str>,
        seen: Option<&RevisionId>,
    ) -> Result<(), Fault> {
        let note = written(note)?;
        let revision = seen.unwrap_or(&self.snapshot.revision).clone();
        // If a crash took that text, the verdict still counts for it, and for no other.
        let seen = self.document.find_revision(&revision)?;
        let content = seen.as_ref().map_or(&revision, |seen| seen.content()).clone();
        if let Some(seen) = &seen {
            self.move_baseline(seen);
        }
        let round = match self.review.open_round() {
            Some(round) => round.number,
            None => self.open_round(None),
        };
        let sequence = self.log(Event::Verdict { round, outcome, note: note.clone() });
        let (channel, at) = (self.caller.channel, Timestamp::now());
        let verdict = Verdict {
            outcome,
            note,
            revision,
            content,
            channel,
            at,
            sequence,
            delivered: false,
            answered: false,
        };
        let status = match outcome {
            Outcome::Approve => RoundStatus::Approved,
            Outcome::RequestChanges => RoundStatus::ChangesRequested,
        };
        self.end_round(status, Some(verdict));
        Ok(())
    }

    pub fn dismiss(&mut self) {
        let round = match self.review.progress.rounds.last() {
            Some(round)
                if matches!(round.status, RoundStatus::Pending | RoundStatus::Dismissed) =>
            {
                round.number
            }
            _ => self.open_round(None),
        };
        self.log(Event::Dismissed { round });
        self.end_round(RoundStatus::Dismissed, None);
        self.review.progress.sections.clear();
        self.review.progress.decisions.clear();
        for thread in &mut self.review.threads {
            if thread.status.is_active() {
                std::sync::Arc::make_mut(thread).status = ThreadStatus::Archived;
            }
        }
    }

    /// An agent has received the feedback up to `sequence`.
    pub fn acknowledge(&mut self, sequence: u64, with_threads: bool) {
        self.verdicts().for_each(|verdict| verdict.delivered |= verdict.sequence <= sequence);
        let progress = &mut self.review.progress;
        if with_threads {
            progress.delivered_through =
                progress.delivered_through.max(sequence.min(progress.sequence));
        }
    }

    pub(super) fn note_agent_reply(&mut self) {
        self.verdicts().for_each(|verdict| verdict.answered |= verdict.delivered);
    }

    fn verdicts(&mut self) -> impl Iterator<Item = &mut Verdict> {
        self.review.progress.rounds.iter_mut().filter_map(|round| round.verdict.as_mut())
    }

    fn open_round(&mut self, request: Option<String>) -> u32 {
        let number = self.review.current_round_number();
        let round = Round {
            number,
            status: RoundStatus::Pending,
            opened_at: Timestamp::now(),
            request,
            verdict: None,
        };
        self.review.progress.rounds.push(round);
        number
    }

    fn end_round(&mut self, status: RoundStatus, verdict: Option<Verdict>) {
        if let Some(round) = self.review.progress.rounds.last_mut() {
            (round.status, round.verdict) = (status, verdict);
        }
    }
}

/// A blank note is no note.
fn written(note: Option<&str>) -> Result<Option<String>, Fault> {
    note.filter(|note| !note.trim().is_empty())
        .map(|note| check_size(note).map(|()| note.to_owned()))
        .transpose()
}
