//! Starts the hub's process. On Unix the hub detaches itself; on Windows its starter has to.

use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use shared::Fault;
use shared::paths::{HOME_VARIABLE, StatePaths};
use shared::wire::Startup;

/// Starts a hub, and returns its report.
pub async fn launch(paths: &StatePaths) -> Result<Startup, Fault> {
    let executable = hub_executable()?;
    let mut command = Command::new(&executable);
    command.env(HOME_VARIABLE, paths.root()).current_dir(paths.root());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = spawn_detached(&mut command).map_err(|error| {
        Fault::failed(format!(
            "cannot run {}: {error}. It must be installed beside markdown-mcp.",
            executable.display()
        ))
    })?;
    let output = child.stdout.take();
    tokio::task::spawn_blocking(move || child.wait());
    let report = tokio::task::spawn_blocking(|| BufReader::new(output?).lines().next()?.ok());
    let report = report.await.ok().flatten();
    report.and_then(|line| serde_json::from_str(&line).ok()).ok_or_else(|| {
        Fault::failed("it ended without a report. Run `markdown-mcp-hub --foreground` to see why.")
    })
}

pub fn hub_executable() -> Result<PathBuf, Fault> {
    let name = format!("markdown-mcp-hub{}", std::env::consts::EXE_SUFFIX);
    Ok(own_executable()?.with_file_name(name))
}

pub fn own_executable() -> Result<PathBuf, Fault> {
    let path = std::env::current_exe()
        .map_err(|error| Fault::failed(format!("This program cannot find itself: {error}")))?;
    // After an upgrade the file is gone, yet its folder still holds the hub.
    Ok(dunce::canonicalize(&path).unwrap_or(path))
}

#[cfg(unix)]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

#[cfg(windows)]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{
        CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
    };

    // A child inherits these whatever its own streams are, and our client would never see them end.
    let streams =
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    for stream in streams {
        // SAFETY: this changes a flag of a handle that we own, and fails harmlessly on a null one.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    let flags = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    // Some clients forbid leaving their job. The hub then ends with them, and a bridge restarts it.
    let free = command.creation_flags(flags | CREATE_BREAKAWAY_FROM_JOB).spawn();
    free.or_else(|_| command.creation_flags(flags).spawn())
}
