//! Where each client keeps its configuration, and the entry that it expects there.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use directories::BaseDirs;
use serde_json::{Value, json};

use super::environment;
use crate::SERVER_NAME;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    Vscode,
    Gemini,
    Grok,
    Opencode,
}

pub struct Places {
    pub config: PathBuf,
    pub skill: Option<PathBuf>,
    pub hooks: Option<PathBuf>,
}

impl Client {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn is_installed(self) -> bool {
        let program = match self {
            Self::ClaudeCode => "claude",
            Self::Vscode => "code",
            _ => &self.name(),
        };
        self.folder().is_ok_and(|folder| folder.is_dir())
            || self.user_places().is_ok_and(|places| places.config.exists())
            || which::which(program).is_ok()
    }

    pub fn user_places(self) -> Result<Places> {
        let (home, folder) = (crate::user_path::home()?, self.folder()?);
        let config = match self {
            Self::ClaudeCode => {
                moved_by("CLAUDE_CONFIG_DIR").unwrap_or(home.clone()).join(".claude.json")
            }
            Self::ClaudeDesktop => folder.join("claude_desktop_config.json"),
            Self::Codex | Self::Grok => folder.join("config.toml"),
            Self::Cursor => folder.join("mcp.json"),
            Self::Vscode => folder.join("User/mcp.json"),
            Self::Gemini => folder.join("settings.json"),
            Self::Opencode => opencode_config(&folder),
        };
        let skills = match self {
            Self::ClaudeDesktop => None,
            Self::Codex => Some(home.join(".agents")),
            Self::Vscode => Some(home.join(".copilot")),
            _ => Some(folder.clone()),
        };
        Ok(self.places(config, skills, &folder))
    }

    /// `None` for a client that knows no projects.
    pub fn project_places(self, project: &Path) -> Option<Places> {
        let (config, skills) = match self {
            Self::ClaudeCode => (project.join(".mcp.json"), ".claude"),
            Self::ClaudeDesktop => return None,
            Self::Codex => (project.join(".codex/config.toml"), ".agents"),
            Self::Cursor => (project.join(".cursor/mcp.json"), ".cursor"),
            Self::Vscode => (project.join(".vscode/mcp.json"), ".agents"),
            Self::Gemini => (project.join(".gemini/settings.json"), ".agents"),
            Self::Grok => (project.join(".grok/config.toml"), ".agents"),
            Self::Opencode => (opencode_config(project), ".agents"),
        };
        Some(self.places(config, Some(project.join(skills)), &project.join(".claude")))
    }

    /// The keys that lead to our entry.
    pub fn keys(self) -> [&'static str; 2] {
        let servers = match self {
            Self::Codex | Self::Grok => "mcp_servers",
            Self::Vscode => "servers",
            Self::Opencode => "mcp",
            _ => "mcpServers",
        };
        [servers, SERVER_NAME]
    }

    /// What our entry must hold. Arguments that the user added to the `present` one are kept.
    pub fn entry(self, executable: &str, present: &Value) -> Value {
        let list = |key: &str| present[key].as_array().cloned().unwrap_or_default();
        let mut entry = match self {
            Self::Opencode => {
                let arguments = list("command").into_iter().skip(1);
                let command: Value = [executable.into()].into_iter().chain(arguments).collect();
                json!({"type": "local", "command": command})
            }
            Self::Vscode => json!({"type": "stdio", "command": executable, "args": list("args")}),
            _ => json!({"command": executable, "args": list("args")}),
        };
        if self == Self::Codex {
            let mut names = list("env_vars");
            for name in environment::forwarded().map(Value::from) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            entry["env_vars"] = names.into();
        }
        let pinned = environment::pinned(self);
        if !pinned.is_empty() {
            entry[self.environment_key()] = pinned.into();
        }
        entry
    }

    pub fn environment_key(self) -> &'static str {
        if self == Self::Opencode { "environment" } else { "env" }
    }

    fn places(self, config: PathBuf, skills: Option<PathBuf>, claude_folder: &Path) -> Places {
        Places {
            config,
            skill: skills.map(|folder| folder.join("skills").join(SERVER_NAME).join("SKILL.md")),
            hooks: (self == Self::ClaudeCode).then(|| claude_folder.join("settings.json")),
        }
    }

    fn folder(self) -> Result<PathBuf> {
        let base = BaseDirs::new().context("There is no home directory")?;
        let home = base.home_dir();
        Ok(match self {
            Self::ClaudeCode => moved_by("CLAUDE_CONFIG_DIR").unwrap_or(home.join(".claude")),
            Self::ClaudeDesktop => base.config_dir().join("Claude"),
            Self::Codex => moved_by("CODEX_HOME").unwrap_or(home.join(".codex")),
            Self::Cursor => home.join(".cursor"),
            Self::Vscode => base.config_dir().join("Code"),
            Self::Gemini => home.join(".gemini"),
            Self::Grok => home.join(".grok"),
            Self::Opencode => {
                moved_by("XDG_CONFIG_HOME").unwrap_or(home.join(".config")).join("opencode")
            }
        })
    }
}

fn moved_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn opencode_config(folder: &Path) -> PathBuf {
    let commented = folder.join("opencode.jsonc");
    if commented.exists() { commented } else { folder.join("opencode.json") }
}
