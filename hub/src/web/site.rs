//! One stay of the hub on one address, and the links that lead there.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use shared::Fault;
use shared::settings::Settings;
use tokio::sync::watch;

use super::access::Access;

const LINK_LASTS: Duration = Duration::from_secs(60 * 60);
/// Other users can read a browser's command line, so a link that goes there dies soon.
const LAUNCH_LINK_LASTS: Duration = Duration::from_secs(2 * 60);
static ESCAPED: AsciiSet = NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct Site {
    pub address: SocketAddr,
    pub(super) access: Access,
    /// The saved host and port at the time of binding.
    saved: (String, Option<u16>),
    retired: watch::Sender<bool>,
}

/// What a link shows first.
#[derive(Clone)]
pub enum Landing {
    Anywhere,
    File(PathBuf),
    Folder(PathBuf),
}

impl Site {
    pub fn new(address: SocketAddr, token: &str, settings: &Settings) -> Result<Self, Fault> {
        Ok(Self {
            address,
            access: Access::new(token, address)?,
            saved: (settings.bind_host.clone(), settings.preferred_port),
            retired: watch::Sender::new(false),
        })
    }

    /// Where this machine reaches the hub.
    pub fn reachable_address(&self) -> SocketAddr {
        let host = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            host => host,
        };
        SocketAddr::new(host, self.address.port())
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.reachable_address())
    }

    pub fn link(&self, landing: &Landing) -> String {
        self.link_for(LINK_LASTS, landing)
    }

    pub fn launch_link(&self, landing: &Landing) -> String {
        self.link_for(LAUNCH_LINK_LASTS, landing)
    }

    /// Whether `settings` name another host or port than they did.
    pub fn predates(&self, settings: &Settings) -> bool {
        let (host, port) = &self.saved;
        *host != settings.bind_host || settings.preferred_port.is_some_and(|new| Some(new) != *port)
    }

    pub(super) fn retire(&self) {
        self.retired.send_replace(true);
    }

    pub(super) async fn retired(&self) {
        let _sender_is_ours = self.retired.subscribe().wait_for(|retired| *retired).await.is_ok();
    }

    /// Browsers do not send the fragment, so the code reaches no server and no log.
    fn link_for(&self, lasts: Duration, landing: &Landing) -> String {
        let link = format!("{}/#code={}", self.origin(), self.access.entry_code(lasts));
        let key = match landing {
            Landing::Anywhere => return link,
            Landing::File(_) => "file",
            Landing::Folder(_) => "folder",
        };
        let path = landing.path().to_string_lossy();
        format!("{link}&{key}={}", utf8_percent_encode(&path, &ESCAPED))
    }
}

impl Landing {
    pub fn path(&self) -> &Path {
        match self {
            Self::Anywhere => Path::new(""),
            Self::File(path) | Self::Folder(path) => path,
        }
    }
}
