//! One hub for each state directory. The system frees the lock when its holder dies, and the file
//! is never deleted: two processes could then each hold a lock of that name.

use std::fs::File;
use std::time::{Duration, Instant};
use std::{io, thread};

use interprocess::local_socket::Stream;
use interprocess::local_socket::prelude::*;
use shared::Fault;
use shared::paths::StatePaths;

use crate::watch::Identity;

const RETRY: Duration = Duration::from_millis(4);
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Lock {
    _file: File,
    pub identity: Option<Identity>,
}

impl Lock {
    /// `None` if another hub serves. A holder that does not is starting or ending, so we wait.
    pub fn acquire(paths: &StatePaths) -> Result<Option<Self>, Fault> {
        let path = paths.lock();
        let cannot = |error| Fault::failed(format!("Cannot lock {}: {error}", path.display()));
        let file = File::options().create(true).append(true).open(&path).map_err(cannot)?;
        let began = Instant::now();
        while !try_lock(&file).map_err(cannot)? {
            if paths.socket_name().and_then(Stream::connect).is_ok() {
                return Ok(None);
            }
            if began.elapsed() > PATIENCE {
                let record = paths.hub_record();
                return Err(cannot(io::Error::other(format!(
                    "a hub holds it but does not answer. End the process named in {}.",
                    record.display()
                ))));
            }
            thread::sleep(RETRY);
        }
        Ok(Some(Self { _file: file, identity: Identity::of(&path) }))
    }
}

fn try_lock(file: &File) -> io::Result<bool> {
    match fs2::FileExt::try_lock_exclusive(file) {
        Err(error) if error.raw_os_error() == fs2::lock_contended_error().raw_os_error() => {
            Ok(false)
        }
        locked => locked.map(|()| true),
    }
}
