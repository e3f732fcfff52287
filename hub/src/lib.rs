//! The per-user daemon.
//!
//! [`lifecycle`] takes the lock and serves [`socket`] and [`web`] until the last client leaves. Both
//! hand each request to [`commands`]. The [`library`] holds each [`document`] with its [`review`],
//! over the [`store`], and a [`view`] keeps a page current.

mod browser;
mod commands;
mod document;
mod files;
mod folders;
mod formats;
mod hub;
mod library;
mod lifecycle;
mod notices;
mod presence;
mod review;
mod services;
mod settings;
mod socket;
mod store;
mod view;
mod watch;
mod web;

pub use lifecycle::run;
