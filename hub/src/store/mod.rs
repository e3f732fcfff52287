//! The SQLite store: revisions, reviews and tabs. A call returns once its change is on disk.

mod history;
mod reviews;
mod schema;
mod tabs;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, Transaction};
use shared::paths::StatePaths;
use shared::{Fault, Timestamp};

pub use history::Kept;
pub use reviews::{Commit, Intent};
pub use tabs::StoredTab;

use crate::services::Services;

pub struct Store {
    services: Arc<Services>,
    connection: Mutex<Connection>,
    generation: AtomicU64,
}

impl Store {
    pub fn open(services: Arc<Services>) -> Result<Self, Fault> {
        let path = services.paths.store();
        schema::refuse_newer(&path)?;
        let connection = match schema::connect(&path) {
            Err(error) if is_corruption(&error) => start_afresh(&services)?,
            opened => opened.map_err(|error| fault(&path, &error))?,
        };
        Ok(Self { services, connection: Mutex::new(connection), generation: AtomicU64::new(0) })
    }

    /// Rises when a corrupt store gives way to an empty one, which documents then fill from memory.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Relaxed)
    }

    /// Writes the store out again if its file was deleted.
    pub fn ensure_on_disk(&self) -> Result<(), Fault> {
        self.restore_if_deleted(&mut self.connection.lock())
    }

    /// Erases all that is stored about a file, from the write-ahead log too.
    pub fn forget(&self, path: &Path) -> Result<(), Fault> {
        self.write(|db| {
            schema::DOCUMENT_TABLES.iter().try_for_each(|table| {
                db.execute(&format!("DELETE FROM {table} WHERE path = ?"), [key(path)]).map(drop)
            })
        })?;
        self.read(|db| db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(())))
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Fault> {
        let mut connection = self.connection.lock();
        query(&connection).map_err(|error| self.recover(&mut connection, &error))
    }

    fn write<T>(
        &self,
        change: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, Fault> {
        let mut connection = self.connection.lock();
        self.restore_if_deleted(&mut connection)?;
        let result = connection.transaction().and_then(|transaction| {
            let value = change(&transaction)?;
            transaction.commit().map(|()| value)
        });
        result.map_err(|error| self.recover(&mut connection, &error))
    }

    /// SQLite would go on writing to a deleted file, and all that we acknowledged would be lost.
    fn restore_if_deleted(&self, connection: &mut Connection) -> Result<(), Fault> {
        let path = self.services.paths.store();
        if path.exists() {
            return Ok(());
        }
        StatePaths::at(self.services.paths.root())?;
        let copy = path.with_extension("restored");
        let failed = |error| fault(&path, &error);
        fs::remove_file(&copy).ok();
        connection.execute("VACUUM INTO ?", [key(&copy)]).map_err(failed)?;
        *connection = Connection::open_in_memory().map_err(failed)?;
        move_with_log(&copy, &path)?;
        *connection = schema::connect(&path).map_err(failed)?;
        Ok(())
    }

    fn recover(&self, connection: &mut Connection, error: &rusqlite::Error) -> Fault {
        if is_corruption(error)
            && let Ok(placeholder) = Connection::open_in_memory()
        {
            // Windows cannot rename a file that is open.
            *connection = placeholder;
            match start_afresh(&self.services) {
                Ok(fresh) => *connection = fresh,
                Err(fault) => return fault,
            }
            self.generation.fetch_add(1, Ordering::Relaxed);
            return Fault::failed("The store was corrupt, and has been set aside. Try again.");
        }
        fault(&self.services.paths.store(), error)
    }
}

fn start_afresh(services: &Services) -> Result<Connection, Fault> {
    let path = services.paths.store();
    let aside = path.with_extension(format!("corrupt-{}", Timestamp::now().0.replace(':', "")));
    move_with_log(&path, &aside)?;
    services.notices.post(format!(
        "The store was corrupt, so history and comments start afresh. It was set aside as {}.",
        aside.display()
    ));
    schema::connect(&path).map_err(|error| fault(&path, &error))
}

/// A write-ahead log that outlived its database would corrupt the next one of that name.
fn move_with_log(from: &Path, to: &Path) -> Result<(), Fault> {
    let with_suffix =
        |path: &Path, suffix: &str| PathBuf::from(format!("{}{suffix}", path.display()));
    for suffix in ["-wal", "-shm"] {
        fs::remove_file(with_suffix(to, suffix)).ok();
        fs::rename(with_suffix(from, suffix), with_suffix(to, suffix)).ok();
    }
    fs::rename(from, to)
        .map_err(|error| Fault::failed(format!("Cannot move {}: {error}", from.display())))
}

fn is_corruption(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn fault(path: &Path, error: &rusqlite::Error) -> Fault {
    Fault::failed(format!("Cannot use the store {}: {error}", path.display()))
}

fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
