//! The task behind a link. When a hub dies it finds or starts the next, registers the same files
//! and sends the unanswered requests again under their old ids.

use std::sync::Arc;
use std::time::Duration;

use shared::Fault;
use shared::wire::{Answer, BridgeMessage, Command, Opening, Request, Response, SocketMessage};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::{Instant, sleep, sleep_until};

use super::connection::{Connection, PATIENCE, not_responding};

/// Gives a newer bridge that has made the hub yield a head start.
const AFTER_LOSS: Duration = Duration::from_millis(100);
const AFTER_FAILED_START: Duration = Duration::from_secs(3);
/// After this much silence on an open request, we ask whether the hub is still there.
const SILENCE: Duration = Duration::from_secs(3);
/// A request that this many hubs have died on is probably the cause.
const LOSSES: u32 = 5;

pub enum Order {
    Call { request: Box<Request>, reply: oneshot::Sender<Result<Answer, Fault>> },
    Cancel { id: String },
}

pub struct Keeper {
    orders: mpsc::UnboundedReceiver<Order>,
    stopped: Arc<Notify>,
    pending: Vec<Pending>,
    /// The commands that tell a new hub what this link has opened.
    registrations: Vec<Command>,
}

struct Pending {
    request: Box<Request>,
    reply: oneshot::Sender<Result<Answer, Fault>>,
    /// When the wait that the request asks for is over.
    due: Instant,
    losses: u32,
}

enum Ending {
    Lost,
    /// No other hub is started until the next call.
    Dismissed(Fault),
    /// Every handle to the link is gone.
    Unwanted,
}

impl Keeper {
    pub fn new(orders: mpsc::UnboundedReceiver<Order>, stopped: Arc<Notify>) -> Self {
        Self { orders, stopped, pending: Vec::new(), registrations: Vec::new() }
    }

    pub async fn run(mut self) {
        while !self.orders.is_closed() {
            match Connection::connect_or_start().await {
                Ok(hub) => match self.serve(hub).await {
                    Ending::Lost => {
                        self.count_loss();
                        sleep(AFTER_LOSS).await;
                    }
                    Ending::Dismissed(fault) => {
                        self.fail_pending(&fault);
                        self.next_call().await;
                    }
                    Ending::Unwanted => return,
                },
                Err(fault) => {
                    while let Ok(order) = self.orders.try_recv() {
                        self.take(order, None);
                    }
                    self.fail_pending(&fault);
                    let has_files = !self.registrations.is_empty();
                    tokio::select! {
                        () = self.next_call() => {}
                        () = sleep(AFTER_FAILED_START), if has_files => {}
                    }
                }
            }
        }
    }

    async fn serve(&mut self, mut hub: Connection) -> Ending {
        for command in &self.registrations {
            tell(&hub, command.clone());
        }
        for pending in std::mem::take(&mut self.pending) {
            self.submit(pending, &hub);
        }
        let mut heard = Instant::now();
        let mut probed = false;
        loop {
            let idle = self.pending.is_empty();
            let alarm = heard + if probed { PATIENCE } else { SILENCE };
            tokio::select! {
                biased;
                message = hub.receive() => {
                    (heard, probed) = (Instant::now(), false);
                    if let Some(ending) = self.hear(message, &hub) {
                        return ending;
                    }
                }
                order = self.orders.recv() => {
                    let Some(order) = order else { return Ending::Unwanted };
                    if idle {
                        (heard, probed) = (Instant::now(), false);
                    }
                    self.take(order, Some(&hub));
                }
                () = sleep_until(alarm), if !idle => {
                    if probed {
                        self.give_up_on(&hub);
                    } else {
                        tell(&hub, Command::Status);
                        (heard, probed) = (Instant::now(), true);
                    }
                }
            }
        }
    }

    fn hear(&mut self, message: Option<SocketMessage>, hub: &Connection) -> Option<Ending> {
        let Some(message) = message else { return Some(Ending::Lost) };
        match message {
            SocketMessage::Response { response } => self.settle(response),
            SocketMessage::Welcome { .. } => {}
            SocketMessage::Stopped => {
                self.stopped.notify_one();
                let message = "The hub was stopped. Nothing is lost, and the next call starts it.";
                return Some(Ending::Dismissed(Fault::failed(message)));
            }
            SocketMessage::Malformed { reason } => {
                return Some(Ending::Dismissed(hub.misunderstanding(&reason)));
            }
        }
        None
    }

