//! The log: the terminal, or a file of bounded size.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A full log becomes `hub.log.1`, and replaces the one before.
const FILE_BYTES: u64 = 512 * 1024;

pub fn start(file: Option<PathBuf>) {
    let log = tracing_subscriber::fmt().with_target(false).log_internal_errors(false);
    match file {
        Some(path) => log.with_writer(move || open(&path)).init(),
        None => log.with_writer(io::stderr).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}

/// Lines are rare, so each opens the file anew. A full disk costs the line and nothing else.
fn open(path: &Path) -> Box<dyn Write> {
    if fs::metadata(path).is_ok_and(|found| found.len() > FILE_BYTES) {
        let _moved_by_another_thread = fs::rename(path, path.with_extension("log.1"));
    }
    match File::options().create(true).append(true).open(path) {
        Ok(file) => Box::new(file),
        Err(_) => Box::new(io::sink()),
    }
}
