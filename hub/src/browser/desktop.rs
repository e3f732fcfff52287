//! Whether a client's environment leads to the person's screen.

use std::collections::BTreeMap;
use std::env;
use std::net::SocketAddr;
use std::process::Command;

use shared::wire::DESKTOP_VARIABLES;

/// Linux and the BSDs, where the environment names the screen and the browser.
const FREEDESKTOP: bool = cfg!(not(any(windows, target_os = "macos")));
/// One of these is needed to find or start the default browser there.
const OPENERS: [&str; 6] =
    ["xdg-settings", "x-www-browser", "gio", "kde-open", "exo-open", "rundll32.exe"];

/// A process's [`DESKTOP_VARIABLES`].
pub struct Desktop(BTreeMap<String, String>);

pub enum Obstacle {
    Forbidden,
    /// `server` is this machine's address as the SSH client knows it.
    Remote {
        server: Option<String>,
    },
    NoDisplay,
    NoBrowser,
}

impl Desktop {
    pub fn new(mut variables: BTreeMap<String, String>) -> Self {
        variables.retain(|name, value| DESKTOP_VARIABLES.contains(&&**name) && !value.is_empty());
        Self(variables)
    }

    pub fn of_this_process() -> Self {
        let set = |name: &&str| Some(((*name).to_owned(), env::var(name).ok()?));
        Self::new(DESKTOP_VARIABLES.iter().filter_map(set).collect())
    }

    pub fn has_screen(&self) -> bool {
        self.has_display() && !self.is_remote()
    }

    /// It says nothing about where the person is.
    pub fn is_stripped(&self) -> bool {
        !self.has_display() && !self.is_remote()
    }

    pub fn allows_browser(&self) -> Result<(), Obstacle> {
        match self.0.get("MARKDOWN_MCP_NO_BROWSER") {
            Some(value) if value != "0" => Err(Obstacle::Forbidden),
            _ => Ok(()),
        }
    }

    pub fn can_open_browser(&self) -> Result<(), Obstacle> {
        if self.is_remote() {
            let server = self.0.get("SSH_CONNECTION").and_then(|ends| ends.split(' ').nth(2));
            return Err(Obstacle::Remote { server: server.map(str::to_owned) });
        }
        if !self.has_display() {
            return Err(Obstacle::NoDisplay);
        }
        let on_path = |name| which::which_in(name, self.0.get("PATH"), "/").is_ok();
        if FREEDESKTOP && !self.has_any(&["BROWSER"]) && !OPENERS.into_iter().any(on_path) {
            return Err(Obstacle::NoBrowser);
        }
        Ok(())
    }

    pub fn lend_to(&self, command: &mut Command) {
        command.envs(&self.0);
    }

    fn has_display(&self) -> bool {
        !FREEDESKTOP || self.has_any(&["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"])
    }

    fn is_remote(&self) -> bool {
        self.has_any(&["SSH_CONNECTION", "SSH_TTY"])
    }

    fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.contains_key(*name))
    }
}

impl Obstacle {
    pub fn advice(self, hub: SocketAddr) -> String {
        let forward = |server: Option<String>| {
            let server =
                server.or_else(|| sysinfo::System::host_name().ok()).unwrap_or("HOST".to_owned());
            let user = env::var("USER").map(|name| name + "@").unwrap_or_default();
            format!("ssh -N -L {}:{hub} {user}{server}", hub.port())
        };
        match self {
            Self::Forbidden => {
                "No browser will open, because MARKDOWN_MCP_NO_BROWSER is set.".to_owned()
            }
            Self::Remote { server } => format!(
                "No browser can open over SSH. Run `{}` on your own machine, then open the URL there.",
                forward(server)
            ),
            Self::NoDisplay => format!(
                "No browser can open: there is no display. Open the URL yourself; from another \
                 machine, run `{}` there first.",
                forward(None)
            ),
            Self::NoBrowser => {
                "No browser can open: none was found. Open the URL yourself, or set BROWSER."
                    .to_owned()
            }
        }
    }
}
