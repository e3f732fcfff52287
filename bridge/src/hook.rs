//! Claude Code's hooks. To print nothing is to step aside: Claude Code then asks as it usually does.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use shared::paths::{StatePaths, write_private};
use shared::wire::{Action, Command, Feedback, Opening, RoundStatus, WaitEnd};
use shared::{feedback_text, limits};

use crate::input::read_text;
use crate::link::{Link, Receipt, Reviewed};
use crate::output::print_line;
use crate::{user_path, wording};

/// With no page after this long, nobody is going to see the plan.
const TIME_TO_CONNECT: Duration = Duration::from_secs(15);

pub async fn serve() -> Result<()> {
    let input = read_text(std::io::stdin()).context("Cannot read the hook's input")?;
    let event: Event = serde_json::from_str(&input).context("The input is not a tool's hook")?;
    match (event.hook_event_name.as_str(), event.tool_name.as_str()) {
        ("PermissionRequest", "ExitPlanMode") => review_plan(event).await,
        ("PostToolUse", "ExitPlanMode") => pass_on_notes(&event).await,
        ("PostToolUse", "Write" | "Edit" | "MultiEdit") => preview_written_file(&event).await,
        _ => Ok(()),
    }
}

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    tool_name: String,
    tool_input: Map<String, Value>,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
}

impl Event {
    fn path(&self, key: &str) -> Option<PathBuf> {
        user_path::resolve(self.tool_input.get(key)?.as_str()?, self.cwd.as_deref()).ok()
    }

    /// This conversation's own file in the state directory.
    fn state_file(&self, extension: &str) -> Result<PathBuf> {
        let session = self.session_id.as_deref().filter(|id| !id.is_empty());
        let session = session.context("The input has no session_id")?;
        let name: String = url::form_urlencoded::byte_serialize(session.as_bytes()).collect();
        let plans = StatePaths::locate()?.plans();
        fs::create_dir_all(&plans)?;
        Ok(plans.join(format!("plan-{name}.{extension}")))
    }

    /// Names the plan whose approval came with notes, until the next hook hands them over.
    fn notes_marker(&self) -> Result<PathBuf> {
        self.state_file("notes-due")
    }
}

async fn review_plan(mut event: Event) -> Result<()> {
    let path = plan_file(&event)?;
    // Notes that were never collected are about another plan.
    let _ = event.notes_marker().map(fs::remove_file);
    let link = Link::open();
    let asked = link.ask_for_review(&path, None, Opening::Now).await?;
    let Reviewed { end, feedback, .. } = wait_for_person(&link, &path, asked).await?;
    if end == WaitEnd::Dismissed {
        bail!("The review was dismissed");
    }
    if !feedback.approved {
        let guidance = "Revise the plan, answer each thread with reply_to_comment if you have that \
                        tool, then call ExitPlanMode again.";
        let page = wording::feedback_page(&feedback, guidance, 1)?;
        answer("PermissionRequest", "decision", json!({"behavior": "deny", "message": page.text}))?;
        link.acknowledge(Receipt::of(&feedback, page.count == 1)).await;
        return Ok(());
    }
    // The person approved the file: it may hold their suggestions, or never have matched the input.
    let approved = link.text(&path, Action::Source { revision: None }).await?;
    let submitted = event.tool_input.get("plan").and_then(Value::as_str);
    if submitted.is_some_and(|plan| plan.trim_end() != approved.trim_end()) {
        event.tool_input.insert("plan".to_owned(), approved.into());
    }
    let has_notes = !feedback_text::details(&notes_of(feedback.clone())).is_empty();
    if has_notes && let Ok(marker) = event.notes_marker() {
        write_private(&marker, &serde_json::to_vec(&path)?)?;
    }
    // Claude Code ignores an `allow` that does not echo the input.
    let decision = json!({"behavior": "allow", "updatedInput": event.tool_input});
    answer("PermissionRequest", "decision", decision)?;
    if !has_notes {
        link.acknowledge(Receipt::of(&feedback, true)).await;
    }
    Ok(())
}

fn plan_file(event: &Event) -> Result<PathBuf> {
    if let Some(path) = event.path("planFilePath").filter(|path| path.is_file()) {
        return Ok(path);
    }
    let plan = event.tool_input.get("plan").and_then(Value::as_str);
    let plan = plan.filter(|plan| !plan.trim().is_empty()).context("The input holds no plan")?;
    let path = event.state_file("md")?;
    write_private(&path, plan.as_bytes())?;
    Ok(path)
}

async fn wait_for_person(link: &Link, path: &Path, mut reviewed: Reviewed) -> Result<Reviewed> {
    let started = Instant::now();
    let mut page_came = false;
    if !reviewed.is_over() {
        eprintln!("{}", wording::previewing(&reviewed.preview));
    }
    while !reviewed.is_over() {
        let has_page = link.status().await?.pages > 0;
        page_came |= has_page;
        if !page_came && started.elapsed() >= TIME_TO_CONNECT {
            bail!("No page connected within {} s", TIME_TO_CONNECT.as_secs());
        }
        if page_came && !has_page && reviewed.end == WaitEnd::Absent {
            bail!("The page was closed without a verdict");
        }
        let wait = if page_came { Duration::from_secs(60) } else { Duration::from_millis(500) };
        reviewed = link.await_verdict(path, wait).await?;
    }
    Ok(reviewed)
}

/// An `allow` has no room for a message, so notes travel on the hook that follows it.
async fn pass_on_notes(event: &Event) -> Result<()> {
    let marker = event.notes_marker()?;
    let Ok(recorded) = fs::read(&marker) else { return Ok(()) };
    fs::remove_file(&marker)?;
    let link = Link::open();
    let feedback = link.feedback(&serde_json::from_slice::<PathBuf>(&recorded)?).await?;
    if feedback.round.as_ref().is_none_or(|round| round.status != RoundStatus::Approved) {
        return Ok(());
    }
    let feedback = notes_of(feedback);
    let guidance = "The user sent these notes with their approval. Follow them as you work.";
    let page = wording::feedback_page(&feedback, guidance, 1)?;
    answer("PostToolUse", "additionalContext", page.text.into())?;
    link.acknowledge(Receipt::of(&feedback, page.count == 1)).await;
    Ok(())
}

/// What the person said with an approval. It holds even if Claude Code has saved the plan anew.
fn notes_of(feedback: Feedback) -> Feedback {
    Feedback { approved: true, problems: Vec::new(), unchecked_figures: 0, ..feedback }
}

async fn preview_written_file(event: &Event) -> Result<()> {
    if let Some(path) = event.path("file_path").filter(|path| limits::is_markdown(path)) {
        Link::open().preview(Command::Scope { path, open: Opening::OnWrite }).await?;
    }
    Ok(())
}

fn answer(event: &str, key: &str, value: Value) -> std::io::Result<()> {
    print_line(&json!({"hookSpecificOutput": {"hookEventName": event, key: value}}).to_string())
}
