//! What can be told about a file without reading it.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::SystemTime;

/// Differs once another file or folder has taken a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    inode: u64,
    /// Inode numbers are soon used again.
    created: Option<SystemTime>,
}

/// Differs after a write, most of the time.
#[derive(PartialEq, Eq)]
pub struct Stamp {
    identity: Identity,
    length: u64,
    modified: Option<SystemTime>,
    /// Unlike `modified`, a writer cannot set this back.
    status_changed: (i64, i64),
}

impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        Stamp::of(path).map(|stamp| stamp.identity)
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let found = fs::metadata(path).ok()?;
        let (inode, status_changed) = inode_and_status_change(&found);
        let identity = Identity { inode, created: found.created().ok() };
        Some(Self {
            identity,
            length: found.len(),
            modified: found.modified().ok(),
            status_changed,
        })
    }
}

#[cfg(unix)]
fn inode_and_status_change(found: &Metadata) -> (u64, (i64, i64)) {
    use std::os::unix::fs::MetadataExt;
    (found.ino(), (found.ctime(), found.ctime_nsec()))
}

#[cfg(windows)]
fn inode_and_status_change(_: &Metadata) -> (u64, (i64, i64)) {
    Default::default()
}
