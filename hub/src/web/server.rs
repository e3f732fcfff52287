//! Binds the port, and moves to another on request.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, thread};

use axum::serve::ListenerExt;
use include_dir::Dir;
use parking_lot::Mutex;
use shared::Fault;
use shared::paths::{HubRecord, StatePaths, write_private};
use shared::settings::bind_address;
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::JoinHandle;

use super::Site;
use super::access::random_secret;
use crate::hub::Hub;
use crate::services::Services;

/// Linux gives the second range to outgoing connections.
const PORT_RANGES: [RangeInclusive<u16>; 2] = [61001..=65535, 49152..=61000];
const TRIES_PER_RANGE: usize = 50;

pub struct Server {
    pub(super) page: &'static Dir<'static>,
    token: String,
    site: Mutex<Option<Arc<Site>>>,
    /// Taken while the hub moves.
    accepting: Mutex<Option<JoinHandle<()>>>,
}

/// From the command line. They are not saved, and nothing else is tried in their place.
#[derive(Default)]
pub struct Overrides {
    pub host: Option<String>,
    pub port: Option<u16>,
}

impl Server {
    pub fn new(paths: &StatePaths, page: &'static Dir<'static>) -> Result<Self, Fault> {
        let token = kept_token(paths).map_or_else(random_secret, Ok)?;
        Ok(Self { page, token, site: Mutex::default(), accepting: Mutex::default() })
    }

    pub fn site(&self) -> Result<Arc<Site>, Fault> {
        self.site.lock().clone().ok_or_else(|| Fault::failed("The hub is not listening yet."))
    }

    /// Listens, and says so in `hub.json`.
    pub fn start(&self, hub: &Arc<Hub>, overrides: &Overrides) -> Result<Arc<Site>, Fault> {
        let listener = bind(&hub.services, overrides)?;
        let address = listener.local_addr().map_err(|error| Fault::failed(error.to_string()))?;
        let site = Arc::new(Site::new(address, &self.token, &hub.services.settings.current())?);
        *self.site.lock() = Some(Arc::clone(&site));

        let (served, hub_served) = (Arc::clone(&site), Arc::clone(hub));
        *self.accepting.lock() = Some(tokio::spawn(async move {
            let routes = super::routes(hub_served, Arc::clone(&served));
            // A patch must not wait for the acknowledgement of the one before.
            let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
            let retired = async move { served.retired().await };
            let _never_fails = axum::serve(listener, routes).with_graceful_shutdown(retired).await;
        }));
        self.announce(hub)?;
        Ok(site)
    }

    /// Agents, waits and documents carry on; only pages must reconnect.
    pub async fn move_to_saved_address(&self, hub: &Arc<Hub>) -> Result<Arc<Site>, Fault> {
        let accepting = self.accepting.lock().take();
        let accepting = accepting.ok_or_else(|| Fault::conflict("The hub is restarting."))?;
        let old = self.site()?;
        // The old listener must be closed first, for the port may stay the same.
        accepting.abort();
        let _aborted = accepting.await;
        old.retire();
        self.start(hub, &Overrides::default())
    }

    /// Writes `hub.json`, and the token for the hubs to come.
    pub fn announce(&self, hub: &Hub) -> Result<(), Fault> {
        let (paths, site) = (&hub.services.paths, self.site()?);
        let record = HubRecord {
            url: site.origin(),
            host: site.address.ip().to_string(),
            port: site.address.port(),
            pid: std::process::id(),
            started_at: hub.started_at.clone(),
            token: self.token.clone(),
        };
        let write = || {
            if kept_token(paths).as_ref() != Some(&self.token) {
                write_private(&paths.token(), self.token.as_bytes())?;
            }
            write_private(&paths.hub_record(), &serde_json::to_vec_pretty(&record)?)
        };
        write().map_err(|error| {
            Fault::failed(format!("Cannot write to {}: {error}", paths.root().display()))
        })
    }
}

fn kept_token(paths: &StatePaths) -> Option<String> {
    let kept = fs::read_to_string(paths.token()).ok()?;
    (kept.len() >= 32 && kept.bytes().all(|byte| byte.is_ascii_alphanumeric())).then_some(kept)
}

fn bind(services: &Services, overrides: &Overrides) -> Result<TcpListener, Fault> {
    let host = match &overrides.host {
        Some(host) => bind_address(host)?,
        None => saved_host(services)?,
    };
    if let Some(port) = overrides.port {
        return listen(host, port).map_err(|error| {
            Fault::failed(format!("Cannot listen on {}: {error}", SocketAddr::new(host, port)))
        });
    }
    let preferred = services.settings.current().preferred_port.filter(|port| *port != 0);
    let refusal = match preferred.map(|port| (port, take_back(host, port))) {
        Some((_, Ok(listener))) => return Ok(listener),
        Some((port, Err(error))) => Some(format!("Port {port} is not free ({error})")),
        None => None,
    };
    let (port, listener) = any_free_port(host)?;
    if let Some(refusal) = refusal {
        services.notices.post(format!("{refusal}, so the hub has moved to port {port}."));
    }
    if let Err(fault) = services.settings.update(|saved| saved.preferred_port = Some(port)) {
        services.notices.post(fault.message);
    }
    Ok(listener)
}

/// The system closes a dead hub's files one by one, so its port may be free a moment after its lock.
fn take_back(host: IpAddr, port: u16) -> io::Result<TcpListener> {
    [2, 8, 40, 150].into_iter().fold(listen(host, port), |outcome, pause| {
        outcome.or_else(|_| {
            thread::sleep(Duration::from_millis(pause));
            listen(host, port)
        })
    })
}

/// A laptop's address comes and goes, and the setting can only be changed from a working page.
fn saved_host(services: &Services) -> Result<IpAddr, Fault> {
    let host = bind_address(&services.settings.current().bind_host)?;
    if host == Ipv4Addr::LOCALHOST {
        return Ok(host);
    }
    Ok(listen(host, 0).map(|_| host).unwrap_or_else(|error| {
        services.notices.post(format!("Cannot listen on {host} ({error}), so 127.0.0.1 is used."));
        Ipv4Addr::LOCALHOST.into()
    }))
}

/// Moves on after any error: Windows answers "denied" for the blocks that it reserves.
fn any_free_port(host: IpAddr) -> Result<(u16, TcpListener), Fault> {
    use std::hash::{BuildHasher, RandomState};

    let random = RandomState::new();
    let mut candidates = PORT_RANGES.iter().flat_map(|range| {
        let random = &random;
        (0..TRIES_PER_RANGE)
            .map(move |turn| range.start() + (random.hash_one(turn) % range.len() as u64) as u16)
    });
    candidates
        .find_map(|port| Some((port, listen(host, port).ok()?)))
        .ok_or_else(|| Fault::failed(format!("Cannot listen on any port of {host}.")))
}

fn listen(host: IpAddr, port: u16) -> io::Result<TcpListener> {
    let socket = if host.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix this takes back a port whose old connections linger. On Windows it would steal one.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(SocketAddr::new(host, port))?;
    socket.listen(1024)
}
