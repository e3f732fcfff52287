//! Finds the stretches of a new text whose tiles an earlier version already has.
//!
//! Call the tiles from one restart point to the next a run. Where a run ends depends on how the next
//! one begins, so a run is kept only if both are unchanged.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use shared::wire::ByteRange;
use xxhash_rust::xxh3::xxh3_64;

use super::pieces::Resume;
use super::tiling::Tiling;
use crate::splice::common_prefix;

pub struct Earlier<'a> {
    pub tiling: &'a Tiling,
    text: &'a str,
    /// The starts, in order, of tiles that count as changed whatever their text.
    stale: Vec<usize>,
    /// From the new text to this one, at the last match.
    shift: Cell<isize>,
    parsed_bytes: usize,
    /// Tile starts by the text that follows them; `None` where several share it.
    starts: OnceCell<HashMap<u64, Option<usize>>>,
}

const KEY_BYTES: usize = 256;

impl<'a> Earlier<'a> {
    pub fn new(text: &'a str, tiling: &'a Tiling, stale: Vec<usize>) -> Self {
        Self { tiling, text, stale, shift: Cell::new(0), parsed_bytes: 0, starts: OnceCell::new() }
    }

    /// The range of the earlier text whose tiles also hold for `text` from `position` on.
    pub fn find(&self, text: &str, position: usize, resume: &Resume) -> Option<ByteRange> {
        if self.text.is_empty() {
            return None;
        }
        let rest = &text.as_bytes()[position..];
        let kept = |start: Option<usize>| self.kept_from(start?, rest, resume);
        let found = kept(self.text.len().checked_sub(rest.len()))
            .or_else(|| kept(position.checked_add_signed(self.shift.get())))
            .or_else(|| kept(self.moved_start(rest)))?;
        self.shift.set(found.start as isize - position as isize);
        Some(found)
    }

    pub fn count_parsed(&mut self, bytes: usize) {
        self.parsed_bytes += bytes;
    }

    fn kept_from(&self, start: usize, new: &[u8], resume: &Resume) -> Option<ByteRange> {
        self.tiling.at(start).filter(|it| it.start == start && it.resume() == Some(resume))?;
        let stale = self.stale.get(self.stale.partition_point(|&at| at < start));
        let old = &self.text.as_bytes()[start..stale.map_or(self.text.len(), |&at| at)];
        let same = common_prefix(old, new);
        if stale.is_none() && same == old.len() && same == new.len() {
            return Some((start..self.text.len()).into());
        }
        // The byte before the first difference counts too: it may be the CR of a new CRLF.
        let is_at_stale = stale == Some(&(start + same));
        let changed =
            self.tiling.restart_at((start + same).checked_sub(usize::from(!is_at_stale))?)?;
        let end = self.tiling.restart_at(changed.start.checked_sub(1)?)?.start;
        (end > start).then(|| (start..end).into())
    }

    /// The index costs a pass over all tiles, so it waits until parsing has cost about as much.
    fn moved_start(&self, new: &[u8]) -> Option<usize> {
        if self.parsed_bytes < 4096 + self.text.len() / 128 {
            return None;
        }
        let key = |text: &[u8]| xxh3_64(&text[..text.len().min(KEY_BYTES)]);
        let starts = self.starts.get_or_init(|| {
            let mut starts = HashMap::with_capacity(self.tiling.shown.len());
            for tile in &self.tiling.shown {
                let entry = starts.entry(key(&self.text.as_bytes()[tile.start..]));
                entry.and_modify(|start| *start = None).or_insert(Some(tile.start));
            }
            starts
        });
        *starts.get(&key(new))?
    }
}
