//! Decides when a window opens.
//!
//! A connected page is the only dependable sign of an open window. So a page that may be about to
//! connect is waited for, and a window that the person has closed stays closed.

mod default;
mod desktop;
mod launch;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout, timeout_at};

pub use self::desktop::Desktop;
pub use self::launch::open_here;
use crate::document::off_thread;
use crate::hub::Hub;
use crate::library::LibraryEvent;
use crate::presence::Attendance;
use crate::services::Services;
use crate::web::Landing;

/// How long a page takes to come back after a reload, or to find a new hub.
const RECONNECT: Duration = Duration::from_millis(1500);
/// The same while our browser is known to run; it slows the timers of a hidden page.
const SLOW_RECONNECT: Duration = Duration::from_secs(4);
/// How long after a launch its page is expected.
const ARRIVAL: Duration = Duration::from_secs(10);

pub struct Browser {
    services: Arc<Services>,
    own_desktop: Arc<Desktop>,
    /// As the last hub left it.
    inherited: Window,
    state: Mutex<State>,
    wanted: Notify,
    launching: watch::Sender<bool>,
}

#[derive(Clone, Copy)]
pub enum Occasion {
    /// The person asked from the command line, or an agent opened a round.
    Asked,
    /// An agent goes on waiting for a round that is open already.
    Rejoined,
    NewFile {
        recently_written: bool,
    },
    /// A bridge registers its files with a new hub.
    Resumed,
}

struct State {
    window: Window,
    /// The files that will open a window when they are written.
    armed: HashMap<PathBuf, Arc<Desktop>>,
    wanted: Option<(Landing, Arc<Desktop>)>,
    /// For clients that strip the environment.
    last_screen: Option<Arc<Desktop>>,
}

/// Kept on disk, since a hub that follows a crash must not open a second window either.
#[derive(Clone, Copy, PartialEq)]
enum Window {
    Unopened,
    Open,
    Closed,
}

impl Browser {
    pub fn new(services: Arc<Services>) -> Self {
        let own_desktop = Arc::new(Desktop::of_this_process());
        let inherited = Window::load(&services.paths.window());
        let state = State {
            window: inherited,
            armed: HashMap::new(),
            wanted: None,
            last_screen: own_desktop.has_screen().then(|| Arc::clone(&own_desktop)),
        };
        let (state, launching) = (Mutex::new(state), watch::Sender::new(false));
        Self { services, own_desktop, inherited, state, wanted: Notify::new(), launching }
    }

    pub fn meet(&self, variables: BTreeMap<String, String>) -> Arc<Desktop> {
        let desktop = Arc::new(Desktop::new(variables));
        if desktop.has_screen() {
            self.state.lock().last_screen = Some(Arc::clone(&desktop));
        }
        desktop
    }

    /// True while a browser is on its way, which counts as a client.
    pub fn launching(&self) -> watch::Receiver<bool> {
        self.launching.subscribe()
    }

    /// What to do instead, if there is no window and none can open.
    pub fn advice(&self, desktop: &Arc<Desktop>, hub: SocketAddr) -> Option<String> {
        let obstacle = self.screen_for(desktop).err();
        obstacle.filter(|_| self.services.presence.pages() == 0).map(|why| why.advice(hub))
    }

    pub fn consider(&self, landing: Landing, occasion: Occasion, desktop: &Arc<Desktop>) {
        let Ok(desktop) = self.screen_for(desktop) else { return };
        let automatic = self.services.settings.current().open_browser_on_first_file_event;
        let path = landing.path().to_owned();
        let mut state = self.state.lock();
        let at_once = match occasion {
            Occasion::Asked => true,
            Occasion::Rejoined if state.window == Window::Unopened => true,
            Occasion::NewFile { recently_written } if automatic => recently_written,
            Occasion::Resumed
                if automatic && [self.inherited, state.window] == [Window::Unopened; 2] =>
            {
                false
            }
            _ => return,
        };
        if state.window == Window::Closed {
            self.record(&mut state, Window::Unopened);
        }
        if at_once {
            self.want(&mut state, landing, desktop);
        } else {
            state.armed.insert(path, desktop);
        }
    }

    fn screen_for(&self, desktop: &Arc<Desktop>) -> Result<Arc<Desktop>, desktop::Obstacle> {
        self.own_desktop.allows_browser()?;
        desktop.allows_browser()?;
        let borrowed = self.state.lock().last_screen.clone().filter(|_| desktop.is_stripped());
        let screen = borrowed.unwrap_or_else(|| Arc::clone(desktop));
        screen.can_open_browser().map(|()| screen)
    }

