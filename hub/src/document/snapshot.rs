//! One revision of a file, parsed.

use std::sync::{Arc, OnceLock};

use engine::compare::{SectionContent, anchor_at, section_contents};
use engine::source::{Text, revision_id};
use shared::wire::{Anchor, ByteRange, RevisionId};
use shared::{Fault, Timestamp};

use crate::store::Kept;

pub struct Snapshot {
    pub revision: RevisionId,
    pub parsed: engine::document::Document,
    seen_at: Timestamp,
    content: OnceLock<RevisionId>,
    sections: OnceLock<Vec<SectionContent>>,
}

impl Snapshot {
    /// Parses only what differs from `like`, and shares the rest with it.
    pub fn new(text: Text, like: Option<&Snapshot>) -> Result<Arc<Self>, Fault> {
        Ok(Self::of(match like {
            Some(like) => like.parsed.update(text)?,
            None => engine::document::Document::parse(text)?,
        }))
    }

    pub fn of(parsed: engine::document::Document) -> Arc<Self> {
        let (revision, seen_at) = (revision_id(parsed.text()), Timestamp::now());
        let (content, sections) = Default::default();
        Arc::new(Self { revision, parsed, seen_at, content, sections })
    }

    pub fn text(&self) -> &Text {
        self.parsed.text()
    }

    /// The digest that verdicts are tied to: thread markup does not change it.
    pub fn content(&self) -> &RevisionId {
        self.content.get_or_init(|| {
            let plain = self.parsed.without_thread_markup((0..self.text().len()).into());
            if plain.len() == self.text().len() {
                self.revision.clone()
            } else {
                revision_id(&plain)
            }
        })
    }

    /// One for each heading, in order.
    pub fn sections(&self) -> &[SectionContent] {
        self.sections.get_or_init(|| section_contents(&self.parsed))
    }

    pub fn anchor(&self, range: ByteRange) -> Anchor {
        anchor_at(self.text(), self.revision.clone(), range)
    }

    /// The heading that `offset` lies under.
    pub fn heading_at(&self, offset: usize) -> Option<String> {
        let headings = self.parsed.headings();
        let before = headings.partition_point(|heading| heading.source.start <= offset);
        headings[..before].last().map(|heading| heading.text.to_string())
    }

    /// Source text as people and agents are shown it.
    pub fn quote(&self, range: ByteRange) -> String {
        self.parsed.without_thread_markup(range).into_owned()
    }

    pub fn kept(&self) -> Kept {
        Kept {
            revision: self.revision.clone(),
            text: self.text().clone(),
            at: self.seen_at.clone(),
        }
    }
}
