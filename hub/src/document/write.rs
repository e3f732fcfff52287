//! The one path by which the hub writes a user's file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use shared::Fault;

use crate::files::resolve;
use crate::services::Services;

pub enum WriteError {
    /// The file no longer holds the expected bytes. Nothing was written.
    Overtaken,
    Failed(Fault),
}

impl From<Fault> for WriteError {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl From<WriteError> for Fault {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Overtaken => {
                Self::conflict("The file changed while it was being edited. Try again.")
            }
            WriteError::Failed(fault) => fault,
        }
    }
}

/// Replaces a file in one step, if it still holds `expected` (`None`: if it does not exist).
pub fn replace_file(
    services: &Services,
    path: &Path,
    expected: Option<&[u8]>,
    new: &[u8],
) -> Result<(), WriteError> {
    Staged::new(services, path, new)?.replace(expected)
}

/// New contents that wait beside their file, until they replace it or are dropped.
/// Symlinks, permissions and the owner stay as they are.
pub struct Staged {
    target: PathBuf,
}

impl Staged {
    pub fn new(services: &Services, path: &Path, contents: &[u8]) -> Result<Self, Fault> {
        let target = resolve(path)?;
        services.settings.admit(&target)?;
        let staged = Self { target };
        stage(&staging_path(&staged.target), &staged.target, contents)
            .map_err(|error| staged.fault(&error))?;
        Ok(staged)
    }

    /// No system offers compare-and-rename, so a save in the microseconds between the two is overwritten.
    pub fn replace(&self, expected: Option<&[u8]>) -> Result<(), WriteError> {
        let found = match fs::read(&self.target) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found.map_err(|error| self.fault(&error))?),
        };
        if found.as_deref() != expected {
            return Err(WriteError::Overtaken);
        }
        fs::rename(staging_path(&self.target), &self.target)
            .map_err(|error| self.fault(&error).into())
    }

    fn fault(&self, error: &io::Error) -> Fault {
        let message =
            format!("Cannot write {}: {error}. It was left as it was.", self.target.display());
        match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Fault::denied(message),
            _ => Fault::failed(message),
        }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        remove_staged(&self.target);
    }
}

/// Clears away what a failed or interrupted write left beside `target`, and tells if there was any.
pub fn remove_staged(target: &Path) -> bool {
    fs::remove_file(staging_path(target)).is_ok()
}

/// The same for each write to a file, so that it can be found after a crash, and short however long
/// the file's name is.
fn staging_path(target: &Path) -> PathBuf {
    let digest = engine::source::revision_id(&target.to_string_lossy());
    target.with_file_name(format!(".markdown-mcp-{}.tmp", &digest.0[..12]))
}

fn stage(staging: &Path, target: &Path, contents: &[u8]) -> io::Result<()> {
    let original = fs::metadata(target).ok();
    // A rename needs no permission on the file itself, so we ask for that.
    if let Some(original) = &original {
        if original.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        File::options().append(true).open(target).map(drop).or_else(|error| {
            match error.kind() {
                ErrorKind::NotFound => Ok(()),
                _ => Err(error),
            }
        })?;
    }
    fs::remove_file(staging).ok();
    let mut file = File::create_new(staging)?;
    if let Some(original) = original {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; anyone else keeps at least the group, if they are in it.
            fchown(&file, Some(original.uid()), None).ok();
            fchown(&file, None, Some(original.gid())).ok();
        }
        file.set_permissions(original.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_data()
}
