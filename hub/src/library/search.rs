//! The palette's search over the names, headings and rendered text of the open files.

use std::sync::Arc;

use shared::wire::{BlockId, HitKind, SearchHit};

use crate::document::Document;

const HITS_OF_A_KIND: usize = 30;
/// Characters on each side of a match in the text.
const CONTEXT: usize = 40;

/// Names and headings match if they hold every word; text must hold the phrase. Case never matters.
pub fn search(documents: &[Arc<Document>], query: &str) -> Vec<SearchHit> {
    let phrase = fold(query.trim());
    if phrase.is_empty() {
        return Vec::new();
    }
    let has_every_word = |text: &str| {
        let text = fold(text);
        phrase.split_whitespace().all(|word| text.contains(word))
    };
    let (mut files, mut headings, mut passages) = (Vec::new(), Vec::new(), Vec::new());
    for document in documents {
        let hit = |kind: HitKind, text: String, block: Option<BlockId>| SearchHit {
            path: document.path.clone(),
            kind,
            text,
            block,
        };
        if files.len() < HITS_OF_A_KIND && has_every_word(&document.path.to_string_lossy()) {
            let name = document.path.file_name().unwrap_or_default().to_string_lossy();
            files.push(hit(HitKind::File, name.into_owned(), None));
        }
        let Some(snapshot) = document.snapshot() else { continue };
        let named =
            snapshot.parsed.headings().iter().filter(|heading| has_every_word(&heading.text));
        let named = named
            .map(|heading| hit(HitKind::Heading, heading.text.to_string(), Some(heading.block)));
        headings.extend(named.take(HITS_OF_A_KIND - headings.len()));

        let is_listed = |id: BlockId| {
            headings.iter().any(|hit| hit.block == Some(id) && hit.path == document.path)
        };
        let found = snapshot.parsed.blocks().iter().filter_map(|block| {
            let around = around_match(block.text(), &phrase).filter(|_| !is_listed(block.id))?;
            Some(hit(HitKind::Text, around, Some(block.id)))
        });
        passages.extend(found.take(HITS_OF_A_KIND - passages.len()));
    }
    [files, headings, passages].concat()
}

fn around_match(text: &str, phrase: &str) -> Option<String> {
    let folded = fold(text);
    let before = folded[..folded.find(phrase)?].chars().count();
    let skipped = before.saturating_sub(CONTEXT);
    let mut rest = text.chars().skip(skipped);
    let around: String =
        rest.by_ref().take(before - skipped + phrase.chars().count() + CONTEXT).collect();
    let words = around.split_whitespace().collect::<Vec<_>>().join(" ");
    let ellipsis = |cut: bool| if cut { "…" } else { "" };
    Some([ellipsis(skipped > 0), &words, ellipsis(rest.any(|c| !c.is_whitespace()))].concat())
}

/// One character for each, so that a count of characters holds in the original too.
fn fold(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_whitespace() { ' ' } else { c.to_lowercase().next().unwrap_or(c) })
        .collect()
}
