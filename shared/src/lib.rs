//! What the hub, the bridge and the page agree on: wire types, settings, state paths and limits.

mod fault;
pub mod feedback_text;
pub mod limits;
pub mod paths;
pub mod settings;
mod time;
pub mod wire;

pub use fault::{Fault, FaultKind};
pub use time::Timestamp;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Draws `length` characters of an ASCII `alphabet` from the system's random source.
pub fn random_text(alphabet: &[u8], length: usize) -> Result<String, Fault> {
    (0..length)
        .map(|_| getrandom::u32().map(|n| char::from(alphabet[n as usize % alphabet.len()])))
        .collect::<Result<_, _>>()
        .map_err(|error| Fault::failed(format!("The system gave no random numbers: {error}")))
}
