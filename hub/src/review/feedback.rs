//! The review as an agent hears it.

use engine::source::Lines;
use shared::Fault;
use shared::wire::{
    AnchorState, DecisionReport, Feedback, Outcome, Round, RoundReport, SectionReport, ThreadReport,
};

use crate::document::Transaction;

impl Transaction<'_> {
    pub fn feedback(&self) -> Result<Feedback, Fault> {
        let Self { document, review, snapshot, .. } = self;
        let lines = Lines::of(snapshot.text());
        let report = |round: &Round| RoundReport {
            number: round.number,
            status: round.status,
            note: round.verdict.as_ref().and_then(|verdict| verdict.note.clone()),
            channel: round.verdict.as_ref().map(|verdict| verdict.channel),
            decided_at: round.verdict.as_ref().map(|verdict| verdict.at.clone()),
            stale: round
                .verdict
                .as_ref()
                .is_some_and(|verdict| verdict.content != *snapshot.content()),
        };
        let round = review.standing_verdict(snapshot.content()).or(review.progress.rounds.last());
        let earlier = review
            .last_decided()
            .map(|(earlier, _)| earlier)
            .filter(|earlier| Some(*earlier) != round);
        let told = round.filter(|round| round.verdict.is_some()).or(earlier);
        let unheard = review.progress.rounds.iter().filter(|round| {
            let is_news =
                round.verdict.as_ref().is_some_and(|it| !it.delivered && it.note.is_some());
            is_news && Some(*round) != told
        });
        let decisions = document.follow_decisions(review, snapshot)?.into_iter().map(|followed| {
            DecisionReport {
                kind: followed.decision.kind,
                old: followed.decision.old.clone(),
                new: followed.decision.new.clone(),
                line: followed.range.map(|range| lines.number_at(range.start)),
                undone: followed.undone,
            }
        });
        let (problems, unchecked_figures) = document.problems(snapshot, &lines);
        Ok(Feedback {
            path: document.path.clone(),
            round: round.map(report),
            earlier_round: earlier.map(report),
            unheard_rounds: unheard.map(report).collect(),
            approved: review
                .verdict_on(snapshot.content())
                .is_some_and(|(_, verdict)| verdict.outcome == Outcome::Approve),
            threads: self.thread_reports(&lines)?,
            sections: self.section_reports(&lines)?,
            decisions: decisions.collect(),
            problems,
            unchecked_figures,
            sequence: review.progress.sequence,
        })
    }

    /// The open and resolved threads: those on the whole document, then by place, then the outdated.
    pub fn thread_reports(&self, lines: &Lines) -> Result<Vec<ThreadReport>, Fault> {
        let Self { document, review, snapshot, .. } = self;
        let anchors = review.active_threads().filter_map(|thread| thread.anchor.as_ref());
        let mut places = document.locate(snapshot, anchors)?.into_iter();
        let reports = review.active_threads().map(|thread| {
            let place = thread.anchor.as_ref().and_then(|_| places.next());
            let range = place.as_ref().and_then(|place| place.range);
            ThreadReport {
                id: thread.id.clone(),
                tag: thread.tag,
                status: thread.status,
                author: thread.author.clone(),
                by_agent: thread.by_agent,
                comment: thread.comment.clone(),
                quote: thread.anchor.as_ref().map(|anchor| anchor.quote.clone()),
                anchor: place.map_or(AnchorState::Intact, |place| place.state),
                range,
                line: range.map(|range| lines.number_at(range.start)),
                heading: range.and_then(|range| snapshot.heading_at(range.start)),
                current: range.map(|range| snapshot.quote(range)),
                suggestion: thread.suggestion.clone(),
                applied: thread.applied,
                addressed: thread.addressed,
                created_at: thread.created_at.clone(),
                updated_at: thread.updated_at.clone(),
                replies: thread.replies.clone(),
            }
        });
        let mut reports: Vec<_> = reports.collect();
        reports.sort_by_key(|report| (report.anchor == AnchorState::Outdated, report.range));
        Ok(reports)
    }

    pub fn section_reports(&self, lines: &Lines) -> Result<Vec<SectionReport>, Fault> {
        let sections = self.document.sections(&self.review, &self.snapshot)?;
        let reports =
            sections.into_iter().zip(self.snapshot.parsed.headings()).map(|(section, heading)| {
                SectionReport {
                    heading: section.heading,
                    level: section.level,
                    status: section.status,
                    computed: section.computed,
                    slug: section.slug,
                    line: lines.number_at(heading.source.start),
                }
            });
        Ok(reports.collect())
    }
}
