//! `review_markdown` and `get_feedback`.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::ProgressNotificationParam;
use shared::Fault;
use shared::wire::{Command, Feedback, Opening, WaitEnd};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::arguments::Arguments;
use super::stdio::Events;
use super::{Context, Output};
use crate::link::{Link, Receipt, Reviewed};
use crate::wording;

const LONGEST_WAIT_SECONDS: f64 = 86_400.0;
const PROGRESS_EVERY: Duration = Duration::from_secs(5);

pub struct Reviews {
    link: Link,
    events: Arc<Events>,
    /// Files whose last result said to call again. That call must not undo a dismissal.
    continued: Mutex<HashSet<PathBuf>>,
    /// For each file, a feedback's sequence and how many of its pages were read in order.
    pages_read: Mutex<HashMap<PathBuf, (u64, usize)>>,
}

impl Reviews {
    pub fn new(link: Link, events: Arc<Events>) -> Self {
        Self { link, events, continued: Mutex::default(), pages_read: Mutex::default() }
    }

    pub async fn review(
        &self,
        path: &Path,
        given: &Arguments,
        context: &Context,
    ) -> Result<Output, Fault> {
        let command = Command::Review {
            path: path.to_owned(),
            note: given.optional("note")?,
            wait_ms: wait(given, context)?.as_millis() as u64,
            open: Opening::Now,
            opens: !self.continued.lock().await.remove(path),
        };
        let closing = async {
            self.events.input_ended().await;
            // A verdict that is there already takes only a moment.
            sleep(Duration::from_millis(200)).await;
        };
        let reviewed = tokio::select! {
            biased;
            reviewed = self.link.review(command) => reviewed?,
            never = report_progress(&self.link, context) => match never {},
            () = closing => return Err(Fault::failed("The client is closing. The round stays open.")),
        };
        if reviewed.end == WaitEnd::Pending {
            self.continued.lock().await.insert(path.to_owned());
        }
        self.page(&reviewed.feedback, &guidance(&reviewed), 1).await
    }

    pub async fn feedback(&self, path: &Path, page: usize) -> Result<Output, Fault> {
        let feedback = self.link.feedback(path).await?;
        self.page(&feedback, wording::next_step(&feedback), page).await
    }

    async fn page(
        &self,
        feedback: &Feedback,
        guidance: &str,
        number: usize,
    ) -> Result<Output, Fault> {
        let page = wording::feedback_page(feedback, guidance, number)?;
        let mut pages_read = self.pages_read.lock().await;
        let (sequence, read) = pages_read.entry(feedback.path.clone()).or_default();
        if *sequence != feedback.sequence {
            (*sequence, *read) = (feedback.sequence, 0);
        }
        if number == *read + 1 {
            *read = number;
        }
        Ok((page.text, Some(Receipt::of(feedback, *read >= page.count))))
    }
}

fn guidance(reviewed: &Reviewed) -> String {
    let link = wording::link(&reviewed.preview);
    match reviewed.end {
        WaitEnd::Decided => wording::next_step(&reviewed.feedback).to_owned(),
        WaitEnd::Pending => format!("Call review_markdown again to keep waiting.\n{link}"),
        WaitEnd::Absent => format!(
            "No sign of the person for ten minutes. Give them the link and end your turn. The \
             round stays open, and a later call gets its verdict.\n{link}"
        ),
        WaitEnd::Dismissed => {
            "Do not go ahead, and do not ask for review again yet. End your turn and ask them what \
             they want."
                .to_owned()
        }
    }
}

fn wait(given: &Arguments, context: &Context) -> Result<Duration, Fault> {
    let client = context.client_info().map(|client| client.name).unwrap_or_default();
    let usual = match client.as_str() {
        // After two minutes it moves the call to the background and lets the model carry on.
        "claude-code" => 110.0,
        // Both allow ten minutes or more.
        name if name == "gemini-cli-mcp-client" || name.starts_with("grok-shell") => 540.0,
        _ => 45.0,
    };
    let seconds: f64 = given.optional("wait_seconds")?.unwrap_or(usual);
    Duration::try_from_secs_f64(seconds.min(LONGEST_WAIT_SECONDS))
        .map_err(|_| Fault::invalid("The argument `wait_seconds` must be 0 or more."))
}

/// Its message holds the link, which the person needs if no browser could open.
async fn report_progress(link: &Link, context: &Context) -> Infallible {
    if let Some(token) = context.meta.get_progress_token()
        && let Ok(status) = link.status().await
    {
        let message = format!("Waiting for the review at {}", status.url);
        for beat in 1_u32.. {
            let progress = ProgressNotificationParam::new(token.clone(), beat.into());
            if context.peer.notify_progress(progress.with_message(&message)).await.is_err() {
                break;
            }
            sleep(PROGRESS_EVERY).await;
        }
    }
    std::future::pending().await
}
