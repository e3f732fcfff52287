//! The approval or rejection of a section, which is tied to its content.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use shared::Fault;
use shared::wire::{Anchor, Event, Section, SectionStatus};

use super::Review;
use crate::document::{Document, Snapshot, Transaction};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SectionVerdict {
    status: SectionStatus,
    digest: u64,
    slug: String,
    /// The heading, where another section had the very same content.
    pub twin: Option<Anchor>,
}

impl Document {
    /// The outline of `snapshot`, with what the review says of each section.
    pub fn sections(&self, review: &Review, snapshot: &Snapshot) -> Result<Vec<Section>, Fault> {
        let headings = snapshot.parsed.headings();
        let statuses = self.section_statuses(review, snapshot)?;
        let reviewed =
            review.last_decided().map(|(_, verdict)| self.find_revision(&verdict.revision));
        let reviewed: Option<HashSet<u64>> = reviewed
            .transpose()?
            .flatten()
            .map(|then| then.sections().iter().map(|section| section.digest).collect());

        let sections = headings.iter().enumerate().map(|(index, heading)| {
            let below = &statuses[index + 1..subsections_end(snapshot, index)];
            Section {
                slug: heading.slug.to_string(),
                heading: heading.text.to_string(),
                level: heading.level,
                block: heading.block,
                status: statuses[index],
                computed: match below.first() {
                    Some(first) => below.iter().all(|status| status == first).then_some(*first),
                    None => Some(statuses[index]),
                },
                changed_since_review: (reviewed.as_ref())
                    .is_some_and(|digests| !digests.contains(&snapshot.sections()[index].digest)),
            }
        });
        Ok(sections.collect())
    }

    /// One for each heading.
    pub fn section_statuses(
        &self,
        review: &Review,
        snapshot: &Snapshot,
    ) -> Result<Vec<SectionStatus>, Fault> {
        let mut statuses = vec![SectionStatus::Pending; snapshot.parsed.headings().len()];
        for (verdict, index) in
            review.progress.sections.iter().zip(self.judged_sections(review, snapshot)?)
        {
            if let Some(index) = index {
                statuses[index] = verdict.status;
            }
        }
        Ok(statuses)
    }

    /// For each of the review's section verdicts, the heading that it holds for.
    fn judged_sections(
        &self,
        review: &Review,
        snapshot: &Snapshot,
    ) -> Result<Vec<Option<usize>>, Fault> {
        let verdicts = &review.progress.sections;
        if verdicts.is_empty() {
            return Ok(Vec::new());
        }
        let (headings, alike) = (snapshot.parsed.headings(), by_digest(snapshot));
        let mut twins = self
            .locate(snapshot, verdicts.iter().filter_map(|verdict| verdict.twin.as_ref()))?
            .into_iter();
        let judged = verdicts.iter().map(|verdict| {
            let place = verdict.twin.as_ref().and_then(|_| twins.next());
            let mut candidates = alike.get(&verdict.digest)?.iter().copied();
            match place {
                Some(place) => place.range.and_then(|range| {
                    candidates.find(|&index| headings[index].source.overlaps(range))
                }),
                None if candidates.len() == 1 => candidates.next(),
                None => candidates.find(|&index| *headings[index].slug == *verdict.slug),
            }
        });
        Ok(judged.collect())
    }
}

impl Transaction<'_> {
    /// Cascades to the subsections of `slug` in `seen`. No slug means every section.
    pub fn set_section(
        &mut self,
        seen: &Snapshot,
        slug: Option<&str>,
        status: SectionStatus,
    ) -> Result<(), Fault> {
        let headings = seen.parsed.headings();
        let (chosen, heading) = match slug {
            None => (0..headings.len(), "All sections".to_owned()),
            Some(slug) => {
                let index = headings.iter().position(|heading| *heading.slug == *slug);
                let index = index.ok_or_else(|| {
                    Fault::not_found(format!("This file has no section {slug:?}."))
                })?;
                (index..subsections_end(seen, index), headings[index].text.to_string())
            }
        };
        if slug.is_none() {
            self.review.progress.sections.clear();
        }
        self.log(Event::SectionSet { heading, status });
        self.judge_sections(seen, &chosen.map(|index| (index, status)).collect())
    }

    /// Sets the status of just these headings, by index.
    pub fn judge_sections(
        &mut self,
        seen: &Snapshot,
        statuses: &HashMap<usize, SectionStatus>,
    ) -> Result<(), Fault> {
        let mut judged = self.document.judged_sections(&self.review, seen)?.into_iter();
        let verdicts = &mut self.review.progress.sections;
        verdicts
            .retain(|_| judged.next().flatten().is_none_or(|index| !statuses.contains_key(&index)));

        let alike = by_digest(seen);
        for (index, heading) in seen.parsed.headings().iter().enumerate() {
            let Some(&status) =
                statuses.get(&index).filter(|status| **status != SectionStatus::Pending)
            else {
                continue;
            };
            let digest = seen.sections()[index].digest;
            let twin = alike
                .get(&digest)
                .is_some_and(|all| all.len() > 1)
                .then(|| seen.anchor(heading.source));
            if twin.is_some() {
                self.keep(seen);
            }
            self.review.progress.sections.push(SectionVerdict {
                status,
                digest,
                slug: heading.slug.to_string(),
                twin,
            });
        }
        Ok(())
    }
}

/// The index of the next heading that is not deeper than this one.
fn subsections_end(snapshot: &Snapshot, index: usize) -> usize {
    let headings = snapshot.parsed.headings();
    index
        + 1
        + headings[index + 1..].iter().take_while(|next| next.level > headings[index].level).count()
}

fn by_digest(snapshot: &Snapshot) -> HashMap<u64, Vec<usize>> {
    let mut alike: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, section) in snapshot.sections().iter().enumerate() {
        alike.entry(section.digest).or_default().push(index);
    }
    alike
}
