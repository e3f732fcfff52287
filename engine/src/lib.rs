//! Pure text work: blocks, the source map, diffs, anchors, edits and outside formats.
//!
//! Nothing here touches a disk, a clock or a socket.

pub mod compare;
pub mod document;
pub mod formats;
pub mod markup;
pub mod patch;
pub mod source;
pub mod splice;
