//! Change marks: the differences, as spans on the page and the text that stood there.

use std::cmp::Reverse;

use shared::wire::{ByteRange, ChangeKind, ChangeMark, Point, Span};

use super::block_words::{Look, Spacing};
use super::changes::{Change, changes};
use super::rendered::{block_and_offset, parts};
use crate::document::{Block, Document};

/// In reading order. A page with no blocks can carry no mark.
pub fn change_marks(old: &Document, new: &Document) -> Vec<ChangeMark> {
    /// What all marks together may quote of the old text, though each may quote a few lines.
    const QUOTED_BYTES: usize = 256 * 1024;
    const LEAST_QUOTED_BYTES: usize = 500;

    let (old, new) = (old.blocks(), new.blocks());
    let changes = changes(old, new);
    let groups = coarsened(&changes);
    let room = (QUOTED_BYTES / groups.len().max(1)).max(LEAST_QUOTED_BYTES);
    let mark = |group: &[Change]| {
        let first = group.first()?;
        let end = group.iter().map(|change| change.new.end).max()?;
        let is_uniform = group.iter().all(|change| change.kind == first.kind);
        let kind = match first.kind {
            ChangeKind::Deleted if first.new.start < end => ChangeKind::Replaced,
            kind if is_uniform => kind,
            _ => ChangeKind::Replaced,
        };
        let was = match first.looks.filter(|_| is_uniform) {
            Some(looks) => former_look(old, new, first, looks),
            None => former_text(old, group, room),
        };
        let span = Span { start: point(new, first.new.start)?, end: point(new, end)? };
        Some(ChangeMark { kind, span, was })
    };
    groups.into_iter().filter_map(mark).collect()
}

/// One change to a group, unless there are too many: then the closest neighbours share one.
fn coarsened(changes: &[Change]) -> Vec<&[Change]> {
    const MOST_MARKS: usize = 2000;
    let block = |place: usize| block_and_offset(place).0;
    let blocks_apart =
        |at: usize| block(changes[at].new.start).saturating_sub(block(changes[at - 1].new.end));
    let mut cuts: Vec<usize> = (1..changes.len()).collect();
    if changes.len() > MOST_MARKS {
        // Scrambling the ties spreads the cuts over the whole document.
        cuts.sort_by_cached_key(|&at| (Reverse(blocks_apart(at)), at.reverse_bits()));
        cuts.truncate(MOST_MARKS - 1);
        cuts.sort_unstable();
    }
    let starts = [0].into_iter().chain(cuts.iter().copied());
    starts
        .zip(cuts.iter().copied().chain([changes.len()]))
        .map(|(from, to)| &changes[from..to])
        .collect()
}

fn point(blocks: &[Block], place: usize) -> Option<Point> {
    let (index, offset) = block_and_offset(place);
    let (block, offset) = match blocks.get(index) {
        Some(block) => (block, offset),
        None => (blocks.last()?, usize::MAX),
    };
    let text = block.text();
    Some(block.point(if offset < text.len() { offset } else { text.trim_end().len() }))
}

fn former_text(old: &[Block], group: &[Change], room: usize) -> String {
    let is_gone =
        |change: &&Change| matches!(change.kind, ChangeKind::Deleted | ChangeKind::Replaced);
    let mut was = String::new();
    for change in group.iter().filter(is_gone) {
        if !was.is_empty() {
            was.push_str(" … ");
        }
        for (index, part) in parts(old, change.old) {
            let text = &old[index].text()[part.clone()];
            if index > block_and_offset(change.old.start).0 && !was.ends_with('\n') {
                was.push('\n');
            }
            match text.trim() {
                // An image or a rule has no text, so its label stands for it.
                "" => was.extend(
                    (old[index].styles().iter())
                        .filter(|it| {
                            it.range.is_empty() && (part.start..=part.end).contains(&it.range.start)
                        })
                        .map(|it| format!("[{}]", it.label)),
                ),
                _ => was.push_str(text),
            }
            if was.len() > room {
                return format!("{}…", &was[..was.floor_char_boundary(room)]);
            }
        }
    }
    was.truncate(was.trim_end().len());
    was
}

fn former_look(old: &[Block], new: &[Block], change: &Change, (was, is): (Look, Look)) -> String {
    let (before, after) = (labels(old, change.old), labels(new, change.new));
    let only_in = |these: &[&str], those: &[&str]| {
        let mut only: Vec<_> = these.iter().copied().filter(|it| !those.contains(it)).collect();
        only.dedup();
        only.join(", ")
    };
    match (only_in(&before, &after), only_in(&after, &before)) {
        (lost, _) if !lost.is_empty() => lost,
        _ if was.container != is.container => was.container.label(),
        (_, gained) if !gained.is_empty() => format!("not {gained}"),
        _ => match (was.spacing, is.spacing) {
            (Spacing::Break, _) => "on a new line",
            (_, Spacing::Break) => "on the same line",
            _ => "spaced differently",
        }
        .to_owned(),
    }
}

/// Of the styles at the start of `places`.
fn labels(blocks: &[Block], places: ByteRange) -> Vec<&str> {
    /// A style may begin inside the first word.
    const REACH: usize = 32;
    let Some((index, part)) = parts(blocks, places).next() else { return Vec::new() };
    let end = part.end.min(part.start + REACH);
    let styles = blocks[index].styles().iter().take_while(|style| style.range.start < end);
    styles.filter(|style| style.range.end > part.start).map(|style| &*style.label).collect()
}
