//! Gets past a client the variables that choose the hub and let a browser open.

use std::env;

use serde_json::{Map, Value};
use shared::paths::HOME_VARIABLE;
use shared::wire::DESKTOP_VARIABLES;

use super::Client;

const CONFIG_VARIABLE: &str = "XDG_CONFIG_HOME";

/// For a client that can pass variables on by name, which never goes stale.
pub fn forwarded() -> impl Iterator<Item = &'static str> {
    // Every client passes `PATH`.
    let desktop = DESKTOP_VARIABLES.into_iter().filter(|&name| name != "PATH");
    [HOME_VARIABLE, CONFIG_VARIABLE].into_iter().chain(desktop)
}

/// Today's values of what `client` may strip and cannot forward.
pub fn pinned(client: Client) -> Map<String, Value> {
    // The display of an SSH session ends with it.
    let is_remote = env::var_os("SSH_CONNECTION").is_some();
    let is_pinned = |name: &&str| match client {
        _ if *name == CONFIG_VARIABLE => {
            matches!(client, Client::ClaudeDesktop | Client::Cursor | Client::Opencode)
        }
        _ if is_remote || name.starts_with("SSH_") => false,
        Client::ClaudeDesktop | Client::Cursor | Client::Opencode => true,
        Client::Gemini => *name == "XAUTHORITY",
        Client::ClaudeCode | Client::Codex | Client::Vscode | Client::Grok => false,
    };
    let value = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
    let mut pinned: Map<String, Value> = forwarded()
        .filter(is_pinned)
        .filter_map(|name| Some((name.to_owned(), value(name)?.into())))
        .collect();
    // A client started from the desktop has not read the shell's profile, and starts elsewhere.
    if let Some(Ok(home)) = value(HOME_VARIABLE).map(std::path::absolute) {
        pinned.insert(HOME_VARIABLE.to_owned(), home.to_string_lossy().into());
    }
    pinned
}
