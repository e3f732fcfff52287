//! How blocks travel to a page: the first screen first, in instalments, and only what changed.

use std::ops::Range;

use shared::wire::{self, BlockId, Likeness, Splice};

use crate::document::Block;
use crate::splice::{common_ends, splices_by};

/// Bytes of HTML: enough for a tall screen on each side of the reader's place.
const FIRST_SCREEN: usize = 4 << 10;
/// Small enough for a page to take in without dropping a frame.
const INSTALMENT: usize = 192 << 10;
/// Sharing fewer bytes than this costs more to say than it saves.
const WORTH_SHARING: usize = 64;

/// The content of one patch.
#[derive(Default)]
pub struct Instalment<'a>(Vec<Replacement<'a>>);

struct Replacement<'a> {
    at: usize,
    old: &'a [Block],
    new: &'a [Block],
}

/// Never empty. The first instalment holds the blocks round `near`.
pub fn from_empty(blocks: &[Block], near: Option<BlockId>) -> Vec<Instalment<'_>> {
    let place = near.and_then(|near| blocks.iter().position(|block| block.id == near)).unwrap_or(0);
    let start = place - fitting(blocks[..place].iter().rev(), FIRST_SCREEN);
    let end = place + fitting(&blocks[place..], FIRST_SCREEN);
    let insertion =
        |at: usize, part: Range<usize>| Replacement { at, old: &[], new: &blocks[part] };

    let mut instalments = vec![Instalment(vec![insertion(0, start..end)])];
    instalments.extend(in_instalments([
        insertion(end - start, end..blocks.len()),
        insertion(0, 0..start),
    ]));
    instalments
}

/// Never empty, so that a page learns of a revision that looks like the last.
pub fn changes<'a>(old: &'a [Block], new: &'a [Block]) -> Vec<Instalment<'a>> {
    let (mut removed, mut inserted) = (0, 0);
    let replacements = splices_by(old, new, |block| block.id, |_| ()).into_iter().map(|splice| {
        let (at, from) = (splice.at, splice.at + removed - inserted);
        (removed, inserted) = (removed + splice.remove, inserted + splice.insert.len());
        Replacement {
            at,
            old: &old[from..from + splice.remove],
            new: &new[at..at + splice.insert.len()],
        }
    });
    let instalments = in_instalments(replacements);
    if instalments.is_empty() { vec![Instalment::default()] } else { instalments }
}

impl Instalment<'_> {
    pub fn splices(&self) -> Vec<Splice<wire::Block>> {
        let splice = |&Replacement { at, old, new }: &Replacement| {
            let blocks = new.iter().enumerate().map(|(index, block)| {
                old.get(index)
                    .and_then(|old| as_edit_of(old, block))
                    .unwrap_or_else(|| block.wire())
            });
            Splice { at, remove: old.len(), insert: blocks.collect() }
        };
        self.0.iter().map(splice).collect()
    }
}

fn in_instalments<'a>(
    replacements: impl IntoIterator<Item = Replacement<'a>>,
) -> Vec<Instalment<'a>> {
    let (mut instalments, mut current, mut room) = (Vec::new(), Vec::new(), INSTALMENT);
    for Replacement { mut at, mut old, mut new } in replacements {
        while !old.is_empty() || !new.is_empty() {
            let (now, later) = new.split_at(fitting(new, room));
            // Old blocks go as new ones come, so that the page never shrinks under the reader.
            let (gone, staying) =
                old.split_at(if later.is_empty() { old.len() } else { old.len().min(now.len()) });
            current.push(Replacement { at, old: gone, new: now });
            room = room.saturating_sub(now.iter().map(|block| block.html().len()).sum());
            if room == 0 {
                instalments.push(Instalment(std::mem::take(&mut current)));
                room = INSTALMENT;
            }
            (at, old, new) = (at + now.len(), staying, later);
        }
    }
    instalments.extend((!current.is_empty()).then_some(Instalment(current)));
    instalments
}

/// How many blocks it takes to fill `bytes`.
fn fitting<'a>(blocks: impl IntoIterator<Item = &'a Block>, bytes: usize) -> usize {
    let mut filled = 0;
    let has_room = |block: &&Block| {
        filled += block.html().len();
        filled - block.html().len() < bytes
    };
    blocks.into_iter().take_while(has_room).count()
}

fn as_edit_of(old: &Block, new: &Block) -> Option<wire::Block> {
    let html = new.html();
    let (head, tail) = common_ends(old.html().as_bytes(), html.as_bytes());
    let (start, end) = (html.floor_char_boundary(head), html.ceil_char_boundary(html.len() - tail));
    (head + tail >= WORTH_SHARING).then(|| {
        let units = |part: &str| part.encode_utf16().count();
        let like =
            Likeness { block: old.id, head: units(&html[..start]), tail: units(&html[end..]) };
        wire::Block { html: html[start..end].into(), like: Some(like), ..new.wire() }
    })
}
