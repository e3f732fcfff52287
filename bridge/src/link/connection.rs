//! One connection to one hub.

use std::io::ErrorKind;
use std::time::Duration;

use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::tokio::prelude::*;
use semver::Version;
use shared::paths::{HubRecord, StatePaths};
use shared::wire::{
    Answer, BridgeMessage, Command, DESKTOP_VARIABLES, Response, SocketMessage, Startup,
};
use shared::{Fault, VERSION, limits};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::launch::{hub_executable, launch};

/// A hub that leaves a simple question open for this long is paused or stuck.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// Races against a hub that is leaving, or against an older bridge, are lost only now and then.
const ATTEMPTS: u32 = 8;

pub struct Connection {
    pub version: String,
    pub pid: u32,
    incoming: mpsc::UnboundedReceiver<SocketMessage>,
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
}

impl Connection {
    /// Connects to a hub of this version or a newer one, which is started if need be.
    pub async fn connect_or_start() -> Result<Self, Fault> {
        let paths = StatePaths::locate()?;
        let mut started_ours = false;
        for attempt in 0..ATTEMPTS {
            match Self::connect(&paths).await? {
                Some(hub) if !hub.is_older() => return Ok(hub),
                Some(hub) if started_ours => {
                    return Err(Fault::failed(format!(
                        "{} is version {}, older than this program ({VERSION}). Install both again.",
                        hub_executable()?.display(),
                        hub.version
                    )));
                }
                Some(mut hub) => {
                    hub.send(&BridgeMessage::Yield)?;
                    hub.closed().await?;
                }
                None if attempt > 0 => sleep(Duration::from_millis(20) * attempt).await,
                None => {}
            }
            started_ours = match timeout(PATIENCE, launch(&paths)).await {
                Ok(Ok(Startup::Ready)) => true,
                Ok(Ok(Startup::AlreadyRunning)) => false,
                Ok(Ok(Startup::Failed { message })) | Ok(Err(Fault { message, .. })) => {
                    return Err(Fault::failed(format!("The hub could not start: {message}")));
                }
                Err(_) => return Err(not_responding(recorded_pid(&paths))),
            };
        }
        let log = paths.log();
        Err(Fault::failed(format!("The hub ends as soon as it starts. See {}.", log.display())))
    }

    /// `None` if no hub runs, or the one that did is leaving.
    pub async fn connect(paths: &StatePaths) -> Result<Option<Self>, Fault> {
        let greeted = timeout(PATIENCE, Self::greet(paths)).await;
        greeted.map_err(|_| not_responding(recorded_pid(paths)))?
    }

    pub fn send(&self, message: &BridgeMessage) -> Result<(), Fault> {
        let mut line = serde_json::to_vec(message)
            .map_err(|error| Fault::invalid(format!("The request cannot be sent: {error}.")))?;
        line.push(b'\n');
        if line.len() > limits::REQUEST_BYTES {
            let limit = limits::REQUEST_BYTES >> 20;
            return Err(Fault::invalid(format!("The request is over the limit of {limit} MB.")));
        }
        // A broken connection shows in `receive`.
        let _ = self.outgoing.send(line);
        Ok(())
    }

    /// `None` once the hub is gone. Safe to cancel.
    pub async fn receive(&mut self) -> Option<SocketMessage> {
        self.incoming.recv().await
    }

    /// One request to this very hub. `None` if it leaves before it answers.
    pub async fn ask(&mut self, command: Command) -> Result<Option<Answer>, Fault> {
        self.send(&BridgeMessage::Request { request: super::request(command)? })?;
        let message = timeout(PATIENCE, self.receive()).await;
        match message.map_err(|_| not_responding(Some(self.pid)))? {
            Some(SocketMessage::Response { response }) => match response {
                Response::Answered { answer, .. } => Ok(Some(answer)),
                Response::Refused { fault, .. } => Err(fault),
            },
            Some(SocketMessage::Malformed { reason }) => Err(self.misunderstanding(&reason)),
            _ => Ok(None),
        }
    }

    /// Waits for the hub to hang up, which it does after it has given up its lock.
    pub async fn closed(&mut self) -> Result<(), Fault> {
        let drained = timeout(PATIENCE, async { while self.receive().await.is_some() {} }).await;
        drained.map_err(|_| not_responding(Some(self.pid)))
    }

    pub fn misunderstanding(&self, reason: &str) -> Fault {
        Fault::failed(format!(
            "The hub ({}) and this program ({VERSION}) do not understand each other: {reason}. \
             After an upgrade, restart the agent.",
            self.version
        ))
    }

    async fn greet(paths: &StatePaths) -> Result<Option<Self>, Fault> {
        let stream = match async { Stream::connect(paths.socket_name()?).await }.await {
            Ok(stream) => stream,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                let socket = paths.socket().display();
                return Err(Fault::denied(format!("Cannot reach the hub at {socket}: {error}")));
            }
            Err(_) => return Ok(None),
        };
        let (outgoing, lines) = mpsc::unbounded_channel();
        let (messages, incoming) = mpsc::unbounded_channel();
        tokio::spawn(carry(stream, lines, messages));
        let mut hub = Self { version: String::new(), pid: 0, incoming, outgoing };
        let desktop = DESKTOP_VARIABLES
            .iter()
            .filter_map(|&name| Some((name.to_owned(), std::env::var(name).ok()?)));
        hub.send(&BridgeMessage::Hello {
            version: VERSION.to_owned(),
            desktop: desktop.collect(),
        })?;
        Ok(match hub.receive().await {
            Some(SocketMessage::Welcome { version, pid }) => Some(Self { version, pid, ..hub }),
            _ => None,
        })
    }

    fn is_older(&self) -> bool {
        Version::parse(&self.version).ok() < Version::parse(VERSION).ok()
    }
}

pub fn not_responding(pid: Option<u32>) -> Fault {
    let process = pid.map(|pid| format!(" (process {pid})")).unwrap_or_default();
    Fault::failed(format!(
        "The hub{process} is not responding; it may be paused. Resume it, or end it and the next \
         call starts another."
    ))
}

/// A task of its own, so that a hub that reads nothing blocks nobody.
async fn carry(
    stream: Stream,
    mut outgoing: mpsc::UnboundedReceiver<Vec<u8>>,
    incoming: mpsc::UnboundedSender<SocketMessage>,
) {
    let write = async {
        while let Some(line) = outgoing.recv().await {
            // The reader goes on after a failure, since the hub's last words may be `Stopped`.
            let _ = (&stream).write_all(&line).await;
        }
    };
    let read = async {
        let mut lines = BufReader::new(&stream).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            let _ = incoming.send(match serde_json::from_str(&line) {
                Ok(message) => message,
                // The hub died in the middle of this line.
                Err(error) if error.is_eof() => break,
                Err(error) => SocketMessage::Malformed { reason: error.to_string() },
            });
        }
    };
    tokio::select! {
        () = write => {}
        () = read => {}
    }
}

fn recorded_pid(paths: &StatePaths) -> Option<u32> {
    let record = std::fs::read(paths.hub_record()).ok()?;
    Some(serde_json::from_slice::<HubRecord>(&record).ok()?.pid)
}
