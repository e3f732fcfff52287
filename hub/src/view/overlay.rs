//! Sends what lies over a view's blocks: marks, the outline, threads and the state of the review.

use std::sync::Arc;
use std::time::Duration;

use engine::compare::change_marks;
use engine::formats::tracked;
use engine::splice::{splices, splices_by};
use shared::Fault;
use shared::wire::{
    Against, ChangeMark, Draft, HubMessage, Overlay, Placement, ReviewStatus, RevisionId, Section,
    Thread, ThreadStatus, TrackedChange,
};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::{OnScreen, Subscription, ended};
use crate::document::off_thread;
use crate::review::Review;

/// Each overlay costs the page a frame. Blocks that stream in can wait this long for their marks.
const WHILE_STREAMING: Duration = Duration::from_millis(250);

/// What the page holds.
#[derive(Default)]
struct Sent {
    revision: Option<RevisionId>,
    marked_against: Option<RevisionId>,
    marks: Vec<ChangeMark>,
    sections: Vec<Section>,
    threads: Vec<Arc<Thread>>,
    drafts: Vec<Draft>,
    placements: Vec<Placement>,
    tracked: Vec<TrackedChange>,
    status: Option<ReviewStatus>,
}

impl Subscription {
    pub(super) async fn send_overlays(
        &self,
        mut on_screen: watch::Receiver<Option<OnScreen>>,
    ) -> Result<(), Fault> {
        let mut review = self.document.review.subscribe();
        let mut warnings = self.document.warnings.subscribe();
        let mut agents = self.document.waiting.agents.subscribe();
        let mut sent = Sent::default();
        let mut last: Option<(OnScreen, Instant)> = None;
        loop {
            tokio::select! {
                changed = on_screen.changed() => changed,
                changed = review.changed() => changed,
                changed = warnings.changed() => changed,
                changed = agents.changed() => changed,
            }
            .map_err(ended)?;
            let now = on_screen.borrow().clone();
            if let (Some((last, at)), Some(now)) = (&last, now)
                && now.only_adds_blocks_to(last)
            {
                sleep_until(*at + WHILE_STREAMING).await;
            }
            let Some(screen) = on_screen.borrow_and_update().clone() else { continue };
            last = Some((screen.clone(), Instant::now()));
            let this = self.clone();
            let overlay;
            (sent, overlay) = off_thread(move || {
                let overlay = this.overlay(&screen, &mut sent);
                Ok((sent, overlay))
            })
            .await?;
            match overlay {
                Ok(Some(overlay)) => {
                    self.send(HubMessage::Overlay { overlay: Box::new(overlay) }).await?
                }
                Ok(None) => {}
                // The text goes on being shown, whatever is wrong with the store.
                Err(fault) => self.document.context.report(&fault),
            }
        }
    }

    /// `None` if the page is up to date. If it fails, `sent` is as it was.
    fn overlay(&self, screen: &OnScreen, sent: &mut Sent) -> Result<Option<Overlay>, Fault> {
        if sent.revision.is_none() {
            self.document.catch_up().unwrap_or_else(|fault| self.document.context.report(&fault));
        }
        let review = self.document.review.borrow().clone();
        let same_text = sent.revision.as_ref() == Some(&screen.source.revision);
        let against = match &self.view.against {
            Against::LastLook => {
                review.progress.baseline.clone().filter(|_| self.view.revision.is_none())
            }
            Against::Revision { revision } => Some(revision.clone()),
        };
        let marks = (!same_text || against != sent.marked_against)
            .then(|| self.marks(screen, against.as_ref()))
            .transpose()?;
        let sections = self.document.sections(&review, &screen.rendered)?;
        let threads: Vec<_> = review
            .threads
            .iter()
            .filter(|thread| thread.status != ThreadStatus::Deleted)
            .cloned()
            .collect();
        let placements = self.placements(screen, &review)?;
        let status = Some(self.status(screen, &review));

        let overlay = Overlay {
            serial: self.serial,
            revision: screen.revision(),
            marks: marks.map(|marks| update(&mut sent.marks, marks)).unwrap_or_default(),
            sections: update(&mut sent.sections, sections),
            threads: splices_by(
                &sent.threads,
                &threads,
                |thread| thread,
                |thread| Thread::clone(thread),
            ),
            drafts: update(&mut sent.drafts, review.progress.drafts.clone()),
            placements: update(&mut sent.placements, placements),
            tracked: if same_text {
                Vec::new()
            } else {
                update(&mut sent.tracked, tracked_changes(screen))
            },
            status: status.clone().filter(|_| status != sent.status),
        };
        (sent.revision, sent.marked_against, sent.threads, sent.status) =
            (Some(screen.revision()), against, threads, status);
        let Overlay { marks, sections, threads, drafts, placements, status, .. } = &overlay;
        let lengths = [marks.len(), sections.len(), threads.len(), drafts.len(), placements.len()];
        let is_news = !same_text || status.is_some() || lengths != [0; 5];
        Ok(is_news.then_some(overlay))
    }

