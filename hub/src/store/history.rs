//! The texts of a file's revisions, and the order in which it held them.

use std::collections::HashSet;
use std::path::Path;

use engine::source::Text;
use rusqlite::{Connection, OptionalExtension, params};
use shared::wire::{HistoryEntry, RevisionId};
use shared::{Fault, Timestamp, limits};

use super::{Store, key};

/// A revision on its way into the store.
#[derive(Clone)]
pub struct Kept {
    pub revision: RevisionId,
    pub text: Text,
    pub at: Timestamp,
}

impl Store {
    pub fn text(&self, path: &Path, revision: &RevisionId) -> Result<Option<Text>, Fault> {
        self.read(|db| {
            db.prepare_cached("SELECT text FROM texts WHERE path = ? AND revision = ?")?
                .query_row([&key(path), &revision.0], |row| row.get(0).map(Text::new))
                .optional()
        })
    }

    /// Newest first.
    pub fn history(&self, path: &Path) -> Result<Vec<HistoryEntry>, Fault> {
        self.read(|db| entries(db, path))
    }

    /// Makes `latest` the newest entry, and prunes all but `limit` of those that are not `pinned`.
    /// The `superseded` entry, an earlier state of the same burst, goes first.
    /// Tells whether `latest` is new to the history.
    pub fn record(
        &self,
        path: &Path,
        latest: &Kept,
        superseded: Option<&RevisionId>,
        pinned: &HashSet<&RevisionId>,
        limit: u32,
    ) -> Result<bool, Fault> {
        self.write(|db| {
            let is_new = keep(db, path, latest)?;
            db.prepare_cached(
                "UPDATE history SET at = max(at, ?) WHERE path = ? AND revision = ?",
            )?
            .execute([&latest.at.0, &key(path), &latest.revision.0])?;
            let (mut count, mut bytes) = (0, 0);
            for entry in entries(db, path)? {
                let needed = entry.revision == latest.revision || pinned.contains(&entry.revision);
                if !needed {
                    bytes += entry.bytes;
                }
                let over = count >= limit || bytes > limits::HISTORY_BYTES;
                if !needed && (over || Some(&entry.revision) == superseded) {
                    remove(db, path, &entry.revision)?;
                } else {
                    count += 1;
                }
            }
            Ok(is_new)
        })
    }
}

/// Tells whether the revision is new to the history.
pub(super) fn keep(db: &Connection, path: &Path, kept: &Kept) -> rusqlite::Result<bool> {
    let added = db
        .prepare_cached(
            "INSERT OR IGNORE INTO history (path, revision, at, bytes) VALUES (?, ?, ?, ?)",
        )?
        .execute(params![key(path), kept.revision.0, kept.at.0, kept.text.len() as i64])?;
    if added > 0 {
        // Not cached: a cached statement would hold on to its copy of the text.
        db.execute(
            "INSERT INTO texts VALUES (?, ?, ?)",
            [&key(path), &kept.revision.0, &kept.text],
        )?;
    }
    Ok(added > 0)
}

fn remove(db: &Connection, path: &Path, revision: &RevisionId) -> rusqlite::Result<()> {
    ["history", "texts"].iter().try_for_each(|table| {
        db.prepare_cached(&format!("DELETE FROM {table} WHERE path = ? AND revision = ?"))?
            .execute([&key(path), &revision.0])
            .map(drop)
    })
}

fn entries(db: &Connection, path: &Path) -> rusqlite::Result<Vec<HistoryEntry>> {
    db.prepare_cached(
        "SELECT revision, at, bytes FROM history WHERE path = ? ORDER BY at DESC, entry DESC",
    )?
    .query_map([key(path)], |row| {
        Ok(HistoryEntry {
            revision: RevisionId(row.get(0)?),
            at: Timestamp(row.get(1)?),
            bytes: row.get::<_, u32>(2)?.into(),
        })
    })?
    .collect()
}
