use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a command failed, in words that a person or an agent can act on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FaultKind {
    /// The input is wrong, or past a limit.
    Invalid,
    NotFound,
    Denied,
    /// The text or thread is no longer what the caller saw.
    Conflict,
    /// The disk, the store or the system let us down; the same command may work later.
    Failed,
}

impl Fault {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Invalid, message: message.into() }
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::NotFound, message: message.into() }
    }

    pub fn denied(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Denied, message: message.into() }
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Conflict, message: message.into() }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Failed, message: message.into() }
    }
}
