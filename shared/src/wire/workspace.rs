//! What all documents share: tabs, folders, settings and notices.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{BlockId, RevisionId};
use crate::Timestamp;
use crate::settings::Settings;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Tab {
    /// Absolute, with symlinks resolved. This names the document in every message.
    pub path: PathBuf,
    pub state: FileState,
    /// The text differs from what the reader last looked at.
    pub unread: bool,
    /// A round waits for the person's verdict.
    pub awaiting_review: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FileState {
    /// Not written yet.
    Waiting,
    Live,
    /// The page keeps the last text.
    Deleted,
    /// The page keeps the last good text, if there is one.
    Unreadable {
        reason: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub settings: Settings,
    /// The name that signs the person's comments.
    pub author: String,
    /// The saved host or port is not the one in use.
    pub restart_needed: bool,
    pub folders: Vec<PathBuf>,
    /// Troubles that the person should know of, such as a store that was set aside.
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FolderEntry {
    pub path: PathBuf,
    pub is_folder: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchHit {
    pub path: PathBuf,
    pub kind: HitKind,
    /// The heading, or the words around the match.
    pub text: String,
    pub block: Option<BlockId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HitKind {
    File,
    Heading,
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HistoryEntry {
    pub revision: RevisionId,
    pub at: Timestamp,
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HubStatus {
    pub version: String,
    pub pid: u32,
    /// Holds a fresh entry code, never the token.
    pub url: String,
    pub host: String,
    pub port: u16,
    pub started_at: Timestamp,
    pub agents: usize,
    pub pages: usize,
    pub files: Vec<Tab>,
    pub notices: Vec<String>,
}

/// A link to a document, and whether the person will get to see it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub path: PathBuf,
    /// Holds an entry code, never the token.
    pub url: String,
    pub exists: bool,
    /// Why no browser can open, and what to do instead.
    pub advice: Option<String>,
}
