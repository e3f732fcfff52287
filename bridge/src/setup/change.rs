use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// One file that `setup` has to change.
pub enum Change {
    Write { path: PathBuf, text: String },
    Delete { path: PathBuf },
}

impl Change {
    pub fn describe(&self, dry_run: bool) -> String {
        let (done, planned, path) = match self {
            Self::Write { path, .. } if path.exists() => ("updated", "would update", path),
            Self::Write { path, .. } => ("created", "would create", path),
            Self::Delete { path } => ("deleted", "would delete", path),
        };
        format!("{} {}", if dry_run { planned } else { done }, path.display())
    }

    pub fn carry_out(&self) -> Result<()> {
        let (outcome, path) = match self {
            Self::Write { path, text } => (write(path, text), path),
            Self::Delete { path } => (delete(path), path),
        };
        outcome.with_context(|| format!("Cannot change {}", path.display()))
    }
}

/// Replaces in one step, since the client may be reading, and keeps links and permissions.
fn write(path: &Path, text: &str) -> io::Result<()> {
    let Ok(target) = fs::canonicalize(path) else {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        return fs::write(path, text);
    };
    let permissions = fs::metadata(&target)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut staged = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    staged.write_all(text.as_bytes())?;
    staged.as_file().set_permissions(permissions)?;
    staged.as_file().sync_all()?;
    staged.persist(&target)?;
    Ok(())
}

fn delete(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    // This fails, as it should, if the folder holds anything else.
    let _ = path.parent().map(fs::remove_dir);
    Ok(())
}
