//! Serves bridges on the local socket.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use interprocess::local_socket::ListenerOptions;
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use shared::paths::StatePaths;
use shared::wire::{BridgeMessage, Command, Request, Response, SocketMessage};
use shared::{Fault, limits};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio::task::AbortHandle;
use tokio::time::sleep;

use crate::commands::{self, Client};
use crate::hub::{Exit, Hub, ended};
use crate::presence::AgentSeat;

/// A connection that only asks for the status and leaves sooner than this is no client, so that
/// polling `status` does not keep the hub alive.
const GLANCE: Duration = Duration::from_millis(250);

/// Call it only under the lock: it evicts whatever has the name.
pub fn listen(paths: &StatePaths) -> Result<Listener, Fault> {
    let create = || {
        let options = ListenerOptions::new().name(paths.socket_name()?);
        for_this_user(options.try_overwrite(true).reclaim_name(false))?.create_tokio()
    };
    create().map_err(|error| {
        Fault::failed(format!("Cannot listen on {}: {error}", paths.socket().display()))
    })
}

pub async fn serve(hub: Arc<Hub>, listener: Listener) {
    loop {
        match listener.accept().await {
            Ok(stream) => _ = tokio::spawn(attend(Arc::clone(&hub), stream)),
            Err(error) => {
                tracing::warn!("Cannot accept a bridge: {error}");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

#[cfg(unix)]
fn for_this_user(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
    // The socket's folder is private.
    Ok(options)
}

#[cfg(windows)]
fn for_this_user(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;

    let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    Ok(options.security_descriptor(owner_only))
}

async fn attend(hub: Arc<Hub>, stream: Stream) {
    let (responses, finished) = mpsc::channel(8);
    let mut connection = Connection {
        hub,
        stream: &stream,
        client: None,
        seat: None,
        waits: HashMap::new(),
        responses,
    };
    if connection.converse(finished).await.is_ok_and(|end| end == End::HubExits) {
        // The end of the stream tells a bridge that the hub is gone, so leave it to the exit.
        std::future::pending::<()>().await;
    }
}

struct Connection<'a> {
    hub: Arc<Hub>,
    stream: &'a Stream,
    /// Known from the hello.
    client: Option<Client>,
    seat: Option<AgentSeat>,
    /// Waits for a verdict end with the connection. Every other command runs to its end.
    waits: HashMap<String, AbortHandle>,
    responses: mpsc::Sender<Response>,
}

#[derive(PartialEq)]
enum End {
    Closed,
    HubExits,
}

impl Connection<'_> {
    async fn converse(&mut self, mut finished: mpsc::Receiver<Response>) -> io::Result<End> {
        let mut exit = self.hub.exit.subscribe();
        let mut reader = BufReader::new(self.stream);
        let mut line = Vec::new();
        let mut glance = std::pin::pin!(sleep(GLANCE));
        loop {
            let room = (limits::REQUEST_BYTES + 1).saturating_sub(line.len());
            let mut limited = (&mut reader).take(room as u64);
            tokio::select! {
                biased;
                Some(response) = finished.recv() => {
                    self.send(&SocketMessage::Response { response }).await?;
                }
                reason = ended(&mut exit) => {
                    if reason == Exit::Stopped {
                        self.send(&SocketMessage::Stopped).await?;
                    }
                    return Ok(End::HubExits);
                }
                () = &mut glance, if self.seat.is_none() => self.take_seat(),
                read = limited.read_until(b'\n', &mut line) => {
                    if read? == 0 && line.is_empty() {
                        return Ok(End::Closed);
                    }
                    if let Err(reason) = self.handle(&std::mem::take(&mut line)).await? {
                        self.send(&SocketMessage::Malformed { reason }).await?;
                        return Ok(End::Closed);
                    }
                }
            }
        }
    }

    /// The inner error says why the line is malformed.
    async fn handle(&mut self, line: &[u8]) -> io::Result<Result<(), String>> {
        if line.len() > limits::REQUEST_BYTES {
            return Ok(Err(format!("The message is over {} MB.", limits::REQUEST_BYTES >> 20)));
        }
        match (serde_json::from_slice(line), self.client.clone()) {
            (Err(error), _) => return Ok(Err(format!("The message is malformed: {error}"))),
            (Ok(BridgeMessage::Hello { desktop, .. }), _) => {
                self.client = Some(Client::Bridge(self.hub.browser.meet(desktop)));
                let (version, pid) = (shared::VERSION.to_owned(), std::process::id());
                self.send(&SocketMessage::Welcome { version, pid }).await?;
            }
            (Ok(_), None) => return Ok(Err("The first message must be a hello.".to_owned())),
            (Ok(BridgeMessage::Yield), _) => self.hub.end(Exit::Yielded),
            (Ok(BridgeMessage::Cancel { id }), _) => {
                self.waits.remove(&id).iter().for_each(AbortHandle::abort);
            }
            // Its answer must be on the way before this connection hears of the exit.
            (Ok(BridgeMessage::Request { request }), Some(client))
                if request.command == Command::Stop =>
            {
                let response = commands::respond(&self.hub, &client, request).await;
                self.send(&SocketMessage::Response { response }).await?;
            }
            (Ok(BridgeMessage::Request { request }), Some(client)) => self.start(client, request),
        }
        Ok(Ok(()))
    }

    fn start(&mut self, client: Client, request: Request) {
        if request.command != Command::Status {
            self.take_seat();
        }
        let wait = matches!(request.command, Command::Review { .. }).then(|| request.id.clone());
        let (hub, responses) = (Arc::clone(&self.hub), self.responses.clone());
        let task = tokio::spawn(async move {
            let _bridge_left =
                responses.send(commands::respond(&hub, &client, request).await).await;
        });
        self.waits.retain(|_, wait| !wait.is_finished());
        self.waits.extend(wait.map(|id| (id, task.abort_handle())));
    }

    fn take_seat(&mut self) {
        self.seat.get_or_insert_with(|| self.hub.services.presence.seat_agent());
    }

    async fn send(&self, message: &SocketMessage) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let mut stream = self.stream;
        stream.write_all(&line).await
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        self.waits.values().for_each(AbortHandle::abort);
    }
}
