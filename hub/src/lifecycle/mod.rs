//! From the start of the process to its exit.

mod lock;
mod log;
mod process;
mod usage;

use std::fs;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use include_dir::Dir;
use shared::Fault;
use shared::paths::StatePaths;
use shared::wire::Startup;

use self::lock::Lock;
pub use self::process::is_alive;
use crate::hub::{Exit, Hub, ended};
use crate::services::Services;
use crate::watch::{Identity, Watch};
use crate::web::{Landing, Overrides};
use crate::{browser, socket};

/// The daemon behind `markdown-mcp`, which starts it when it is needed.
#[derive(Parser)]
#[command(name = "markdown-mcp-hub", version)]
struct Arguments {
    /// Log to the terminal, and stay up with no clients
    #[arg(long)]
    foreground: bool,
    /// Listen on this address instead of the saved `bindHost`
    #[arg(long, value_name = "H")]
    host: Option<String>,
    /// Listen on this port instead of the saved `preferredPort`
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The hub runs itself with this, in the environment of the person's desktop.
    #[arg(long, hide = true)]
    open: Option<String>,
}

/// The hub's `main`. `page` is the built web page.
pub fn run(page: &'static Dir<'static>) -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.open {
        Some(url) => browser::open_here(url),
        None => live(&arguments, page),
    };
    let Err(fault) = outcome else { return ExitCode::SUCCESS };
    if arguments.foreground || arguments.open.is_some() {
        let _no_terminal = writeln!(io::stderr(), "{fault}");
    } else {
        tracing::error!("{fault}");
        process::report(&Startup::Failed { message: fault.message });
    }
    ExitCode::from(2)
}

fn live(arguments: &Arguments, page: &'static Dir<'static>) -> Result<(), Fault> {
    let cannot_start = |error: io::Error| Fault::failed(format!("The hub cannot start: {error}"));
    let paths = StatePaths::locate()?;
    if !arguments.foreground {
        process::detach().map_err(cannot_start)?;
    }
    process::allow_many_files();
    let Some(lock) = Lock::acquire(&paths)? else {
        if arguments.foreground {
            return Err(Fault::conflict("A hub is already running. `markdown-mcp stop` ends it."));
        }
        process::report(&Startup::AlreadyRunning);
        return Ok(());
    };
    log::start((!arguments.foreground).then(|| paths.log()));

    // Engine and disk work runs on the blocking threads, which come and go.
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(2).enable_all().build().map_err(cannot_start)?;
    let outcome = runtime.block_on(serve(arguments, paths, &lock, page));
    // The exit itself frees the lock and closes the sockets, so whoever sees either knows that we
    // are gone. Nor does it wait for a slow document.
    std::mem::forget((runtime, lock));
    outcome
}

async fn serve(
    arguments: &Arguments,
    paths: StatePaths,
    lock: &Lock,
    page: &'static Dir<'static>,
) -> Result<(), Fault> {
    let hub = Hub::new(Services::start(paths)?, page)?;
    let listener = socket::listen(&hub.services.paths)?;
    let signalled = process::signalled()
        .map_err(|error| Fault::failed(format!("The hub cannot listen for signals: {error}")))?;
    let overrides = Overrides { host: arguments.host.clone(), port: arguments.port };
    let site = hub.server.start(&hub, &overrides)?;
    let accepting = tokio::spawn(socket::serve(Arc::clone(&hub), listener));
    tokio::spawn(browser::attend(Arc::clone(&hub)));
    if arguments.foreground {
        tracing::info!("Open {}", site.link(&Landing::Anywhere));
    } else {
        process::report(&Startup::Ready);
    }
    tracing::info!("Hub {} listens on {}", shared::VERSION, site.address);

    let _watches = end_if_displaced(&hub, lock);
    let mut exit = hub.exit.subscribe();
    let reason = tokio::select! {
        reason = ended(&mut exit) => reason,
        () = signalled => Exit::Signalled,
        () = usage::unused(&hub), if !arguments.foreground => Exit::Unused,
    };
    drop(exit);
    accepting.abort();
    shut_down(&hub, lock, reason).await
}

/// Without its lock a hub would have a twin, and without its socket nobody could reach it. Its
/// bridges start a new one, which makes the state directory again.
fn end_if_displaced(hub: &Arc<Hub>, lock: &Lock) -> Vec<Watch> {
    let paths = &hub.services.paths;
    let socket = cfg!(unix).then(|| (paths.socket().to_owned(), Identity::of(paths.socket())));
    let vital = socket.into_iter().chain([(paths.lock(), lock.identity)]);
    vital
        .map(|(path, identity)| {
            let ending = Arc::clone(hub);
            hub.services.watcher.watch(&path.clone(), move || {
                if identity.is_none() || Identity::of(&path) != identity {
                    ending.end(Exit::Displaced);
                }
            })
        })
        .collect()
}

async fn shut_down(hub: &Hub, lock: &Lock, reason: Exit) -> Result<(), Fault> {
    /// For connections to pass on that the hub was stopped.
    const FAREWELLS: Duration = Duration::from_millis(250);

    tracing::info!("The hub ends: {reason:?}");
    hub.end(reason);
    let paths = &hub.services.paths;
    let holds_lock = Identity::of(&paths.lock()) == lock.identity;
    if holds_lock && cfg!(unix) {
        let _already_gone = fs::remove_file(paths.socket());
    }
    let _a_bridge_is_stuck = tokio::time::timeout(FAREWELLS, hub.exit.closed()).await;
    tokio::task::block_in_place(|| hub.library.flush());
    if holds_lock {
        let _already_gone = fs::remove_file(paths.hub_record());
    }
    if reason == Exit::Displaced {
        let root = paths.root().display();
        return Err(Fault::failed(format!("The hub ends: its files in {root} were deleted.")));
    }
    Ok(())
}
