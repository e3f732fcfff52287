//! The store's format. `user_version` counts the migrations that a file has been through.

use std::path::Path;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OpenFlags, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use shared::Fault;

/// Append only: a released migration never changes.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE texts (path TEXT, revision TEXT, text TEXT NOT NULL, PRIMARY KEY (path, revision));
    CREATE TABLE history (
        entry INTEGER PRIMARY KEY, path TEXT, revision TEXT, at TEXT NOT NULL, bytes INTEGER NOT NULL,
        UNIQUE (path, revision));
    CREATE TABLE reviews (path TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE threads (entry INTEGER PRIMARY KEY, path TEXT, id TEXT, json TEXT NOT NULL, UNIQUE (path, id));
    CREATE TABLE log (path TEXT, sequence INTEGER, json TEXT NOT NULL, PRIMARY KEY (path, sequence));
    CREATE TABLE answers (
        entry INTEGER PRIMARY KEY, path TEXT, request TEXT, json TEXT NOT NULL, UNIQUE (path, request));
    CREATE TABLE intents (path TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE tabs (entry INTEGER PRIMARY KEY, path TEXT, open INTEGER NOT NULL, used_at TEXT NOT NULL);
"];

/// Every table with a `path` column.
pub const DOCUMENT_TABLES: [&str; 8] =
    ["texts", "history", "reviews", "threads", "log", "answers", "intents", "tabs"];

/// Looks through a read-only connection, since closing any other would checkpoint the file.
pub fn refuse_newer(path: &Path) -> Result<(), Fault> {
    let found = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .and_then(|db| version(&db));
    match found {
        Ok(found) if found > MIGRATIONS.len() => Err(Fault::failed(format!(
            "The store {} is from a newer version of MarkdownMCP (format {found}; this one reads up to {}). \
             It was left untouched. Upgrade MarkdownMCP.",
            path.display(),
            MIGRATIONS.len()
        ))),
        _ => Ok(()),
    }
}

pub fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let mut db = Connection::open(path)?;
    // `secure_delete` is what lets `forget` erase text that was pruned long before. Syncing starts
    // after the migrations, which are quick to redo and stand between a first call and its result.
    db.execute_batch(
        "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;
         PRAGMA cache_size = -512; PRAGMA journal_size_limit = 4194304; PRAGMA synchronous = NORMAL;",
    )?;
    let done = version(&db)?;
    if done < MIGRATIONS.len() {
        let transaction = db.transaction()?;
        MIGRATIONS[done..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
        transaction.commit()?;
    }
    db.execute_batch("PRAGMA synchronous = FULL")?;
    Ok(db)
}

fn version(db: &Connection) -> rusqlite::Result<usize> {
    db.pragma_query_value(None, "user_version", |row| row.get(0)).map(|found: u32| found as usize)
}

/// A value in a `json` column.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        serde_json::to_string(&self.0)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .into_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(|error| FromSqlError::Other(error.into()))
    }
}
