//! The way to the hub. A [`Link`] outlives any one hub: see [`keeper`].

mod connection;
mod keeper;
mod launch;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use shared::Fault;
use shared::wire::{
    Action, Answer, Command, Feedback, HubStatus, Opening, Preview, Request, WaitEnd,
};
use tokio::sync::{Notify, mpsc, oneshot};

pub use connection::Connection;
use keeper::{Keeper, Order};
pub use launch::{hub_executable, own_executable};

#[derive(Clone)]
pub struct Link {
    orders: mpsc::UnboundedSender<Order>,
    stopped: Arc<Notify>,
}

/// How one wait for a verdict ended.
pub struct Reviewed {
    pub end: WaitEnd,
    pub feedback: Feedback,
    pub preview: Preview,
}

/// Proof that an agent holds some feedback, to be sent only once it does.
pub struct Receipt {
    pub path: PathBuf,
    pub sequence: u64,
    pub whole: bool,
}

impl Link {
    /// Returns at once, and finds or starts the hub in the background.
    pub fn open() -> Self {
        let (orders, received) = mpsc::unbounded_channel();
        let stopped = Arc::new(Notify::new());
        tokio::spawn(Keeper::new(received, stopped.clone()).run());
        Self { orders, stopped }
    }

    /// Dropping the future cancels the request.
    pub async fn call(&self, command: Command) -> Result<Answer, Fault> {
        let request = request(command)?;
        let _cancel = CancelOnDrop { link: self, id: request.id.clone() };
        let (reply, answer) = oneshot::channel();
        let closed = || Fault::failed("The link to the hub has closed.");
        self.orders
            .send(Order::Call { request: Box::new(request), reply })
            .map_err(|_| closed())?;
        answer.await.map_err(|_| closed())?
    }

    pub async fn act(&self, path: &Path, action: Action) -> Result<Answer, Fault> {
        self.call(Command::Document { path: path.to_owned(), action }).await
    }

    pub async fn status(&self) -> Result<HubStatus, Fault> {
        match self.call(Command::Status).await? {
            Answer::Status { status } => Ok(status),
            _ => Err(unexpected_answer()),
        }
    }

    /// For the commands that answer `Preview`.
    pub async fn preview(&self, command: Command) -> Result<Preview, Fault> {
        match self.call(command).await? {
            Answer::Preview { preview } => Ok(preview),
            _ => Err(unexpected_answer()),
        }
    }

    /// For the actions that answer `Text`.
    pub async fn text(&self, path: &Path, action: Action) -> Result<String, Fault> {
        match self.act(path, action).await? {
            Answer::Text { text } => Ok(text),
            _ => Err(unexpected_answer()),
        }
    }

    pub async fn feedback(&self, path: &Path) -> Result<Feedback, Fault> {
        match self.act(path, Action::Feedback).await? {
            Answer::Feedback { feedback } => Ok(*feedback),
            _ => Err(unexpected_answer()),
        }
    }

    /// Opens or joins a round without waiting, so that the caller has the page's URL to show.
    pub async fn ask_for_review(
        &self,
        path: &Path,
        note: Option<String>,
        open: Opening,
    ) -> Result<Reviewed, Fault> {
        let path = path.to_owned();
        self.review(Command::Review { path, note, wait_ms: 0, open, opens: true }).await
    }

    pub async fn await_verdict(&self, path: &Path, wait: Duration) -> Result<Reviewed, Fault> {
        let (path, wait_ms) = (path.to_owned(), wait.as_millis() as u64);
        let open = Opening::Never;
        self.review(Command::Review { path, note: None, wait_ms, open, opens: false }).await
    }

    /// A failure only leaves the page saying "saved", and the next delivery mends that.
    pub async fn acknowledge(&self, Receipt { path, sequence, whole }: Receipt) {
        if let Err(fault) = self.act(&path, Action::Acknowledge { sequence, whole }).await {
            eprintln!("markdown-mcp: could not record the feedback as delivered: {fault}");
        }
    }

    /// Resolves when the person stops the hub.
    pub async fn stopped(&self) {
        self.stopped.notified().await;
    }

    /// For `Command::Review`.
    pub async fn review(&self, command: Command) -> Result<Reviewed, Fault> {
        match self.call(command).await? {
            Answer::Review { end, feedback, preview } => {
                Ok(Reviewed { end, feedback: *feedback, preview })
            }
            _ => Err(unexpected_answer()),
        }
    }
}

impl Reviewed {
    /// A verdict or a dismissal has ended the round.
    pub fn is_over(&self) -> bool {
        matches!(self.end, WaitEnd::Decided | WaitEnd::Dismissed)
    }
}

impl Receipt {
    pub fn of(feedback: &Feedback, whole: bool) -> Self {
        Self { path: feedback.path.clone(), sequence: feedback.sequence, whole }
    }
}

pub fn unexpected_answer() -> Fault {
    Fault::failed("The hub gave an answer of the wrong kind. Run `markdown-mcp doctor`.")
}

fn request(command: Command) -> Result<Request, Fault> {
    Ok(Request { id: shared::random_text(b"abcdefghijklmnopqrstuvwxyz0123456789", 20)?, command })
}

struct CancelOnDrop<'a> {
    link: &'a Link,
    id: String,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        // The keeper ignores the id of a request that it has answered.
        let _ = self.link.orders.send(Order::Cancel { id: std::mem::take(&mut self.id) });
    }
}
