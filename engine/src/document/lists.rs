//! What a document holds, gathered from its tiles: headings, links, figures and review markup.

use std::borrow::Cow;
use std::collections::HashMap;

use shared::wire::{BlockId, ByteRange, Figure};

use super::Document;
use super::facts::{FactKind, Topics};
use super::lines::{begins_line, ends_line, next_line_start, strip_line_ending};
use super::masking::adjoined;
use crate::markup::{CriticMark, ThreadMarkup, ThreadMarkupKind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    pub text: String,
    /// The name that GitHub gives it in links. Unique in the document.
    pub slug: String,
    pub block: BlockId,
    pub source: ByteRange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The value of the `href` or `data-src` attribute.
    pub target: &'a str,
    pub source: ByteRange,
}

impl Document {
    pub fn headings(&self) -> &[Heading] {
        self.headings.get_or_init(|| {
            let count = self.tiling.with(Topics::HEADINGS).count();
            let mut headings = Vec::with_capacity(count);
            let mut repeats: HashMap<Cow<'_, str>, usize> = HashMap::with_capacity(count);
            for block in self.tiling.with(Topics::HEADINGS) {
                for (fact, source) in block.facts() {
                    let FactKind::Heading(heading) = fact else { continue };
                    let mut slug = Cow::from(&heading.slug);
                    while repeats.contains_key(&slug) {
                        let repeat = repeats.entry(Cow::from(&heading.slug)).or_default();
                        *repeat += 1;
                        slug = format!("{}-{repeat}", heading.slug).into();
                    }
                    let (level, text) = (heading.level, heading.text.clone());
                    headings.push(Heading {
                        level,
                        text,
                        slug: slug.to_string(),
                        block: block.id,
                        source,
                    });
                    repeats.insert(slug, 0);
                }
            }
            headings
        })
    }

    pub fn images(&self) -> impl Iterator<Item = Reference<'_>> {
        self.tiling.facts(Topics::IMAGES).filter_map(|(fact, source)| match fact {
            FactKind::Image(target) => Some(Reference { target, source }),
            _ => None,
        })
    }

    pub fn links(&self) -> impl Iterator<Item = Reference<'_>> {
        self.tiling.facts(Topics::LITERALS).filter_map(|(fact, source)| match fact {
            FactKind::Link(target) => Some(Reference { target, source }),
            _ => None,
        })
    }

    /// Diagrams and formulas.
    pub fn figures(&self) -> impl Iterator<Item = (Figure, ByteRange)> {
        self.tiling.facts(Topics::FIGURES).filter_map(|(fact, source)| match fact {
            FactKind::Figure(figure) => Some((Figure::clone(figure), source)),
            _ => None,
        })
    }

    /// The last code block or `$$` block that has no closing fence.
    pub fn unclosed_fence(&self) -> Option<ByteRange> {
        let (_, range) = self.tiling.facts(Topics::UNCLOSED_FENCES).last()?;
        let index = self.blocks_over(range).start;
        let block = self.blocks().get(index)?;
        if !block.continues() || range.start > block.source.start {
            return Some(range);
        }
        let first_piece = self.blocks()[..index].iter().rfind(|block| !block.continues())?;
        Some((first_piece.source.start..range.end).into())
    }

    /// From its opening line to the end of its closing line, without the line ending.
    pub fn front_matter(&self) -> Option<ByteRange> {
        let mut facts = self.blocks().first()?.facts();
        facts.find(|(fact, _)| **fact == FactKind::FrontMatter).map(|(_, source)| source)
    }

    /// Code, maths, links, images, definitions, raw HTML tags and front matter; in order, and joined
    /// where they touch.
    pub fn literal_ranges(&self) -> Vec<ByteRange> {
        let mut ranges: Vec<_> = self.tiling.facts(Topics::LITERALS).map(|(_, it)| it).collect();
        ranges.sort_unstable();
        adjoined(ranges)
    }

    /// By their starts, so a mark comes before those nested in it.
    pub fn critic_marks(&self) -> &[CriticMark] {
        self.marks.get_or_init(|| {
            let marks = self.tiling.facts(Topics::MARKUP).filter_map(|(fact, source)| {
                let &FactKind::Mark { kind, old, new } = fact else { return None };
                let [old, new] = [old, new].map(|[start, end]| {
                    ByteRange::from(source.start + start as usize..source.start + end as usize)
                });
                Some(CriticMark { kind, source, old, new })
            });
            marks.collect()
        })
    }

    pub fn thread_markup(&self) -> &[ThreadMarkup] {
        self.threads.get_or_init(|| {
            let markup = self.tiling.facts(Topics::MARKUP).filter_map(|(fact, source)| {
                let FactKind::Thread(id, kind) = fact else { return None };
                Some(ThreadMarkup { id: id.to_string(), kind: *kind, source })
            });
            markup.collect()
        })
    }

    /// That part of the text as it was before anchors and payloads were added to it.
    pub fn without_thread_markup(&self, range: ByteRange) -> Cow<'_, str> {
        let all = self.thread_markup();
        let from = &all[all.partition_point(|markup| markup.source.end <= range.start)..];
        let inside = &from[..from.partition_point(|markup| markup.source.start < range.end)];
        if inside.is_empty() {
            return self.text[range.bytes()].into();
        }
        let text = self.text.as_str();
        let mut kept = String::with_capacity(range.len());
        let drop_line_ending =
            |kept: &mut String| strip_line_ending(kept).map(str::len).map(|it| kept.truncate(it));
        let mut copied = range.start;
        for &ThreadMarkup { kind, source, .. } in inside {
            kept.push_str(&text[copied..source.start.max(copied)]);
            copied = source.end;
            if kind == ThreadMarkupKind::Payload
                && begins_line(text, source.start)
                && ends_line(text, source.end)
            {
                let next_line = next_line_start(text, source.end);
                if drop_line_ending(&mut kept).is_none() {
                    copied = next_line;
                } else if ends_line(text, next_line) {
                    drop_line_ending(&mut kept);
                }
            }
        }
        (kept + &text[copied.min(range.end)..range.end]).into()
    }
}
