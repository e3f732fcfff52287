//! The state directory and what lies in it. All of a user's processes must agree on it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use directories::BaseDirs;
use interprocess::local_socket::{GenericFilePath, Name, ToFsName};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Fault, Timestamp};

pub const HOME_VARIABLE: &str = "MARKDOWN_MCP_HOME";

#[derive(Debug, Clone)]
pub struct StatePaths {
    root: PathBuf,
    socket: PathBuf,
}

/// `hub.json`, which is there while a hub runs, and after a crash.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HubRecord {
    /// The origin alone, with no path or secret.
    pub url: String,
    pub host: String,
    pub port: u16,
    pub pid: u32,
    pub started_at: Timestamp,
    pub token: String,
}

impl StatePaths {
    /// Finds this user's state directory, and creates it if need be.
    pub fn locate() -> Result<Self, Fault> {
        match env::var_os(HOME_VARIABLE).filter(|value| !value.is_empty()) {
            Some(root) => Self::at(Path::new(&root)),
            None => Self::at(&usual_root()?),
        }
    }

    pub fn at(root: &Path) -> Result<Self, Fault> {
        let prepare = || {
            create_private_directory(root)?;
            let root = dunce::canonicalize(root)?;
            io::Result::Ok(Self { socket: socket_for(&root)?, root })
        };
        prepare().map_err(|error| {
            Fault::failed(format!("Cannot use the state directory {}: {error}", root.display()))
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn lock(&self) -> PathBuf {
        self.root.join("hub.lock")
    }

    pub fn hub_record(&self) -> PathBuf {
        self.root.join("hub.json")
    }

    pub fn settings(&self) -> PathBuf {
        self.root.join("settings.json")
    }

    pub fn token(&self) -> PathBuf {
        self.root.join("token")
    }

    pub fn store(&self) -> PathBuf {
        self.root.join("store.sqlite")
    }

    /// Holds the plans that reach us as text, through a hook.
    pub fn plans(&self) -> PathBuf {
        self.root.join("plans")
    }

    pub fn log(&self) -> PathBuf {
        self.root.join("hub.log")
    }

    /// Lists the folders whose trees are open.
    pub fn folders(&self) -> PathBuf {
        self.root.join("folders.json")
    }

    pub fn browser_profile(&self) -> PathBuf {
        self.root.join("browser-profile")
    }

    pub fn browser_pid(&self) -> PathBuf {
        self.root.join("browser.pid")
    }

    /// Tells the next hub whether the person has a window open, or has closed it.
    pub fn window(&self) -> PathBuf {
        self.root.join("window")
    }

    /// A socket file, or a named pipe on Windows.
    pub fn socket(&self) -> &Path {
        &self.socket
    }

    pub fn socket_name(&self) -> io::Result<Name<'_>> {
        self.socket().to_fs_name::<GenericFilePath>()
    }
}

/// The user's home directory.
pub fn home() -> Option<PathBuf> {
    BaseDirs::new().map(|base| base.home_dir().to_owned())
}

/// Replaces a file of ours in one step, with one that only the user can read.
pub fn write_private(path: &Path, contents: &[u8]) -> io::Result<()> {
    staged_beside(path, contents)?.persist(path)?;
    Ok(())
}

fn staged_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(contents)?;
    Ok(file)
}

fn usual_root() -> Result<PathBuf, Fault> {
    let base = BaseDirs::new().ok_or_else(|| {
        Fault::failed(format!("There is no home directory. Set {HOME_VARIABLE} to a folder."))
    })?;
    let choice = base.config_local_dir().join("markdown-mcp");
    if cfg!(any(windows, target_os = "macos")) {
        return Ok(choice);
    }
    // Some clients strip `XDG_CONFIG_HOME`, so the first process to start chooses for all.
    let record = base.home_dir().join(".config/markdown-mcp.location");
    let recorded = || {
        let root = PathBuf::from(fs::read_to_string(&record).ok()?.trim_end_matches('\n'));
        root.is_absolute().then_some(root)
    };
    Ok(recorded()
        .or_else(|| record_once(&record, &choice).err().and_then(|_lost_the_race| recorded()))
        .unwrap_or(choice))
}

fn record_once(record: &Path, choice: &Path) -> io::Result<()> {
    fs::create_dir_all(record.parent().unwrap_or(record))?;
    staged_beside(record, format!("{}\n", choice.display()).as_bytes())?
        .persist_noclobber(record)?;
    Ok(())
}

fn short_name(root: &Path) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes()))
}

#[cfg(unix)]
fn socket_for(root: &Path) -> io::Result<PathBuf> {
    /// What macOS allows; Linux allows 107.
    const LONGEST_SOCKET_PATH: usize = 103;

    let beside = root.join("hub.sock");
    if beside.as_os_str().len() <= LONGEST_SOCKET_PATH {
        return Ok(beside);
    }
    // Not `TMPDIR`, which only some clients pass on.
    let folder = PathBuf::from(format!("/tmp/markdown-mcp-{}", user_id()));
    if folder.is_symlink() {
        return Err(io::Error::other(format!("{} is a link", folder.display())));
    }
    create_private_directory(&folder)?;
    Ok(folder.join(short_name(root)).with_extension("sock"))
}

/// The state directory's path holds the user's name, so the pipe's name is the user's too.
#[cfg(windows)]
fn socket_for(root: &Path) -> io::Result<PathBuf> {
    Ok(format!(r"\\.\pipe\markdown-mcp-{}", short_name(root)).into())
}

#[cfg(unix)]
fn create_private_directory(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};

    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    let found = fs::metadata(path)?;
    if found.uid() != user_id() {
        return Err(io::Error::other(format!("{} belongs to another user", path.display())));
    }
    if found.mode() & 0o077 != 0 {
        fs::set_permissions(path, fs::Permissions::from_mode(found.mode() & 0o700))?;
    }
    Ok(())
}

/// A folder under `%LOCALAPPDATA%` inherits an access list that is private to the user.
#[cfg(windows)]
fn create_private_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

#[cfg(unix)]
fn user_id() -> u32 {
    // SAFETY: `geteuid` takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}
