//! Link definitions and footnote numbers: what one tile can change in another, however far away.

use std::collections::{HashMap, HashSet};

use super::facts::{FactKind, LinkTarget, Topics};
use super::tiling::Tiling;

#[derive(Default)]
pub struct Definitions {
    /// By comrak's normalised label.
    pub links: HashMap<String, LinkTarget>,
    /// By lower-case name.
    pub footnotes: HashMap<String, usize>,
}

impl Definitions {
    /// Footnotes are numbered by their first reference, and those without one come last.
    pub fn of(tiling: &Tiling) -> Self {
        let mut found = Self::default();
        let (mut referred, mut defined) = (Vec::new(), Vec::new());
        for (fact, _) in tiling.facts(Topics::DEFINITIONS) {
            match fact {
                FactKind::LinkDefinition(link) => {
                    found.links.entry(link.0.clone()).or_insert_with(|| link.1.clone());
                }
                FactKind::FootnoteReference(name) => referred.push(&**name),
                FactKind::FootnoteDefinition(name) => defined.push(&**name),
                _ => {}
            }
        }
        let is_defined: HashSet<&str> = defined.iter().copied().collect();
        for name in referred.into_iter().filter(|name| is_defined.contains(name)).chain(defined) {
            let number = found.footnotes.len() + 1;
            found.footnotes.entry(name.to_owned()).or_insert(number);
        }
        found
    }

    pub fn are_equal_in(a: &Tiling, b: &Tiling) -> bool {
        let [a, b] = [a, b].map(|tiling| tiling.facts(Topics::DEFINITIONS).map(|(fact, _)| fact));
        a.eq(b)
    }

    /// The starts, in order, of the tiles that may use a definition that differs in `earlier`.
    pub fn uses_changed_since(&self, earlier: &Self, text: &str, tiling: &Tiling) -> Vec<usize> {
        let changed: HashSet<String> = differing(&self.links, &earlier.links)
            .chain(differing(&self.footnotes, &earlier.footnotes))
            .map(|label| loose_key(label))
            .collect();
        if changed.is_empty() {
            return Vec::new();
        }
        // Review markup inside a label would hide it from the search.
        let mut starts: Vec<usize> = (tiling.with(Topics::MARKUP))
            .filter(|tile| text[tile.source.bytes()].contains('['))
            .map(|tile| tile.start)
            .collect();
        let uses = bracketed(text).filter(|(_, label)| changed.contains(&loose_key(label)));
        starts.extend(uses.filter_map(|(at, _)| Some(tiling.at(at)?.start)));
        starts.sort_unstable();
        starts.dedup();
        starts
    }
}

/// Every innermost `[label]`, with its offset.
pub fn bracketed(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut open = None;
    memchr::memchr2_iter(b'[', b']', bytes).filter_map(move |at| {
        if bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            return None;
        }
        let start = std::mem::replace(&mut open, (bytes[at] == b'[').then_some(at + 1))?;
        (bytes[at] == b']').then(|| (start, &text[start..at]))
    })
}

fn differing<'a, V: PartialEq>(
    a: &'a HashMap<String, V>,
    b: &'a HashMap<String, V>,
) -> impl Iterator<Item = &'a String> {
    a.keys().chain(b.keys()).filter(|label| a.get(*label) != b.get(*label))
}

/// Equal for any two labels that Markdown takes as equal, and for a few more.
fn loose_key(label: &str) -> String {
    let folded = label.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    folded.filter(|character| character.is_alphanumeric()).collect()
}
