use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use shared::paths::{HOME_VARIABLE, StatePaths};

use super::Report;
use crate::link::own_executable;
use crate::setup::{Client, Config, Places, hooks, is_current_skill};

/// Looks at the user's configuration, and at the project's in the working directory.
pub fn check(report: &mut Report) {
    let project = std::env::current_dir().unwrap_or_default();
    let mut any_found = false;
    for client in Client::all() {
        let user = client.user_places().ok();
        let local = client.project_places(&project);
        // In the home directory, the two can be one file.
        let local =
            local.filter(|local| user.as_ref().is_none_or(|user| user.config != local.config));
        let mut is_set_up = false;
        for (places, flag) in [(user, ""), (local, " --project")] {
            let setup = format!("`markdown-mcp setup {}{flag}`", client.name());
            is_set_up |= places.is_some_and(|places| check_places(report, client, &places, &setup));
        }
        let is_installed = client.is_installed();
        if is_installed && !is_set_up {
            let name = client.name();
            report.note(&name, &format!("not set up. Run `markdown-mcp setup {name}`."));
        }
        any_found |= is_installed || is_set_up;
    }
    if !any_found {
        report.note("clients", "none found. Name yours: `markdown-mcp setup CLIENT`.");
    }
}

/// Whether there was anything to report on.
fn check_places(report: &mut Report, client: Client, places: &Places, setup: &str) -> bool {
    let name = client.name();
    let load = |report: &mut Report, path: &Path| {
        report.require(&name, Config::load(path), &format!("correct the file, then run {setup}."))
    };
    let Some(config) = load(report, &places.config) else { return true };
    let entry = config.get(&client.keys());
    if entry.is_null() {
        return false;
    }
    let remedy = format!("run {setup}.");
    let command = entry["command"].as_str().or(entry["command"][0].as_str()).unwrap_or_default();
    let Some(is_ours) = report.require(&name, is_this_program(command), &remedy) else {
        return true;
    };
    report.ok(&name, &format!("registered in {}", places.config.display()));
    if !is_ours {
        report
            .note(&name, &format!("it starts another copy, {command}. To use this one, {remedy}"));
    }
    let same_hub = shares_our_hub(&entry[client.environment_key()]);
    report.require(&name, same_hub, &format!("give {HOME_VARIABLE} one value in both, or none."));
    if places.skill.as_deref().is_some_and(|skill| !is_current_skill(skill)) {
        report.note(&name, &format!("the skill is missing or differs. To renew it, {remedy}"));
    }
    if let Some(settings) = places.hooks.as_deref().and_then(|path| load(report, path)) {
        match settings.json().and_then(hooks::plan_command) {
            Some(command) => {
                let hook = is_this_program(&command).context("the plan hook is broken");
                report.require(&name, hook, &remedy);
            }
            None => report.note(&name, &format!("there is no plan hook. To add it, {remedy}")),
        }
    }
    true
}

/// Fails if `command` names no executable at all.
fn is_this_program(command: &str) -> Result<bool> {
    let found = which::which(command).ok().with_context(|| format!("cannot run \"{command}\""))?;
    Ok(dunce::canonicalize(found)? == own_executable()?)
}

fn shares_our_hub(environment: &Value) -> Result<()> {
    if let (Some(theirs), Ok(ours)) = (environment[HOME_VARIABLE].as_str(), StatePaths::locate()) {
        ensure!(
            dunce::canonicalize(theirs).is_ok_and(|theirs| theirs == ours.root()),
            "its entry sets {HOME_VARIABLE} to {theirs}, so it has another hub than this shell"
        );
    }
    Ok(())
}
