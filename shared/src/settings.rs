//! The keys of `settings.json`, and how it is read and written.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Fault, paths};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    pub theme: Theme,
    pub bind_host: String,
    pub preferred_port: Option<u16>,
    /// Empty means any path.
    pub allowed_roots: Vec<PathBuf>,
    pub open_browser_on_first_file_event: bool,
    pub preserve_scroll: bool,
    pub show_changes_by_default: bool,
    pub history_limit: u32,
    pub load_remote_images: bool,
    pub first_run_completed: bool,
    /// Signs the person's comments. Without it, git's `user.name` does.
    pub author_name: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Settings {
    /// `None` if there is no file. A fault names the file, and the key or line.
    pub fn load(path: &Path) -> Result<Option<Self>, Fault> {
        Ok(read(path)?.map(|(settings, _)| settings))
    }

    /// Keeps the keys that this version does not know, and never replaces a file it cannot read.
    pub fn save(&self, path: &Path) -> Result<(), Fault> {
        self.check()?;
        let mut keys = read(path)?.map(|(_, keys)| keys).unwrap_or_default();
        let mut write = || {
            keys.append(&mut serde_json::from_value(serde_json::to_value(self)?)?);
            let text = serde_json::to_string_pretty(&keys)? + "\n";
            // People link this file into their dotfiles.
            let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            paths::write_private(&target, text.as_bytes())
        };
        write().map_err(|error| Fault::failed(format!("Cannot save {}: {error}", path.display())))
    }

    /// `allowedRoots`, with a leading `~` spelled out.
    pub fn roots(&self) -> impl Iterator<Item = PathBuf> {
        self.allowed_roots.iter().map(|root| {
            let in_home = root.strip_prefix("~").ok();
            in_home.and_then(|rest| Some(paths::home()?.join(rest))).unwrap_or_else(|| root.clone())
        })
    }

    fn check(&self) -> Result<(), Fault> {
        bind_address(&self.bind_host)
            .map_err(|fault| Fault::invalid(format!("bindHost: {fault}")))?;
        if let Some(root) = self.roots().find(|root| !root.is_absolute()) {
            let root = root.display();
            return Err(Fault::invalid(format!(
                "allowedRoots: \"{root}\" is not an absolute path"
            )));
        }
        Ok(())
    }
}

/// The address that a `bindHost` stands for.
pub fn bind_address(host: &str) -> Result<IpAddr, Fault> {
    if host == "localhost" {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    host.parse()
        .map_err(|_| Fault::invalid(format!("\"{host}\" is neither an IP address nor localhost")))
}

type Keys = Map<String, Value>;

fn read(path: &Path) -> Result<Option<(Settings, Keys)>, Fault> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Fault::invalid(format!("Cannot read {}: {cause}", path.display()))
    };
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.map_err(|error| unreadable(&error))?,
    };
    let text = text.trim_start_matches('\u{feff}');
    let keys: Keys = serde_json::from_str(text).map_err(|error| unreadable(&error))?;
    let settings: Settings =
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
            .map_err(|error| unreadable(&error))?;
    settings.check().map_err(|fault| unreadable(&fault))?;
    Ok(Some((settings, keys)))
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            bind_host: "127.0.0.1".to_owned(),
            preferred_port: None,
            allowed_roots: Vec::new(),
            open_browser_on_first_file_event: true,
            preserve_scroll: true,
            show_changes_by_default: true,
            history_limit: 50,
            load_remote_images: false,
            first_run_completed: false,
            author_name: None,
        }
    }
}
