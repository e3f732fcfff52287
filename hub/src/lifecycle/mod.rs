//! From the start of the process to its exit.

mod lock;
mod log;
mod memory;
mod process;
mod tenancy;
mod usage;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use include_dir::Dir;
use shared::Fault;
use shared::paths::StatePaths;
use shared::wire::Startup;

use self::lock::Lock;
pub use self::memory::release_free_memory;
pub use self::process::is_alive;
use self::tenancy::Tenancy;
use crate::hub::{Exit, Hub, ended};
use crate::services::Services;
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
    memory::share_arenas();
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
    let outcome = runtime.block_on(serve(arguments, paths, lock, page));
    // Dropping it would wait for a slow document, and close the sockets before we are gone.
    std::mem::forget(runtime);
    outcome
}

async fn serve(
    arguments: &Arguments,
    paths: StatePaths,
    lock: Lock,
    page: &'static Dir<'static>,
) -> Result<(), Fault> {
    let hub = Hub::new(Services::start(paths)?, page)?;
    let signalled = process::signalled()
        .map_err(|error| Fault::failed(format!("The hub cannot listen for signals: {error}")))?;
    let listener = socket::listen(&hub.services.paths)?;
    let overrides = Overrides { host: arguments.host.clone(), port: arguments.port };
    let site = hub.server.start(&hub, &overrides)?;
    let mut tenancy = Tenancy::begin(&hub, lock, listener);
    tokio::spawn(browser::attend(Arc::clone(&hub)));
    if arguments.foreground {
        tracing::info!("Open {}", site.link(&Landing::Anywhere));
    } else {
        process::report(&Startup::Ready);
    }
    tracing::info!("Hub {} listens on {}", shared::VERSION, site.address);

    let mut exit = hub.exit.subscribe();
    let reason = tokio::select! {
        reason = ended(&mut exit) => reason,
        () = signalled => Exit::Signalled,
        () = usage::unused(&hub), if !arguments.foreground => Exit::Unused,
        fault = tenancy.defend(&hub) => return Err(fault),
    };
    drop(exit);
    tracing::info!("The hub ends: {reason:?}");
    hub.end(reason);
    tenancy.end(&hub).await;
    Ok(())
}
