//! Every difference that a reader could see between two rendered documents.

use std::ops::Range;

use shared::wire::{ByteRange, ChangeKind};

use super::alignment::{Alignment, align};
use super::block_words::{Look, Spacing};
use super::rendered::Rendered;
use super::sequence::{Run, joined};
use super::words::Word;
use crate::document::Block;

/// The ranges are places in the rendered text (see `rendered::place`).
pub struct Change {
    pub kind: ChangeKind,
    /// For an insertion, the empty range where the old text would take it.
    pub old: ByteRange,
    /// For a deletion, the empty range where it stood.
    pub new: ByteRange,
    /// How the first word of a restyle looked, and looks now.
    pub looks: Option<(Look, Look)>,
}

/// In the order of the new text.
pub fn changes(old: &[Block], new: &[Block]) -> Vec<Change> {
    let rendered = Rendered::of(old, new);
    let (old, new) = (&rendered.sides.old, &rendered.sides.new);
    let Alignment { kept, replaced } = align(&rendered.sides);
    let change = |kind, before: Range<usize>, after: Range<usize>| Change {
        kind,
        old: extent(&old[before]),
        new: extent(&new[after]),
        looks: None,
    };

    let mut changes = Vec::new();
    for kept in &kept {
        if kept.moved {
            changes.push(change(ChangeKind::Moved, kept.run.in_old(), kept.run.in_new()));
        }
        changes.extend(restyled(&rendered, kept.run).into_iter().map(|run| Change {
            looks: Some((rendered.old_looks[run.old], rendered.new_looks[run.new])),
            ..change(ChangeKind::Restyled, run.in_old(), run.in_new())
        }));
    }
    changes.extend(
        replaced.iter().map(|it| change(ChangeKind::Replaced, it.old.clone(), it.new.clone())),
    );

    let paired = kept.iter().map(|kept| (kept.run.in_old(), kept.run.in_new()));
    let paired: Vec<_> = paired.chain(replaced.into_iter().map(|it| (it.old, it.new))).collect();
    let swapped = paired.iter().map(|(before, after)| (after.clone(), before.clone())).collect();
    for (new, old) in unpaired(new, old, swapped) {
        changes.push(Change { kind: ChangeKind::Inserted, old, new, looks: None });
    }
    for (old, new) in unpaired(old, new, paired) {
        changes.push(Change { kind: ChangeKind::Deleted, old, new, looks: None });
    }
    changes.sort_by_key(|change| change.new);
    changes
}

fn extent(words: &[Word]) -> ByteRange {
    let end = words.iter().rev().take(2).map(|word| word.range.end).max().unwrap_or(0);
    (words[0].range.start..end).into()
}

/// The stretches of a kept run that look different now.
fn restyled(rendered: &Rendered, run: Run) -> Vec<Run> {
    let differs = |&(at, other): &(usize, usize)| {
        let (was, is) = (rendered.old_looks[at], rendered.new_looks[other]);
        // The space before a run's first word belongs to the change that stands there.
        let spacing_differs = match (was.spacing, is.spacing) {
            (was, is) if at > run.old => was != is,
            (Spacing::Exact { indent: Some(was), .. }, Spacing::Exact { indent: Some(is), .. }) => {
                was != is
            }
            _ => false,
        };
        spacing_differs || was.styles != is.styles || was.container != is.container
    };
    let words = run.pairs().filter(differs).map(|(old, new)| Run { old, new, len: 1 });
    joined(words)
}

/// The stretches of `words` that no pair holds, each with its place among the `others`.
fn unpaired(
    words: &[Word],
    others: &[Word],
    mut pairs: Vec<(Range<usize>, Range<usize>)>,
) -> Vec<(ByteRange, ByteRange)> {
    pairs.sort_by_key(|(own, _)| own.start);
    let stretch = |neighbours: &[(Range<usize>, Range<usize>)]| {
        let [(above, other_above), (below, other_below)] = neighbours else { return None };
        let alone = Some(&words[above.end..below.start]).filter(|alone| !alone.is_empty())?;
        let at = if !alone[0].starts_unit() {
            others[other_above.end - 1].range.end
        } else if !words[below.start].starts_unit() {
            others[other_below.start].range.start
        } else {
            others[other_above.end].range.start
        };
        Some((extent(alone), (at..at).into()))
    };
    pairs.windows(2).filter_map(stretch).collect()
}
