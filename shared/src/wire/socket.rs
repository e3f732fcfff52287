//! The local socket between the hub and a bridge: one JSON message a line.
//!
//! `Hello`, `Welcome` and `Yield` never change shape, so that any two versions can sort out who serves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Request, Response};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum BridgeMessage {
    /// The first message. `desktop` holds the bridge's [`DESKTOP_VARIABLES`], since the hub may have
    /// been started by a client that stripped them.
    Hello {
        version: String,
        desktop: BTreeMap<String, String>,
    },
    /// A newer bridge asks the hub to exit, so that it can start its own.
    Yield,
    Request {
        request: Request,
    },
    /// Ends a wait. No response follows.
    Cancel {
        id: String,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SocketMessage {
    Welcome {
        version: String,
        pid: u32,
    },
    Response {
        response: Response,
    },
    /// The person stopped the hub: start no other until the next call.
    Stopped,
    /// The last line was not understood, and the connection ends.
    Malformed {
        reason: String,
    },
}

/// The one line that a starting hub prints before it closes its standard output.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Startup {
    Ready,
    /// Another hub holds the lock, and its socket accepts connections.
    AlreadyRunning,
    Failed {
        message: String,
    },
}

/// What a browser needs to reach the person's screen, and what tells us that it cannot.
pub const DESKTOP_VARIABLES: [&str; 14] = [
    "BROWSER",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "MARKDOWN_MCP_NO_BROWSER",
    "PATH",
    "SSH_CONNECTION",
    "SSH_TTY",
    "WAYLAND_DISPLAY",
    "WSL_DISTRO_NAME",
    "XAUTHORITY",
    "XDG_CURRENT_DESKTOP",
    "XDG_DATA_DIRS",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
];
