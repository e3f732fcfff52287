//! A file's threads, rounds and log, and the answers that make a retried command harmless.

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shared::Fault;
use shared::wire::{Answer, LogEntry, RevisionId, Thread};

use super::history::{Kept, keep};
use super::schema::Json;
use super::{Store, key};
use crate::review::{Progress, Review};

/// How many of a file's latest commands can be retried without being carried out again.
const ANSWERS_KEPT: u32 = 5_000;

/// All that one command changes in the store.
#[derive(Default, Serialize, Deserialize)]
pub struct Commit {
    pub threads: Vec<Arc<Thread>>,
    pub progress: Option<Progress>,
    pub log: Vec<LogEntry>,
    /// By request id.
    pub answer: Option<(String, Answer)>,
}

/// A commit that holds if, and only if, the write to the file that goes with it took place.
#[derive(Serialize, Deserialize)]
pub struct Intent {
    pub before: RevisionId,
    pub commit: Commit,
}

impl Store {
    pub fn review(&self, path: &Path) -> Result<Review, Fault> {
        self.read(|db| {
            Ok(Review {
                threads: all(db, "SELECT json FROM threads WHERE path = ? ORDER BY entry", path)?,
                progress: all(db, "SELECT json FROM reviews WHERE path = ?", path)?
                    .pop()
                    .unwrap_or_default(),
            })
        })
    }

    pub fn log(&self, path: &Path) -> Result<Vec<LogEntry>, Fault> {
        self.read(|db| all(db, "SELECT json FROM log WHERE path = ? ORDER BY sequence", path))
    }

    pub fn answer(&self, path: &Path, request: &str) -> Result<Option<Answer>, Fault> {
        self.read(|db| {
            db.prepare_cached("SELECT json FROM answers WHERE path = ? AND request = ?")?
                .query_row([&key(path), request], |row| row.get(0).map(|Json(answer)| answer))
                .optional()
        })
    }

    /// The intent that a crash left behind.
    pub fn intent(&self, path: &Path) -> Result<Option<Intent>, Fault> {
        self.read(|db| Ok(all(db, "SELECT json FROM intents WHERE path = ?", path)?.pop()))
    }

    pub fn intend(&self, path: &Path, intent: &Intent, revisions: &[Kept]) -> Result<(), Fault> {
        self.write(|db| {
            revisions.iter().try_for_each(|kept| keep(db, path, kept).map(drop))?;
            db.execute("REPLACE INTO intents VALUES (?, ?)", params![key(path), Json(intent)])
                .map(drop)
        })
    }

    /// Also clears the file's intent.
    pub fn commit(&self, path: &Path, commit: &Commit, revisions: &[Kept]) -> Result<(), Fault> {
        self.write(|db| {
            revisions.iter().try_for_each(|kept| keep(db, path, kept).map(drop))?;
            let path = key(path);
            for thread in &commit.threads {
                db.prepare_cached(
                    "INSERT INTO threads (path, id, json) VALUES (?, ?, ?)
                     ON CONFLICT (path, id) DO UPDATE SET json = excluded.json",
                )?
                .execute(params![path, thread.id, Json(thread)])?;
            }
            if let Some(progress) = &commit.progress {
                db.prepare_cached("REPLACE INTO reviews VALUES (?, ?)")?
                    .execute(params![path, Json(progress)])?;
            }
            for entry in &commit.log {
                db.prepare_cached("INSERT INTO log VALUES (?, ?, ?)")?.execute(params![
                    path,
                    entry.sequence as i64,
                    Json(entry)
                ])?;
            }
            if let Some((request, answer)) = &commit.answer {
                remember_answer(db, &path, request, answer)?;
            }
            db.prepare_cached("DELETE FROM intents WHERE path = ?")?.execute([path]).map(drop)
        })
    }
}

fn remember_answer(
    db: &Connection,
    path: &str,
    request: &str,
    answer: &Answer,
) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT INTO answers (path, request, json) VALUES (?, ?, ?)")?
        .execute(params![path, request, Json(answer)])?;
    // Pruning sorts the file's answers, so it is done only now and then.
    if db.last_insert_rowid() % 256 == 0 {
        db.execute(
            "DELETE FROM answers WHERE entry IN
             (SELECT entry FROM answers WHERE path = ? ORDER BY entry DESC LIMIT -1 OFFSET ?)",
            params![path, ANSWERS_KEPT],
        )?;
    }
    Ok(())
}

fn all<T: DeserializeOwned>(db: &Connection, query: &str, path: &Path) -> rusqlite::Result<Vec<T>> {
    db.prepare_cached(query)?
        .query_map([key(path)], |row| row.get(0).map(|Json(value)| value))?
        .collect()
}
