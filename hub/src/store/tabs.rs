//! The tabs, so that a new hub shows what the last one did.

use std::path::PathBuf;

use rusqlite::params;
use shared::{Fault, Timestamp};

use super::{Store, key};

#[derive(Clone)]
pub struct StoredTab {
    pub path: PathBuf,
    /// A closed tab is remembered so that a bridge that registers its files again leaves it closed.
    pub open: bool,
    pub used_at: Timestamp,
}

impl Store {
    pub fn tabs(&self) -> Result<Vec<StoredTab>, Fault> {
        self.read(|db| {
            db.prepare("SELECT path, open, used_at FROM tabs ORDER BY entry")?
                .query_map([], |row| {
                    Ok(StoredTab {
                        path: row.get::<_, String>(0)?.into(),
                        open: row.get(1)?,
                        used_at: Timestamp(row.get(2)?),
                    })
                })?
                .collect()
        })
    }

    pub fn save_tabs(&self, tabs: &[StoredTab]) -> Result<(), Fault> {
        self.write(|db| {
            db.execute("DELETE FROM tabs", [])?;
            let mut insert =
                db.prepare("INSERT INTO tabs (path, open, used_at) VALUES (?, ?, ?)")?;
            tabs.iter().try_for_each(|tab| {
                insert.execute(params![key(&tab.path), tab.open, tab.used_at.0]).map(drop)
            })
        })
    }
}
