//! Carries out an action on a document, by whichever channel it came.

use engine::formats::monoleaf::known_id;
use shared::Fault;
use shared::wire::{Action, Answer, Channel, Event, Home, Target};

use super::{Document, Reading, Transaction};
use crate::library::Caller;
use crate::review::NewThread;

impl Document {
    pub fn act(&self, caller: &Caller, action: Action) -> Result<Answer, Fault> {
        if caller.channel == Channel::Socket && !is_for_agents(&action) {
            return Err(Fault::denied("Only the person can do that, on the page."));
        }
        let store = &self.context.store;
        match action {
            Action::Source { revision } => {
                let snapshot = revision
                    .map_or_else(|| self.read_now(), |revision| self.revision(&revision))?;
                Ok(Answer::Text { text: snapshot.text().to_string() })
            }
            Action::History => self
                .flush()
                .and_then(|()| store.history(&self.path))
                .map(|entries| Answer::History { entries }),
            Action::Log => Ok(Answer::Log { entries: store.log(&self.path)? }),
            Action::UncheckedFigures => Ok(Answer::Figures { figures: self.unchecked_figures() }),
            Action::ReportFigures { results } => {
                self.note_figures(results);
                Ok(Answer::Done)
            }
            Action::Feedback => self.transact(caller, Reading::Disk, |transaction| {
                Ok(Answer::Feedback { feedback: Box::new(transaction.feedback()?) })
            }),
            Action::SinceReview => self.transact(caller, Reading::Shown, |transaction| {
                Ok(Answer::SinceReview { since: transaction.since_review()?.map(Box::new) })
            }),
            Action::Contents
            | Action::CommentOnMatch { .. }
            | Action::Propose { .. }
            | Action::ProposeAll { .. }
            | Action::Decide { .. }
            | Action::Export { .. }
            | Action::WriteSidecar => crate::formats::act(self, caller, action),
            action => {
                let reading = if caller.channel == Channel::Http || means_the_file(&action) {
                    Reading::Disk
                } else {
                    Reading::Shown
                };
                self.transact_once(caller, reading, |transaction| {
                    change_review(transaction, &action)
                })
            }
        }
    }
}

fn change_review(transaction: &mut Transaction, action: &Action) -> Result<Answer, Fault> {
    match action {
        Action::Comment { target, comment, tag, suggestion, draft } => {
            let anchor = transaction.anchor_for(target, draft.as_deref())?;
            let (comment, suggestion) = (comment.clone(), suggestion.clone());
            let id = transaction.start_thread(NewThread {
                anchor,
                comment,
                tag: *tag,
                suggestion,
                home: Home::Store,
            })?;
            transaction.discard_draft(draft.as_deref());
            return Ok(Answer::Thread { id });
        }
        Action::Reply { thread, comment, addressed, draft } => {
            let id = known_id(thread, |id| transaction.review.thread(id).is_ok()).unwrap_or(thread);
            transaction.reply(id, comment, *addressed)?;
            transaction.discard_draft(draft.as_deref());
            return Ok(Answer::Thread { id: id.to_owned() });
        }
        Action::ApplySuggestion { thread } => {
            return Ok(Answer::Written { write: transaction.apply_suggestion(thread)? });
        }
        Action::Restore { revision, over } => {
            return Ok(Answer::Written { write: transaction.restore(revision, over)? });
        }
        Action::Undo { write } => transaction.undo(write)?,
        Action::MarkRead { revision } => {
            transaction.move_baseline(&*transaction.snapshot_of(Some(revision))?)
        }
        Action::SaveDraft { draft } => transaction.save_draft(*draft.clone())?,
        Action::DiscardDraft { draft } => transaction.discard_draft(Some(draft)),
        Action::Edit { thread, reply, comment, tag, draft } => {
            transaction.edit(thread, reply.as_deref(), comment.as_deref(), *tag)?;
            transaction.discard_draft(draft.as_deref());
        }
        Action::DeleteReply { thread, reply } => transaction.delete_reply(thread, reply)?,
        Action::Reanchor { thread, range } => {
            let anchor = transaction.anchor_for(&Target::Source { range: *range }, None)?;
            let event = Event::Edited { thread: thread.clone(), text: String::new() };
            transaction.change_thread(thread, event)?.anchor = anchor;
        }
        Action::SetStatus { thread, status } => transaction.set_status(thread, *status)?,
        Action::SetSection { slug, status, revision } => {
            transaction.set_section(
                &*transaction.snapshot_of(revision.as_ref())?,
                slug.as_deref(),
                *status,
            )?;
        }
        Action::Verdict { outcome, note, revision, draft } => {
            transaction.give_verdict(*outcome, note.as_deref(), revision.as_ref())?;
            transaction.discard_draft(draft.as_deref());
        }
        Action::Dismiss => transaction.dismiss(),
        Action::Acknowledge { sequence, whole } => transaction.acknowledge(*sequence, *whole),
        _ => return Err(Fault::invalid("That action changes no review.")),
    }
    Ok(Answer::Done)
}

/// True of an action that writes, or that is about a text but names no revision.
fn means_the_file(action: &Action) -> bool {
    matches!(
        action,
        Action::Restore { .. }
            | Action::ApplySuggestion { .. }
            | Action::Undo { .. }
            | Action::Verdict { revision: None, .. }
            | Action::SetSection { revision: None, .. }
            | Action::Comment { target: Target::Source { .. }, .. }
    )
}

/// An agent may read, comment, reply and propose. It never approves, resolves or decides.
fn is_for_agents(action: &Action) -> bool {
    matches!(
        action,
        Action::Source { .. }
            | Action::History
            | Action::Log
            | Action::Feedback
            | Action::Acknowledge { .. }
            | Action::Contents
            | Action::Reply { .. }
            | Action::CommentOnMatch { .. }
            | Action::Propose { .. }
            | Action::ProposeAll { .. }
            | Action::Export { .. }
            | Action::WriteSidecar
    )
}
