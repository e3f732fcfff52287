//! An agent's wait for a verdict.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use shared::Fault;
use shared::wire::{Feedback, WaitEnd};
use tokio::sync::watch;
use tokio::time::timeout_at;

use super::rounds::Standing;
use crate::document::{Document, Reading, off_thread};
use crate::library::{Caller, LibraryEvent};

/// With no sign of the person for this long, the agent is told to end its turn.
static ABSENCE: LazyLock<Duration> = LazyLock::new(|| {
    let shortened =
        std::env::var("MARKDOWN_MCP_ABSENT_MS").ok().and_then(|millis| millis.parse().ok());
    shortened.map_or(Duration::from_secs(600), Duration::from_millis)
});

/// The agents that wait on one document.
#[derive(Default)]
pub struct Waiting {
    pub agents: watch::Sender<usize>,
    /// When the person's attention was last drawn. Many short waits count as one long one.
    asked_at: Mutex<Option<Instant>>,
}

/// Dropping it ends the wait, and leaves the round open.
pub struct Wait {
    document: Arc<Document>,
    caller: Caller,
    standing: Standing,
    calls_the_person: bool,
    /// A verdict on an earlier text has reached no agent yet, so there is no time to lose.
    has_news: bool,
}

impl Wait {
    pub async fn begin(
        document: Arc<Document>,
        caller: Caller,
        note: Option<String>,
        opens: bool,
    ) -> Result<Self, Fault> {
        off_thread(move || {
            let (standing, has_news) =
                document.transact(&caller, Reading::Disk, |transaction| {
                    let standing = transaction.ask_for_review(note.as_deref(), opens)?;
                    let undelivered = transaction
                        .review
                        .last_decided()
                        .is_some_and(|(_, verdict)| !verdict.delivered);
                    Ok((standing, undelivered && standing == Standing::Opened))
                })?;
            let mut asked_at = document.waiting.asked_at.lock();
            let calls_the_person = standing == Standing::Opened
                || (standing == Standing::Joined && asked_at.is_none());
            if calls_the_person {
                *asked_at = Some(Instant::now());
                document.context.announce(LibraryEvent::Attention(document.path.clone()));
            }
            drop(asked_at);
            document.waiting.agents.send_modify(|agents| *agents += 1);
            Ok(Self { document, caller, standing, calls_the_person, has_news })
        })
        .await
    }

    pub fn path(&self) -> &Path {
        &self.document.path
    }

    /// True for the first call of a round, and for the first after an absence or a restart.
    pub fn is_new_round(&self) -> bool {
        self.calls_the_person
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.standing, Standing::Decided | Standing::Dismissed)
    }

    pub async fn finish(self, wait: Duration) -> Result<(WaitEnd, Feedback), Fault> {
        let absent = !self.is_decided() && !self.has_news && self.outlast_round(wait).await;
        off_thread(move || {
            // The file may have changed meanwhile, and a verdict never covers a text that was not seen.
            self.document.transact(&self.caller, Reading::Disk, |transaction| {
                let end = match transaction.ask_for_review(None, false)? {
                    Standing::Decided => WaitEnd::Decided,
                    Standing::Dismissed => WaitEnd::Dismissed,
                    Standing::Joined if absent => WaitEnd::Absent,
                    Standing::Joined | Standing::Opened => WaitEnd::Pending,
                };
                if end != WaitEnd::Pending {
                    *self.document.waiting.asked_at.lock() = None;
                }
                Ok((end, transaction.feedback()?))
            })
        })
        .await
    }

    /// Waits until the round ends or `wait` is over. Returns true, sooner, if the person is absent.
    async fn outlast_round(&self, wait: Duration) -> bool {
        const A_MONTH: Duration = Duration::from_secs(30 * 24 * 3600);
        let began = Instant::now();
        let deadline = began + wait.min(A_MONTH);
        let mut review = self.document.review.subscribe();
        loop {
            let asked_at = self.document.waiting.asked_at.lock().unwrap_or(began);
            let last_sign = self.document.context.services.presence.last_sign_of_person();
            let absent_at = last_sign.map_or(asked_at, |sign| sign.max(asked_at)) + *ABSENCE;
            let now = Instant::now();
            if now >= absent_at || now >= deadline {
                return now >= absent_at;
            }
            let ended = review.wait_for(|review| review.open_round().is_none());
            if timeout_at(deadline.min(absent_at).into(), ended).await.is_ok() {
                return false;
            }
        }
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        self.document.waiting.agents.send_modify(|agents| *agents -= 1);
    }
}