    fn marks(
        &self,
        screen: &OnScreen,
        against: Option<&RevisionId>,
    ) -> Result<Vec<ChangeMark>, Fault> {
        let against =
            against.filter(|against| **against != screen.source.revision && !screen.is_preview());
        let earlier =
            against.map(|against| self.document.find_revision(against)).transpose()?.flatten();
        Ok(earlier
            .map(|earlier| change_marks(&earlier.parsed, &screen.rendered.parsed))
            .unwrap_or_default())
    }

    fn placements(&self, screen: &OnScreen, review: &Review) -> Result<Vec<Placement>, Fault> {
        let threads = review.active_threads().map(|thread| (&thread.id, &thread.anchor));
        let drafts = review.progress.drafts.iter().map(|draft| (&draft.id, &draft.anchor));
        let anchored: Vec<_> =
            threads.chain(drafts).filter_map(|(id, anchor)| Some((id, anchor.as_ref()?))).collect();
        let places =
            self.document.locate(&screen.rendered, anchored.iter().map(|(_, anchor)| *anchor))?;
        let placements = anchored.into_iter().zip(places).map(|((id, _), place)| Placement {
            id: id.clone(),
            state: place.state,
            span: place.range.and_then(|range| screen.rendered.parsed.span(range)),
        });
        Ok(placements.collect())
    }

    fn status(&self, screen: &OnScreen, review: &Review) -> ReviewStatus {
        let decided = review.last_decided();
        ReviewStatus {
            round: review.progress.rounds.last().cloned(),
            decided_round: decided.map(|(round, _)| round.clone()),
            verdict_holds: decided
                .is_some_and(|(_, verdict)| verdict.content == *screen.source.content()),
            agent_waiting: *self.document.waiting.agents.borrow() > 0,
            delivered_through: review.progress.delivered_through,
            warnings: self.document.warnings.borrow().clone(),
        }
    }
}

impl OnScreen {
    fn only_adds_blocks_to(&self, earlier: &Self) -> bool {
        let (now, then) = (self.rendered.parsed.blocks(), earlier.rendered.parsed.blocks());
        now.len() > then.len() && now.iter().zip(then).all(|(now, then)| now.id == then.id)
    }

    fn is_preview(&self) -> bool {
        self.rendered.revision != self.source.revision
    }
}

fn tracked_changes(screen: &OnScreen) -> Vec<TrackedChange> {
    let changes = tracked::changes(&screen.source.parsed).into_iter();
    changes
        .map(|change| TrackedChange {
            span: change.span.filter(|_| !screen.is_preview()),
            ..change
        })
        .collect()
}

fn update<T: Clone + Eq + std::hash::Hash>(
    sent: &mut Vec<T>,
    now: Vec<T>,
) -> Vec<shared::wire::Splice<T>> {
    splices(&std::mem::replace(sent, now), sent)
}
