//! The per-user daemon.

mod files;
mod notices;
mod presence;
mod services;
mod settings;
mod watch;
