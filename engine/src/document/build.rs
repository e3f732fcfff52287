//! The one loop that tiles a text, for the first parse and for every update.

use std::sync::Arc;

use shared::{Fault, limits};

use super::definitions::Definitions;
use super::facts::Topics;
use super::pieces::Resume;
use super::reuse::Earlier;
use super::tiling::Tiling;
use super::window::Parser;
use super::{Block, Document, ids};

/// Enough for the few blocks round a small edit.
const FIRST_WINDOW_BYTES: usize = 512;
/// Small enough for comrak's tree to stay in the processor's cache.
const WINDOW_BYTES: usize = 32 * 1024;
/// Resolving a link can change which footnotes are referred to, but nothing follows from that.
const DEFINITION_PASSES: usize = 2;

pub fn rebuild(old: &Document, text: &str) -> Result<(Tiling, Arc<Definitions>), Fault> {
    // Decoding can triple a file's size. Offsets in tiles are 32 bits wide.
    if text.len() as u64 > 3 * limits::FILE_BYTES {
        let megabytes = limits::FILE_BYTES / (1024 * 1024);
        return Err(Fault::invalid(format!("The document is larger than {megabytes} MB.")));
    }
    let unsettled = old.tiling.with(Topics::UNSETTLED).map(|tile| tile.start).collect();
    let mut definitions = old.definitions.clone();
    let (mut tiling, mut origins) =
        tile(text, Earlier::new(&old.text, &old.tiling, unsettled), &definitions)?;

    let mut is_current = Definitions::are_equal_in(&old.tiling, &tiling);
    for _ in 0..DEFINITION_PASSES {
        if is_current {
            break;
        }
        let current = Arc::new(Definitions::of(&tiling));
        let stale = current.uses_changed_since(&definitions, text, &tiling);
        definitions = current;
        if stale.is_empty() {
            break;
        }
        let (again, kept) = tile(text, Earlier::new(text, &tiling, stale), &definitions)?;
        is_current = Definitions::are_equal_in(&tiling, &again);
        origins = kept.iter().map(|&at| origins.get(at as usize).map_or(at, |&it| it)).collect();
        tiling = again;
    }
    ids::assign(&mut tiling.shown, &origins, old.blocks());
    Ok((tiling, definitions))
}

/// Also returns, for each shown block, the index of the earlier block that it copies.
fn tile(
    text: &str,
    mut earlier: Earlier<'_>,
    definitions: &Arc<Definitions>,
) -> Result<(Tiling, Vec<u32>), Fault> {
    let mut parser = Parser::new(text, definitions);
    let mut tiling = Tiling::default();
    let expected = earlier.tiling.shown.len() + 16;
    tiling.shown.reserve(expected);
    let mut origins = Vec::with_capacity(expected);
    let mut next = (!text.is_empty()).then_some((0, Resume::Start));
    let mut window = FIRST_WINDOW_BYTES;

    while let Some((position, resume)) = next {
        if let Some(kept) = earlier.find(text, position, &resume) {
            origins.extend(tiling.copy(earlier.tiling, kept, position).map(|index| index as u32));
            let following = earlier.tiling.at(kept.end).filter(|tile| tile.start == kept.end);
            next = following.and_then(Block::resume).map(|it| (position + kept.len(), it.clone()));
            window = FIRST_WINDOW_BYTES;
            continue;
        }
        let parsed = parser.window(position, &resume, window)?;
        next = parsed.next;
        for tile in parsed.tiles {
            if let Some(resume) = tile.resume().filter(|_| tile.start > position)
                && earlier.find(text, tile.start, resume).is_some()
            {
                next = Some((tile.start, resume.clone()));
                break;
            }
            tiling.push(tile);
        }
        origins.resize(tiling.shown.len(), ids::FRESH);
        earlier.count_parsed(next.as_ref().map_or(0, |(at, _)| at - position));
        window = (window * 2).min(WINDOW_BYTES);
    }
    Ok((tiling, origins))
}