    fn take(&mut self, order: Order, hub: Option<&Connection>) {
        match order {
            Order::Call { request, reply } => {
                let wait = match request.command {
                    Command::Review { wait_ms, .. } => Duration::from_millis(wait_ms),
                    _ => Duration::ZERO,
                };
                let pending = Pending { request, reply, due: Instant::now() + wait, losses: 0 };
                match hub {
                    Some(hub) => self.submit(pending, hub),
                    None => self.pending.push(pending),
                }
            }
            Order::Cancel { id } => {
                if let (Some(_), Some(hub)) = (self.remove(&id), hub) {
                    let _ = hub.send(&BridgeMessage::Cancel { id });
                }
            }
        }
    }

    fn submit(&mut self, pending: Pending, hub: &Connection) {
        let mut request = (*pending.request).clone();
        if let Command::Review { wait_ms, .. } = &mut request.command {
            *wait_ms = pending.due.saturating_duration_since(Instant::now()).as_millis() as u64;
        }
        match hub.send(&BridgeMessage::Request { request }) {
            Ok(()) => self.pending.push(pending),
            Err(fault) => pending.finish(Err(fault)),
        }
    }

    fn settle(&mut self, response: Response) {
        let (id, outcome) = match response {
            Response::Answered { id, answer } => (id, Ok(answer)),
            Response::Refused { id, fault } => (id, Err(fault)),
        };
        let Some(pending) = self.remove(&id) else { return };
        if outcome.is_ok() {
            self.register(&pending.request.command);
        }
        pending.finish(outcome);
    }

    fn register(&mut self, command: &Command) {
        let again = |open: &Opening| if *open == Opening::Never { *open } else { Opening::Resume };
        let registration = match command {
            // A continued wait adds nothing to the call that opened the round.
            Command::Review { opens: false, .. } => return,
            Command::Scope { path, open } | Command::Review { path, open, .. } => {
                Command::Scope { path: path.clone(), open: again(open) }
            }
            Command::OpenFolder { path, open } => {
                Command::OpenFolder { path: path.clone(), open: again(open) }
            }
            _ => return,
        };
        if !self.registrations.contains(&registration) {
            self.registrations.push(registration);
        }
    }

    async fn next_call(&mut self) {
        while self.pending.is_empty()
            && let Some(order) = self.orders.recv().await
        {
            self.take(order, None);
        }
    }

    fn count_loss(&mut self) {
        let now = Instant::now();
        let hopeless = self.pending.extract_if(.., |pending| {
            pending.losses += u32::from(pending.due <= now);
            pending.losses == LOSSES
        });
        for pending in hopeless {
            let message = format!("The hub ended {LOSSES} times on this request. See its hub.log.");
            pending.finish(Err(Fault::failed(message)));
        }
    }

    /// The connection stays, since a paused hub may resume. It then drops the waits.
    fn give_up_on(&mut self, hub: &Connection) {
        for pending in &self.pending {
            let _ = hub.send(&BridgeMessage::Cancel { id: pending.request.id.clone() });
        }
        self.fail_pending(&not_responding(Some(hub.pid)));
    }

    fn fail_pending(&mut self, fault: &Fault) {
        for pending in self.pending.drain(..) {
            pending.finish(Err(fault.clone()));
        }
    }

    fn remove(&mut self, id: &str) -> Option<Pending> {
        let index = self.pending.iter().position(|pending| pending.request.id == id)?;
        Some(self.pending.remove(index))
    }
}

impl Pending {
    fn finish(self, outcome: Result<Answer, Fault>) {
        // The caller may have been cancelled a moment ago.
        let _ = self.reply.send(outcome);
    }
}

/// Sends a command whose answer nobody needs.
fn tell(hub: &Connection, command: Command) {
    let _ =
        super::request(command).and_then(|request| hub.send(&BridgeMessage::Request { request }));
}
