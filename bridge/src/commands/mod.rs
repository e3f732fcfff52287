//! The commands that talk to the hub.

pub mod file;
pub mod hub;
pub mod preview;
