//! The keys of `settings.json`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
