//! Text that reaches a command through a file or a pipe.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use shared::limits::REQUEST_BYTES;

/// Reads UTF-8, or UTF-16 with a byte order mark as PowerShell writes it.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= REQUEST_BYTES, "it is over the limit of {} MB", REQUEST_BYTES >> 20);
    match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            Ok(str::from_utf8(rest).context("it is not UTF-8")?.to_owned())
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    ensure!(rest.is_empty(), "it ends in the middle of a UTF-16 character");
    Ok(char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>()?)
}
