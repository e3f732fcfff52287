//! Every message between the hub and its clients. `web/src/wire.ts` is generated from these types.
//!
//! A page, a bridge and an HTTP route all send the same [`Command`] and get the same [`Answer`].
//! A page also subscribes to one [`View`], which the hub keeps current with [`Splice`]s.

mod command;
mod feedback;
mod page;
mod review;
mod socket;
mod text;
#[cfg(test)]
mod typescript;
mod workspace;

pub use command::*;
pub use feedback::*;
pub use page::*;
pub use review::*;
pub use socket::*;
pub use text::*;
pub use workspace::*;
