//! Starts the browser.
//!
//! The hub may have been started with no desktop in its environment, so it runs itself again with
//! a client's. That process, the opener, also keeps a text browser away from the hub's terminal.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, io, thread};

use shared::Fault;
use shared::paths::{HOME_VARIABLE, StatePaths, home, write_private};

use super::{Desktop, default};
use crate::lifecycle::is_alive;

/// A browser that is still running after this long has started well.
const START_UP: Duration = Duration::from_secs(10);

/// Runs the opener, and waits for it.
pub fn open_on(desktop: &Desktop, paths: &StatePaths, url: &str) -> Result<(), Fault> {
    let run = || {
        let mut opener = Command::new(own_executable()?);
        desktop.lend_to(&mut opener);
        opener.env(HOME_VARIABLE, paths.root()).arg("--open").arg(url);
        // Ctrl+C on a hub in the foreground must leave the browser open.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut opener, 0);
        opener.stdin(Stdio::null()).stdout(Stdio::null()).output()
    };
    let output = run().map_err(|error| Fault::failed(error.to_string()))?;
    if output.status.success() {
        return Ok(());
    }
    Err(Fault::failed(String::from_utf8_lossy(&output.stderr).trim()))
}

/// The opener's `main`.
pub fn open_here(url: &str) -> Result<(), Fault> {
    let paths = StatePaths::locate()?;
    let open = || {
        let words = default::command().unwrap_or_default();
        let flags = profile_flags(&words, &paths)?;
        match words.split_first() {
            Some((program, arguments)) if !flags.is_empty() => {
                start(Command::new(program).args(arguments).args(flags).arg(url), &paths)
            }
            _ => webbrowser::open(url),
        }
    };
    open().map_err(|error| Fault::failed(error.to_string()))
}

/// Whether the browser that has our profile still runs. It may have no window.
pub fn is_running(paths: &StatePaths) -> bool {
    let recorded = fs::read_to_string(paths.browser_pid()).ok();
    recorded.and_then(|text| text.trim().parse().ok()).is_some_and(is_alive)
}

/// Linux adds a suffix to the name once an upgrade has replaced the file.
fn own_executable() -> io::Result<PathBuf> {
    Ok(env::current_exe()?.to_string_lossy().trim_end_matches(" (deleted)").into())
}

fn start(command: &mut Command, paths: &StatePaths) -> io::Result<()> {
    let program = command.get_program().display().to_string();
    let started = command.stderr(Stdio::null()).spawn();
    let mut browser = started.map_err(|error| io::Error::other(format!("{program}: {error}")))?;
    // A second launch only hands its arguments to the first.
    if !is_running(paths) {
        write_private(&paths.browser_pid(), browser.id().to_string().as_bytes())?;
    }
    let (ended, end) = mpsc::channel();
    thread::spawn(move || ended.send(browser.wait()));
    match end.recv_timeout(START_UP) {
        Ok(Ok(status)) if !status.success() => {
            Err(io::Error::other(format!("{program} ended with {status}.")))
        }
        _ => Ok(()),
    }
}

/// None for a browser that we do not know, or that Flatpak keeps from our folders.
fn profile_flags(words: &[String], paths: &StatePaths) -> io::Result<Vec<String>> {
    const CHROMIUM: [&str; 7] =
        ["chrom", "brave", "microsoft-edge", "msedge", "edgemac", "vivaldi", "thorium"];
    const FIREFOX: [&str; 3] = ["firefox", "librewolf", "waterfox"];

    let names = words.iter().filter(|word| !word.contains('='));
    let names =
        names.filter_map(|word| Some(Path::new(word).file_name()?.to_str()?.to_lowercase()));
    let names: Vec<String> = names.collect();
    let one_of =
        |family: &[&str]| names.iter().find(|name| family.iter().any(|known| name.contains(known)));
    let profile = |name: &str| {
        // A snap cannot reach the hidden folders of the home directory.
        let in_snap = home().filter(|_| Path::new("/snap/bin").join(name).exists());
        let in_snap = in_snap.map(|home| home.join("snap").join(name).join("common/markdown-mcp"));
        let folder = in_snap.unwrap_or_else(|| paths.browser_profile());
        fs::create_dir_all(&folder).map(|()| folder.display().to_string())
    };
    Ok(if one_of(&["flatpak"]).is_some() {
        Vec::new()
    } else if let Some(name) = one_of(&CHROMIUM) {
        let data = format!("--user-data-dir={}", profile(name)?);
        vec![data, "--no-first-run".to_owned(), "--no-default-browser-check".to_owned()]
    } else if let Some(name) = one_of(&FIREFOX) {
        vec!["--profile".to_owned(), profile(name)?]
    } else {
        Vec::new()
    })
}
