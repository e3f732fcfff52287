//! What it takes to be a daemon among other processes.

use std::io::{self, Write};

use shared::wire::Startup;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
pub use system::{allow_many_files, detach, signalled};

/// Tells the starter how the start went, and lets go of its pipe.
pub fn report(startup: &Startup) {
    let line = serde_json::to_string(startup).unwrap_or_default();
    let _starter_left = writeln!(io::stdout(), "{line}").and_then(|()| system::release_streams());
}

pub fn is_alive(pid: u32) -> bool {
    let (pid, bare) = (Pid::from_u32(pid), ProcessRefreshKind::nothing().without_tasks());
    System::new().is_ok_and(|mut system| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, bare);
        system.process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
    })
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::{AsRawFd, RawFd};

    use tokio::signal::unix::{SignalKind, signal};

    /// Clients end their servers by process group, or by walking descendants, so we leave both.
    /// Call it before any thread starts or any file is open.
    pub fn detach() -> io::Result<()> {
        // SAFETY: the process has one thread, so the child may go on as it likes.
        unsafe {
            match libc::fork() {
                -1 => return Err(io::Error::last_os_error()),
                0 => libc::setsid(),
                _ => libc::_exit(0),
            };
        }
        let names = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
        let open: Vec<RawFd> =
            names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        for inherited in open.into_iter().filter(|fd| *fd > libc::STDERR_FILENO) {
            // SAFETY: nothing in this process owns a descriptor yet.
            unsafe { libc::close(inherited) };
        }
        std::env::set_current_dir("/")
    }

    pub fn release_streams() -> io::Result<()> {
        let null = File::options().read(true).write(true).open("/dev/null")?;
        for stream in [libc::STDIN_FILENO, libc::STDOUT_FILENO, libc::STDERR_FILENO] {
            // SAFETY: both are open, and the standard streams stay so.
            unsafe { libc::dup2(null.as_raw_fd(), stream) };
        }
        Ok(())
    }

    /// macOS starts a process with 256 descriptors, which allows watches on only 21 folders.
    pub fn allow_many_files() {
        const WANTED: libc::rlim_t = 10_240;
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` outlives both calls.
        unsafe {
            if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 && limit.rlim_cur < WANTED {
                limit.rlim_cur = limit.rlim_max.min(WANTED);
                libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
            }
        }
    }

    /// Listens at once, so that no signal finds the hub announced but unprepared.
    pub fn signalled() -> io::Result<impl Future<Output = ()>> {
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let mut hang_up = signal(SignalKind::hangup())?;
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hang_up.recv() => {}
            }
        })
    }
}

/// On Windows the starter detaches the hub, by the flags that it creates the process with.
#[cfg(windows)]
mod windows {
    use std::io;

    pub fn detach() -> io::Result<()> {
        // A working directory cannot be deleted.
        std::env::set_current_dir("\\")
    }

    pub fn release_streams() -> io::Result<()> {
        Ok(())
    }

    pub fn allow_many_files() {}

    pub fn signalled() -> io::Result<impl Future<Output = ()>> {
        let mut interrupt = tokio::signal::windows::ctrl_c()?;
        Ok(async move { _ = interrupt.recv().await })
    }
}
