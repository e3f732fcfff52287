//! Finds an item's selection in the source, or says why it cannot be sure.

use shared::wire::ByteRange;

use super::{Item, Place};
use crate::document::Document;
use crate::formats::units::Units;
use crate::source::with_line_endings_of;

/// How far from its cursor a selection may start, in UTF-16 units.
const REACH: usize = 200;

pub struct Found {
    pub range: ByteRange,
    /// Only the rendered text matches, so the range may hold or cut through markup.
    pub rendered: bool,
}

pub fn locate(document: &Document, units: &Units, item: &Item) -> Result<Found, &'static str> {
    let text = document.text();
    let literal = |range| Found { range, rendered: false };
    let rendered = |range| Found { range, rendered: true };
    let mut selected = item.selected.clone();
    if selected.contains('\n') {
        selected = with_line_endings_of(text, &selected);
    }
    let cursor = match &item.place {
        Place::Cursor(cursor) => units.byte_at(*cursor),
        Place::Between { before, after } => return between(document, before, &selected, after),
    };
    if let Some(at) = [&item.selected, &selected].iter().find(|it| text[cursor..].starts_with(**it))
    {
        return Ok(literal((cursor..cursor + at.len()).into()));
    }
    let near = units.around((cursor..cursor).into(), REACH);
    let is_near = |range: &ByteRange| (near.start..=near.end).contains(&range.start);
    let window = near.start..text.floor_char_boundary(near.end + selected.len());
    let literals = occurrences(text, window.into(), &selected);
    match literals[..] {
        [only] => return Ok(literal(only)),
        [] => {}
        _ => return Err("it occurs more than once near the cursor"),
    }
    // For a selection that is not in the source the cursor is a guess, which may be far off.
    let mut matches = document.find_rendered_in(&item.selected, near);
    matches.retain(is_near);
    if matches.is_empty() {
        matches = document.find_rendered(&item.selected);
        if matches.iter().any(|range| text[range.bytes()] == selected) {
            return Err("it is not within 200 characters of the cursor");
        }
    }
    let at_cursor = matches.iter().find(|range| range.start == cursor);
    at_cursor.copied().map_or_else(|| only(&matches), Ok).map(rendered)
}

fn between(
    document: &Document,
    before: &str,
    selected: &str,
    after: &str,
) -> Result<Found, &'static str> {
    let text = document.text();
    let whole = [before, selected, after].concat();
    if let [region] = occurrences(text, (0..text.len()).into(), &whole)[..] {
        let range = (region.start + before.len()..region.end - after.len()).into();
        return Ok(Found { range, rendered: false });
    }
    let region = only(&document.find_rendered(&whole))?;
    let mut matches = document.find_rendered_in(selected, region);
    matches.retain(|range| region.contains(*range));
    let (earlier, later) = (before.matches(selected).count(), after.matches(selected).count());
    match matches.get(earlier).filter(|_| matches.len() == earlier + 1 + later) {
        Some(&range) => Ok(Found { range, rendered: text[range.bytes()] != *selected }),
        None => Err("it cannot be told from its surroundings"),
    }
}

/// The first two, which is enough to tell one from many. They may overlap.
fn occurrences(text: &str, within: ByteRange, wanted: &str) -> Vec<ByteRange> {
    let find = |from: usize| {
        let start = from + text.get(from..within.end)?.find(wanted)?;
        Some(ByteRange { start, end: start + wanted.len() })
    };
    let first = find(within.start);
    let second = first.and_then(|first| find(text.ceil_char_boundary(first.start + 1)));
    first.into_iter().chain(second).collect()
}

fn only(matches: &[ByteRange]) -> Result<ByteRange, &'static str> {
    match matches {
        [only] => Ok(*only),
        [] => Err("it is not in the file"),
        _ => Err("it occurs more than once"),
    }
}
