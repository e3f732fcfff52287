//! `status` and `stop`, which never start a hub or replace one.

use anyhow::Result;
use serde::Serialize;
use shared::feedback_text::one_line;
use shared::paths::StatePaths;
use shared::wire::{Answer, Command, FileState, HubStatus, Tab};

use crate::Exit;
use crate::link::Connection;
use crate::output::{print_json, print_line};
use crate::wording::counted;

const NOT_RUNNING: &str = "The hub is not running.";

pub async fn status(json: bool) -> Result<Exit> {
    #[derive(Serialize)]
    struct Report {
        running: bool,
        #[serde(flatten)]
        status: Option<HubStatus>,
    }

    let mut status = None;
    if let Some(mut hub) = Connection::connect(&StatePaths::locate()?).await?
        && let Some(Answer::Status { status: found }) = hub.ask(Command::Status).await?
    {
        status = Some(found);
    }
    match status {
        _ if json => print_json(&Report { running: status.is_some(), status })?,
        Some(status) => print_line(&describe(&status))?,
        None => print_line(NOT_RUNNING)?,
    }
    Ok(Exit::Success)
}

pub async fn stop() -> Result<Exit> {
    match Connection::connect(&StatePaths::locate()?).await? {
        Some(mut hub) => {
            hub.ask(Command::Stop).await?;
            hub.closed().await?;
            print_line(&format!("Stopped the hub (process {}).", hub.pid))?;
        }
        None => print_line(NOT_RUNNING)?,
    }
    Ok(Exit::Success)
}

fn describe(status: &HubStatus) -> String {
    let HubStatus { version, pid, url, started_at, files, .. } = status;
    let mut lines = vec![
        format!("The hub {version} is running as process {pid}, since {}.", started_at.0),
        format!("Page: {url}"),
        format!(
            "{}, {}, {}",
            counted(status.agents, "agent"),
            counted(status.pages, "page"),
            counted(files.len(), "file")
        ),
    ];
    lines.extend(files.iter().map(describe_file));
    lines.extend(status.notices.iter().map(|notice| format!("Notice: {notice}")));
    lines.join("\n")
}

fn describe_file(tab: &Tab) -> String {
    let state = match &tab.state {
        FileState::Live if tab.awaiting_review => " (awaiting review)",
        FileState::Live if tab.unread => " (unread)",
        FileState::Live => "",
        FileState::Waiting => " (not written yet)",
        FileState::Deleted => " (deleted)",
        FileState::Unreadable { reason } => &format!(" ({reason})"),
    };
    one_line(&format!("  {}{state}", tab.path.display()))
}
