//! `setup`: puts our entry, skill and hooks into each client's configuration, or takes them out.

mod change;
mod client;
mod config;
mod environment;
pub mod hooks;
mod jsonc;
mod toml;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::Exit;
use crate::cli::SetupOptions;
use crate::link::own_executable;
use crate::output::print_line;
use change::Change;
pub use client::{Client, Places};
pub use config::Config;

const SKILL: &str = include_str!("../../plugin/skills/markdown-mcp/SKILL.md");

/// A client that fails does not keep the others from being set up.
pub fn run(options: &SetupOptions) -> Result<Exit> {
    let project = options.project.then(std::env::current_dir).transpose()?;
    let clients = chosen_clients(options, project.as_deref())?;
    let setup = Setup { options, project: project.as_deref(), clients: &clients };
    let (mut exit, mut changed) = (Exit::Success, false);
    for &client in &clients {
        match setup.apply(client) {
            Ok(changes) => changed |= changes,
            Err(error) => {
                eprintln!("{}: {error:#}", client.name());
                exit = Exit::Error;
            }
        }
    }
    if changed && !options.dry_run && !options.remove {
        print_line(
            "\nRestart the client, then ask it: \"Write a plan in plan.md and let me review it.\"",
        )?;
    }
    Ok(exit)
}

/// This program, by the name that `PATH` has for it, since a package manager's link outlives an upgrade.
pub fn registered_executable() -> Result<String> {
    let own = own_executable()?;
    let on_path = which::which(crate::SERVER_NAME).ok();
    let on_path = on_path.filter(|found| {
        found.is_absolute() && dunce::canonicalize(found).is_ok_and(|target| target == own)
    });
    let path = on_path.unwrap_or(own);
    Ok(path.to_str().context("This program's path is not UTF-8")?.to_owned())
}

fn chosen_clients(options: &SetupOptions, project: Option<&Path>) -> Result<Vec<Client>> {
    let mut clients = options.clients.clone();
    if clients.is_empty() {
        clients.extend(Client::all().filter(|client| {
            match project {
                None => client.is_installed(),
                Some(project) => client
                    .project_places(project)
                    .is_some_and(|places| places.config.exists() || client.is_installed()),
            }
        }));
    }
    if clients.is_empty() {
        let names: Vec<String> = Client::all().map(Client::name).collect();
        bail!("Found no agent client. Name one: markdown-mcp setup {}", names.join("|"));
    }
    ensure!(
        !options.auto_preview || clients.contains(&Client::ClaudeCode),
        "--auto-preview is a hook of claude-code, which is not among the clients."
    );
    Ok(clients)
}

struct Setup<'a> {
    options: &'a SetupOptions,
    project: Option<&'a Path>,
    clients: &'a [Client],
}

impl Setup<'_> {
    /// Whether anything had to change.
    fn apply(&self, client: Client) -> Result<bool> {
        let name = client.name();
        let changes = self.changes(client)?;
        if changes.is_empty() {
            let state = if self.options.remove { "nothing to remove" } else { "already set up" };
            print_line(&format!("{name}: {state}"))?;
        }
        for change in &changes {
            let description = change.describe(self.options.dry_run);
            if !self.options.dry_run {
                change.carry_out()?;
            }
            print_line(&format!("{name}: {description}"))?;
        }
        Ok(!changes.is_empty())
    }

    /// Reads all of a client's files before any is written.
    fn changes(&self, client: Client) -> Result<Vec<Change>> {
        let places = self.places(client)?;
        let executable = registered_executable()?;
        let mut config = Config::load(&places.config)?;
        let settings = places.hooks.as_deref().map(Config::load).transpose()?;
        let keys = client.keys();
        if self.options.remove {
            config.remove(keys);
        } else {
            config.merge(&keys, &client.entry(&executable, &config.get(&keys)))?;
        }
        if let Some(settings) = &settings
            && let Some(root) = settings.json()
        {
            if self.options.remove {
                hooks::remove(root);
            } else {
                hooks::install(root, &executable, self.options.auto_preview)
                    .with_context(|| settings.misshapen("hooks"))?;
            }
        }
        let skill = places.skill.as_deref().and_then(|path| self.skill_change(path));
        Ok([config.change(), settings.and_then(Config::change), skill]
            .into_iter()
            .flatten()
            .collect())
    }

    fn skill_change(&self, path: &Path) -> Option<Change> {
        let path = path.to_owned();
        if self.options.remove {
            (path.exists() && !self.is_still_used(&path)).then_some(Change::Delete { path })
        } else {
            (!is_current_skill(&path)).then(|| Change::Write { path, text: SKILL.to_owned() })
        }
    }

    /// In a project, several clients read one folder of skills.
    fn is_still_used(&self, skill: &Path) -> bool {
        Client::all().filter(|other| !self.clients.contains(other)).any(|other| {
            self.places(other).is_ok_and(|places| {
                places.skill.as_deref() == Some(skill)
                    && Config::load(&places.config)
                        .is_ok_and(|config| !config.get(&other.keys()).is_null())
            })
        })
    }

    fn places(&self, client: Client) -> Result<Places> {
        match self.project {
            Some(project) => client
                .project_places(project)
                .context("This client has no project configuration. Leave out --project."),
            None => client.user_places(),
        }
    }
}

pub fn is_current_skill(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| text == SKILL)
}
