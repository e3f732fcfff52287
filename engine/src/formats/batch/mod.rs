//! Batches of edits in task-ai's JSONL: reading, locating and reporting them.

mod formatting;
pub mod layers;
mod locate;
mod plan;
mod report;
mod sanitise;

use std::path::PathBuf;

use serde_json::Value;
use shared::Fault;

pub use self::plan::{Outcome, Plan, plan};
pub use self::report::{FileReport, report};
pub use self::sanitise::sanitise;
use super::units;

const HEADER: &str = "/task-ai:annotate";
const CONTENT_UNITS: usize = 10_000;
/// The producer cuts a longer selection to this length, and does not say so.
const CUT_UNITS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// Its line in the batch, from 1.
    pub line: usize,
    pub file: PathBuf,
    pub edit: Edit,
    /// Rendered text.
    pub selected: String,
    pub place: Place,
    /// The person may have selected more than `selected` holds.
    pub may_be_cut: bool,
}

/// New text is sanitised.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    Insert(String),
    Delete,
    Replace(String),
    Comment(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// The selection's start in the source, in UTF-16 units.
    Cursor(usize),
    /// The rendered text on each side.
    Between { before: String, after: String },
}

/// Reads every line, or names the first bad one.
pub fn parse(batch: &str) -> Result<Vec<Item>, Fault> {
    let lines = batch.trim_start_matches('\u{FEFF}').lines().map(str::trim).zip(1..);
    let mut lines = lines.filter(|(text, _)| !text.is_empty()).peekable();
    lines.next_if(|(text, _)| *text == HEADER);
    let items: Vec<Item> = lines
        .map(|(text, line)| item(text, line).map_err(|reason| refusal(line, &reason)))
        .collect::<Result<_, _>>()?;
    if items.is_empty() {
        return Err(Fault::invalid("The batch holds no edits."));
    }
    Ok(items)
}

pub fn refusal(line: usize, reason: &str) -> Fault {
    Fault::invalid(format!("The batch was refused at line {line}: {reason} Nothing was changed."))
}

pub(super) fn may_be_cut(selected: &str) -> bool {
    units::count(selected) == CUT_UNITS
}

fn item(json: &str, line: usize) -> Result<Item, String> {
    let mended = without_lone_surrogates(json);
    let record: Value = serde_json::from_str(&mended)
        .map_err(|error| format!("it is not valid JSON, from column {} on.", error.column()))?;
    let text = |key: &str| record[key].as_str().ok_or(format!("it needs the text `{key}`."));
    let content = |key: &str| match text(key)? {
        long if units::count(long) > CONTENT_UNITS => {
            Err(format!("`{key}` is longer than {CONTENT_UNITS} characters."))
        }
        content => Ok(sanitise(content)),
    };
    let file = PathBuf::from(text("file")?);
    if !file.is_absolute() {
        return Err("`file` must be an absolute path.".into());
    }
    let edit = match text("type")? {
        "insert" => Edit::Insert(content("content")?),
        "delete" => Edit::Delete,
        "replace" => Edit::Replace(content("replacement")?),
        "comment" if text("comment")?.trim().is_empty() => return Err("`comment` is blank.".into()),
        "comment" => Edit::Comment(content("comment")?),
        _ => return Err("`type` must be insert, delete, replace or comment.".into()),
    };
    let selected = text("selected")?.to_owned();
    if selected.is_empty() && matches!(edit, Edit::Delete | Edit::Replace(_)) {
        return Err("`selected` is empty.".into());
    }
    let place = match (record.get("cursor"), text("before"), text("after")) {
        (None, before, after) if before.is_ok() || after.is_ok() => Place::Between {
            before: before.unwrap_or_default().to_owned(),
            after: after.unwrap_or_default().to_owned(),
        },
        (cursor, ..) => Place::Cursor(
            (cursor.and_then(Value::as_u64).and_then(|cursor| cursor.try_into().ok()))
                .ok_or("it needs `cursor`, a whole number from 0.")?,
        ),
    };
    let split_pair = mended.len() < json.len() && units::count(&selected) == CUT_UNITS - 1;
    let may_be_cut = record["truncated"].as_bool().unwrap_or(split_pair || may_be_cut(&selected));
    Ok(Item { line, file, edit, selected, place, may_be_cut })
}

/// The producer's cut can leave half of a surrogate pair, which is not valid JSON.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (length, is_kept) = match unit(rest) {
            Some(0xD800..0xDC00) if matches!(unit(&rest[6..]), Some(0xDC00..0xE000)) => (12, true),
            Some(0xD800..0xE000) => (6, false),
            _ => (rest.ceil_char_boundary(2), true),
        };
        mended.extend(is_kept.then_some(&rest[..length]));
        rest = &rest[length..];
    }
    mended + rest
}
