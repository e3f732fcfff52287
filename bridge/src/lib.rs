//! The MCP server and the command line. Both word what the hub decides; neither parses Markdown.

mod cli;
mod commands;
mod doctor;
mod hook;
mod input;
mod link;
mod mcp;
mod output;
mod setup;
mod user_path;
mod wording;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use shared::wire::Opening;

use cli::{Cli, Task};
use commands::{file, hub, preview};

/// The name of the server, and of its entry in every client's configuration.
const SERVER_NAME: &str = "markdown-mcp";

pub fn run() -> ExitCode {
    // To Claude Code a hook's exit code is a decision, so no failure may show in it.
    if std::env::args_os().nth(1).is_some_and(|first| first == "hook") {
        let _ = std::panic::catch_unwind(parse_and_run);
        return ExitCode::SUCCESS;
    }
    ExitCode::from(parse_and_run() as u8)
}

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    /// Not approved, or not wholly applied.
    No = 1,
    Error = 2,
}

impl Exit {
    fn success_if(condition: bool) -> Self {
        if condition { Self::Success } else { Self::No }
    }
}

fn parse_and_run() -> Exit {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { Exit::Error } else { Exit::Success };
        }
    };
    // A reader that has had enough is no failure, but neither is it an approval.
    let when_unread = match cli.command {
        Some(Task::Review { .. } | Task::Apply { .. }) => Exit::Error,
        _ => Exit::Success,
    };
    block_on(dispatch(cli)).unwrap_or_else(|error| {
        if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
            return when_unread;
        }
        eprintln!("markdown-mcp: {error:#}");
        Exit::Error
    })
}

fn block_on(work: impl Future<Output = Result<Exit>>) -> Result<Exit> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // A plain drop would wait for the thread that is reading standard input.
    runtime.shutdown_background();
    outcome
}

async fn dispatch(cli: Cli) -> Result<Exit> {
    let opening = |no_open| if no_open { Opening::Never } else { Opening::Now };
    match cli.command {
        None if cli.once => preview::once(cli.paths, opening(cli.no_open)).await,
        None if !cli.paths.is_empty() => {
            preview::until_interrupted(cli.paths, opening(cli.no_open)).await
        }
        None => {
            if io::stdin().is_terminal() {
                eprintln!("Serving MCP on standard input. For the commands, see --help.");
            }
            mcp::serve(cli.tools).await.map(|()| Exit::Success)
        }
        Some(Task::Review { file, note, no_open, json }) => {
            file::review(&file.path, note, opening(no_open), json).await
        }
        Some(Task::Feedback { file, json }) => file::feedback(&file.path, json).await,
        Some(Task::Check(file)) => file::check(&file.path).await,
        Some(Task::Export { file, format }) => file::export(&file.path, format).await,
        Some(Task::Apply { batch, root, dry_run }) => file::apply(&batch, root, dry_run).await,
        Some(Task::Forget(file)) => file::forget(&file.path).await,
        Some(Task::Setup(options)) => setup::run(&options),
        Some(Task::Hook) => hook::serve().await.map(|()| Exit::Success),
        Some(Task::Doctor) => doctor::run().await,
        Some(Task::Status { json }) => hub::status(json).await,
        Some(Task::Stop) => hub::stop().await,
        Some(Task::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), SERVER_NAME, &mut script);
            output::print(&String::from_utf8(script)?)?;
            Ok(Exit::Success)
        }
    }
}