    fn want(&self, state: &mut State, landing: Landing, desktop: Arc<Desktop>) {
        if self.services.presence.pages() == 0 {
            state.wanted.get_or_insert((landing, desktop));
            self.wanted.notify_one();
        }
    }

    fn record(&self, state: &mut State, window: Window) {
        if std::mem::replace(&mut state.window, window) != window {
            window.save(&self.services.paths.window());
        }
    }
}

/// Opens the windows that are wanted, for as long as the hub runs.
pub async fn attend(hub: Arc<Hub>) {
    let (last_left, departures) = watch::channel(None);
    tokio::join!(
        follow_writes(&hub),
        follow_pages(&hub, last_left),
        open_windows(&hub, departures)
    );
}

async fn follow_writes(hub: &Hub) {
    let mut events = hub.library.events();
    loop {
        if let Ok(LibraryEvent::FirstWrite(path)) = events.recv().await {
            let mut state = hub.browser.state.lock();
            if let Some(desktop) = state.armed.remove(&path) {
                hub.browser.want(&mut state, Landing::File(path), desktop);
            }
        }
    }
}

async fn follow_pages(hub: &Hub, last_left: watch::Sender<Option<Instant>>) {
    let browser = &hub.browser;
    let mut attendance = hub.services.presence.subscribe();
    if browser.inherited == Window::Open {
        last_left.send_replace(Some(Instant::now()));
    }
    loop {
        page_arrives(&mut attendance).await;
        browser.record(&mut browser.state.lock(), Window::Open);
        let _sender_outlives_us = attendance.wait_for(|now| now.pages() == 0).await.is_ok();
        last_left.send_replace(Some(Instant::now()));
        let mut state = browser.state.lock();
        state.armed.clear();
        browser.record(&mut state, Window::Closed);
    }
}

async fn open_windows(hub: &Hub, last_left: watch::Receiver<Option<Instant>>) {
    let browser = &hub.browser;
    loop {
        browser.wanted.notified().await;
        let Some((landing, desktop)) = browser.state.lock().wanted.clone() else { continue };
        browser.launching.send_replace(true);
        let left = *last_left.borrow();
        if !page_returns(hub, left).await {
            open_window(hub, &landing, &desktop).await;
        }
        browser.state.lock().wanted = None;
        browser.launching.send_replace(false);
    }
}

async fn page_returns(hub: &Hub, left: Option<Instant>) -> bool {
    let is_running = || launch::is_running(&hub.services.paths);
    let patience = if is_running() { SLOW_RECONNECT } else { RECONNECT };
    let deadline = left.map_or_else(Instant::now, |left| left + patience);
    timeout_at(deadline, page_arrives(&mut hub.services.presence.subscribe())).await.is_ok()
}

/// Returns when the page has come, has failed to, or is overdue. No other opens meanwhile.
async fn open_window(hub: &Hub, landing: &Landing, desktop: &Arc<Desktop>) {
    let browser = &hub.browser;
    let Ok(site) = hub.server.site() else { return };
    browser.record(&mut browser.state.lock(), Window::Open);
    let (url, desktop) = (site.launch_link(landing), Arc::clone(desktop));
    let paths = hub.services.paths.clone();
    let failure = async {
        let outcome = off_thread(move || launch::open_on(&desktop, &paths, &url)).await;
        browser.launching.send_replace(false);
        match outcome {
            Ok(()) => std::future::pending().await,
            Err(fault) => hub.services.notices.post(format!("The browser did not open: {fault}")),
        }
    };
    let mut attendance = hub.services.presence.subscribe();
    tokio::select! {
        () = failure => browser.record(&mut browser.state.lock(), Window::Unopened),
        _ = timeout(ARRIVAL, page_arrives(&mut attendance)) => {}
    }
}

async fn page_arrives(attendance: &mut watch::Receiver<Attendance>) {
    let _sender_outlives_us = attendance.wait_for(|now| now.pages() > 0).await.is_ok();
}

impl Window {
    fn load(path: &Path) -> Self {
        match fs::read_to_string(path).as_deref() {
            Ok("open") => Self::Open,
            Ok("closed") => Self::Closed,
            _ => Self::Unopened,
        }
    }

    fn save(self, path: &Path) {
        let word = match self {
            Self::Unopened => "unopened",
            Self::Open => "open",
            Self::Closed => "closed",
        };
        if let Err(error) = shared::paths::write_private(path, word.as_bytes()) {
            tracing::warn!("Cannot write {}: {error}", path.display());
        }
    }
}
