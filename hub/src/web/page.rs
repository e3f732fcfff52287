//! One page's WebSocket.
//!
//! Every queue towards the page is short, and what fills them reads the newest state only when
//! there is room. So a page that stops reading costs bounded memory, and catches up in one step.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::rejection::QueryRejection;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use engine::splice::splices;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use shared::limits;
use shared::wire::{HubMessage, PageMessage, Request};
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval_at, sleep};

use super::access::{Admission, Claim};
use super::{Site, guard};
use crate::commands::{self, Client};
use crate::hub::Hub;
use crate::library::LibraryEvent;
use crate::view;

/// A device that has left the network is noticed only when something is sent to it.
const PING_EVERY: Duration = Duration::from_secs(60);
/// Lets the page that asked for a restart hear where the hub has gone.
const LAST_WORDS: Duration = Duration::from_millis(300);

pub async fn upgrade(
    State(hub): State<Arc<Hub>>,
    Extension(site): Extension<Arc<Site>>,
    headers: HeaderMap,
    claim: Result<Query<Claim>, QueryRejection>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let has_token = site.access.bears_token(&headers);
    let admitted = claim.ok().and_then(|claim| site.access.admit(&claim, guard::host(&headers)));
    let Some(admission) = admitted.or_else(|| has_token.then(Admission::default)) else {
        return guard::unauthorised();
    };
    let client = Client::Page { has_token };
    upgrade
        .map(|upgrade| {
            upgrade
                .read_buffer_size(4096)
                .max_message_size(limits::REQUEST_BYTES)
                .on_upgrade(move |socket| attend(hub, site, client, admission, socket))
        })
        .into_response()
}

async fn attend(
    hub: Arc<Hub>,
    site: Arc<Site>,
    client: Client,
    Admission { proof, key }: Admission,
    socket: WebSocket,
) {
    let (version, image_key) = (shared::VERSION.to_owned(), site.access.image_key.clone());
    let welcome = HubMessage::Welcome { version, proof, image_key, key };
    let (sink, stream) = socket.split();
    let (news, news_queue) = mpsc::channel(4);
    let (patches, patch_queue) = mpsc::channel(1);
    let (requests, request_queue) = mpsc::channel(16);
    // Not tied to the connection: a draft that is sent as the window closes must still be saved.
    tokio::spawn(answer(Arc::clone(&hub), client.clone(), request_queue, news.clone()));
    tokio::select! {
        _ = write(sink, welcome, news_queue, patch_queue) => {}
        () = read(&hub, &client, stream, requests, patches) => {}
        _ = announce(&hub, news) => {}
        () = async { site.retired().await; sleep(LAST_WORDS).await } => {}
    }
}

/// A failed write does not end the connection: what the page sent before it left is still read.
async fn write(
    mut sink: SplitSink<WebSocket, Message>,
    welcome: HubMessage,
    mut news: mpsc::Receiver<HubMessage>,
    mut patches: mpsc::Receiver<HubMessage>,
) -> serde_json::Result<()> {
    let encode = |message| serde_json::to_string(&message).map(Message::text);
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    let mut next = encode(welcome)?;
    loop {
        let _page_left = sink.send(next).await;
        next = tokio::select! {
            Some(message) = patches.recv() => encode(message)?,
            Some(message) = news.recv() => encode(message)?,
            _ = pings.tick() => Message::Ping(Default::default()),
        };
    }
}

async fn read(
    hub: &Hub,
    client: &Client,
    mut stream: SplitStream<WebSocket>,
    requests: mpsc::Sender<Request>,
    patches: mpsc::Sender<HubMessage>,
) {
    let seat = hub.services.presence.seat_page();
    // Dropping the set ends the view in it.
    let mut _viewing = JoinSet::new();
    let mut painted = Arc::new(Notify::new());
    while let Some(Ok(message)) = stream.next().await {
        let Message::Text(text) = message else { continue };
        match serde_json::from_str(&text) {
            Ok(PageMessage::Show { serial, view, near }) => {
                painted = Arc::default();
                let shown = view.map(|view| {
                    let allowed = client.reach(hub, &view.path);
                    let (library, page) = (
                        Arc::clone(&hub.library),
                        view::Page { messages: patches.clone(), painted: Arc::clone(&painted) },
                    );
                    async move {
                        match allowed {
                            Ok(()) => view::stream(library, serial, view, near, page).await,
                            Err(fault) => {
                                _ = page
                                    .messages
                                    .send(HubMessage::ViewFailed { serial, fault })
                                    .await;
                            }
                        }
                    }
                });
                _viewing = shown.into_iter().collect();
            }
            Ok(PageMessage::Painted) => painted.notify_one(),
            Ok(PageMessage::Presence { visible, idle_ms }) => {
                seat.report(visible, Duration::from_millis(idle_ms));
            }
            Ok(PageMessage::Request { request }) => _ = requests.send(request).await,
            Err(error) => return tracing::warn!("A page sent a malformed message: {error}"),
        }
    }
}

/// One at a time, since a page's commands build on each other.
async fn answer(
    hub: Arc<Hub>,
    client: Client,
    mut requests: mpsc::Receiver<Request>,
    news: mpsc::Sender<HubMessage>,
) {
    while let Some(request) = requests.recv().await {
        let response = commands::respond(&hub, &client, request).await;
        let _page_left = news.send(HubMessage::Response { response }).await;
    }
}

async fn announce(
    hub: &Hub,
    news: mpsc::Sender<HubMessage>,
) -> Result<(), mpsc::error::SendError<HubMessage>> {
    let mut settings = hub.services.settings.subscribe();
    let mut notices = hub.services.notices.subscribe();
    let mut roots = hub.folders.roots();
    let mut tabs = hub.library.tabs();
    let mut events = hub.library.events();
    let mut attention = hub.attention.subscribe();
    let mut folder_changes = hub.folders.changes();

    let environment = || HubMessage::Environment { environment: hub.environment() };
    let mut known_tabs = Arc::default();
    let mut next = environment();
    tabs.mark_changed();
    loop {
        news.send(next).await?;
        next = loop {
            // In this order, so that a page has a tab before it is asked to show it.
            break tokio::select! {
                biased;
                Ok(()) = tabs.changed() => {
                    let old = std::mem::replace(&mut known_tabs, tabs.borrow_and_update().clone());
                    HubMessage::Tabs { splices: splices(&old, &known_tabs) }
                }
                Ok(()) = settings.changed() => environment(),
                Ok(()) = notices.changed() => environment(),
                Ok(()) = roots.changed() => environment(),
                event = events.recv() => match event {
                    Ok(LibraryEvent::Attention(path)) => HubMessage::Attention { path },
                    _ => continue,
                },
                path = attention.recv() => match path {
                    Ok(path) => HubMessage::Attention { path },
                    Err(_lagged) => continue,
                },
                path = folder_changes.recv() => match path {
                    Ok(path) => HubMessage::FolderChanged { path },
                    Err(_lagged) => continue,
                },
            };
        };
    }
}
