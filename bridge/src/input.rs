//! Text that reaches a command through a file or a pipe.

use std::io::Read;

use anyhow::{Result, ensure};
use shared::limits::REQUEST_BYTES;

/// Reads UTF-8, or UTF-16 with a byte order mark as PowerShell writes it.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= REQUEST_BYTES, "it is over the limit of {} MB", REQUEST_BYTES >> 20);
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not valid {}", encoding.name());
    Ok(text.into_owned())
}
