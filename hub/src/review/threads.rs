//! Starting, answering and changing threads, and the drafts that they begin as.

use shared::wire::{
    Anchor, ByteRange, Channel, Draft, DraftPurpose, Event, Home, Reply, Selection, Suggestion,
    Tag, Target, Thread, ThreadStatus,
};
use shared::{Fault, Timestamp, limits, random_text};

use crate::document::Transaction;

/// Monoleaf's, which has no `s` or `e`: those two end its anchors.
const ID_ALPHABET: &[u8] = b"abcdfghjkmnpqrtuvwxyz0123456789";

pub struct NewThread {
    pub anchor: Option<Anchor>,
    pub comment: String,
    pub tag: Tag,
    pub suggestion: Option<Suggestion>,
    pub home: Home,
}

impl Transaction<'_> {
    /// Returns the new thread's id.
    pub fn start_thread(&mut self, new: NewThread) -> Result<String, Fault> {
        let NewThread { anchor, comment, tag, suggestion, home } = new;
        match &suggestion {
            None => check_text(&comment)?,
            Some(_) if anchor.is_none() => {
                return Err(Fault::invalid("A suggestion needs a selection."));
            }
            Some(suggestion) => check_size(&comment).and(check_size(suggested_text(suggestion)))?,
        }
        let id = self.unused_thread_id()?;
        let sequence = self.log(Event::Commented { thread: id.clone(), text: comment.clone() });
        let now = Timestamp::now();
        let thread = Thread {
            id: id.clone(),
            tag,
            status: ThreadStatus::Open,
            author: self.author(),
            by_agent: self.by_agent(),
            comment,
            created_at: now.clone(),
            updated_at: now,
            anchor,
            suggestion,
            applied: false,
            addressed: false,
            replies: Vec::new(),
            home,
            sequence: if self.by_agent() { 0 } else { sequence },
        };
        self.review.threads.push(thread.into());
        Ok(id)
    }

    pub fn reply(&mut self, id: &str, comment: &str, addressed: bool) -> Result<(), Fault> {
        check_text(comment)?;
        let by_agent = self.by_agent();
        let reply = Reply {
            id: uuid::Uuid::new_v4().to_string(),
            author: self.author(),
            by_agent,
            comment: comment.to_owned(),
            created_at: Timestamp::now(),
        };
        let addressed = addressed && by_agent;
        let thread = self.change_thread(
            id,
            Event::Replied { thread: id.into(), text: comment.into(), addressed },
        )?;
        if thread.status == ThreadStatus::Deleted {
            return Err(Fault::conflict(format!("Thread {id} was deleted.")));
        }
        // The person's answer to a claim puts the ball back with the agent.
        thread.addressed = addressed || (thread.addressed && by_agent);
        thread.replies.push(reply);
        if by_agent {
            self.note_agent_reply();
        }
        Ok(())
    }

    /// Changes a thread's own comment and tag, or the text of one of its replies.
    pub fn edit(
        &mut self,
        id: &str,
        reply: Option<&str>,
        comment: Option<&str>,
        tag: Option<Tag>,
    ) -> Result<(), Fault> {
        let text = comment.unwrap_or_default().to_owned();
        let thread = self.change_thread(id, Event::Edited { thread: id.into(), text })?;
        thread.tag = tag.unwrap_or(thread.tag);
        let Some(comment) = comment else { return Ok(()) };
        if reply.is_none() && thread.suggestion.is_some() {
            check_size(comment)
        } else {
            check_text(comment)
        }?;
        match reply.map(|reply| reply_index(thread, reply)).transpose()? {
            Some(index) => comment.clone_into(&mut thread.replies[index].comment),
            None => comment.clone_into(&mut thread.comment),
        }
        Ok(())
    }

    pub fn delete_reply(&mut self, id: &str, reply: &str) -> Result<(), Fault> {
        let thread =
            self.change_thread(id, Event::Edited { thread: id.into(), text: String::new() })?;
        thread.replies.remove(reply_index(thread, reply)?);
        Ok(())
    }

    pub fn set_status(&mut self, id: &str, status: ThreadStatus) -> Result<(), Fault> {
        let was = self.review.thread(id)?.status;
        if was != status {
            let thread = self.change_thread(id, Event::StatusSet { thread: id.into(), status })?;
            thread.status = status;
            thread.addressed &= !(was == ThreadStatus::Resolved && status == ThreadStatus::Open);
        }
        Ok(())
    }

    pub fn save_draft(&mut self, mut draft: Draft) -> Result<(), Fault> {
        check_size(&draft.text)?;
        draft
            .suggestion
            .iter()
            .try_for_each(|suggestion| check_size(suggested_text(suggestion)))?;
        if let DraftPurpose::Thread { target } = &draft.purpose {
            draft.anchor = self.anchor_for(target, Some(&draft.id))?;
        }
        let drafts = &mut self.review.progress.drafts;
        match drafts.iter_mut().find(|saved| saved.id == draft.id) {
            Some(saved) => *saved = draft,
            None => drafts.push(draft),
        }
        Ok(())
    }

    pub fn discard_draft(&mut self, id: Option<&str>) {
        self.review.progress.drafts.retain(|draft| Some(draft.id.as_str()) != id);
    }

    /// A saved draft knows its anchor already, though its revision may be long gone from the screen.
    pub fn anchor_for(
        &mut self,
        target: &Target,
        draft: Option<&str>,
    ) -> Result<Option<Anchor>, Fault> {
        let same_target = |saved: &&Draft| matches!(&saved.purpose, DraftPurpose::Thread { target: its } if its == target);
        let saved =
            self.review.progress.drafts.iter().find(|saved| Some(saved.id.as_str()) == draft);
        if let Some(saved) = saved.filter(same_target) {
            return Ok(saved.anchor.clone());
        }
        match target {
            Target::Document => Ok(None),
            Target::Selection { selection } => self.anchor_for_selection(selection).map(Some),
            Target::Source { range } if self.snapshot.text().get(range.bytes()).is_some() => {
                Ok(Some(self.anchor(*range)))
            }
            Target::Source { .. } => {
                Err(Fault::invalid("That range is not within the file's text."))
            }
        }
    }

    /// An anchor on the transaction's text, which it keeps in the history.
    pub fn anchor(&mut self, range: ByteRange) -> Anchor {
        self.keep(&self.snapshot.clone());
        self.snapshot.anchor(range)
    }

    /// Logs `event`, and hands out the thread to change. The agent hears of what people do.
    pub fn change_thread(&mut self, id: &str, event: Event) -> Result<&mut Thread, Fault> {
        let (sequence, by_agent) = (self.log(event), self.by_agent());
        let thread = self.review.thread_mut(id)?;
        thread.updated_at = Timestamp::now();
        if !by_agent {
            thread.sequence = sequence;
        }
        Ok(thread)
    }

    fn by_agent(&self) -> bool {
        self.caller.channel == Channel::Socket
    }

    /// Never fails for want of a place: a comment that cannot be placed is outdated, not lost.
    fn anchor_for_selection(&mut self, selection: &Selection) -> Result<Anchor, Fault> {
        if let Some(seen) = self.document.find_revision(&selection.revision)?
            && let Some(range) = seen.parsed.source_range(selection.start, selection.end)
        {
            self.keep(&seen);
            return Ok(seen.anchor(range));
        }
        Ok(match self.snapshot.parsed.find_rendered(&selection.quote)[..] {
            [only] => self.anchor(only),
            _ => Anchor {
                revision: selection.revision.clone(),
                range: None,
                quote: selection.quote.clone(),
                prefix: String::new(),
                suffix: String::new(),
            },
        })
    }

    fn unused_thread_id(&self) -> Result<String, Fault> {
        loop {
            let id = random_text(ID_ALPHABET, 4)?;
            if self.review.thread(&id).is_err() {
                return Ok(id);
            }
        }
    }
}

pub(super) fn suggested_text(suggestion: &Suggestion) -> &str {
    match suggestion {
        Suggestion::Insert { text } | Suggestion::Replace { text } => text,
        Suggestion::Delete => "",
    }
}

pub(super) fn check_size(text: &str) -> Result<(), Fault> {
    if text.len() > limits::COMMENT_BYTES {
        return Err(Fault::invalid(format!(
            "The text is too long: the limit is {} KB.",
            limits::COMMENT_BYTES >> 10
        )));
    }
    Ok(())
}

fn check_text(text: &str) -> Result<(), Fault> {
    if text.trim().is_empty() {
        Err(Fault::invalid("The comment is blank."))
    } else {
        check_size(text)
    }
}

fn reply_index(thread: &Thread, reply: &str) -> Result<usize, Fault> {
    let found = thread.replies.iter().position(|candidate| candidate.id == reply);
    found.ok_or_else(|| Fault::not_found(format!("Thread {} has no reply {reply:?}.", thread.id)))
}
