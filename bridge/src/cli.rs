//! The command line's grammar and help.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use shared::wire::ExportFormat;

use crate::mcp::ToolSet;
use crate::setup::Client;
use crate::user_path;

const EXAMPLES: &str = "\
Examples:
  markdown-mcp setup              Register with the agent clients on this machine
  markdown-mcp plan.md docs/      Preview a file and a folder until Ctrl+C
  markdown-mcp review plan.md     Wait for a verdict and print it
  markdown-mcp check plan.md      Succeed only if this very text was approved

Exit codes: 0 success or approved, 1 not approved, 2 error.";

/// Live Markdown preview and plan review for coding agents.
///
/// With no path and no command, serves MCP on standard input and output.
#[derive(Parser)]
#[command(name = "markdown-mcp", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Cli {
    /// Files or folders to preview
    #[arg(value_name = "PATH", value_parser = path(), value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Print the URL, but open no browser
    #[arg(long, requires = "paths")]
    pub no_open: bool,
    /// Wait until every file has a verdict, then write the sidecars and print their paths
    #[arg(long, requires = "paths")]
    pub once: bool,
    /// The tools that the MCP server offers
    #[arg(long, value_enum, default_value_t, value_name = "SET", conflicts_with = "paths")]
    pub tools: ToolSet,
    #[command(subcommand)]
    pub command: Option<Task>,
}

#[derive(Subcommand)]
pub enum Task {
    /// Ask for a review, wait for the verdict and print it
    #[command(after_help = "Example:\n  markdown-mcp review plan.md && ./deploy")]
    Review {
        #[command(flatten)]
        file: File,
        /// Tell the reviewer what to look at
        #[arg(long)]
        note: Option<String>,
        /// Print the URL, but open no browser
        #[arg(long)]
        no_open: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the verdict, the open threads and what is broken
    #[command(after_help = "Example:\n  markdown-mcp feedback plan.md --json")]
    Feedback {
        #[command(flatten)]
        file: File,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Succeed only if this very text was approved
    #[command(after_help = "Example:\n  markdown-mcp check plan.md && git commit")]
    Check(File),
    /// Write a file or its review to standard output, in another format
    #[command(after_help = "Example:\n  markdown-mcp export plan.md --format html > plan.html")]
    Export {
        #[command(flatten)]
        file: File,
        /// `final` accepts every tracked change, and `original` rejects them
        #[arg(long, value_parser = export_format())]
        format: ExportFormat,
    },
    /// Apply a JSONL batch of edits; exits 1 if some could not be located
    #[command(after_help = "Example:\n  markdown-mcp apply edits.jsonl --dry-run")]
    Apply {
        /// The batch, or - for standard input
        #[arg(value_name = "EDITS.jsonl")]
        batch: PathBuf,
        /// Refuse files outside this folder
        #[arg(long, default_value = ".", value_parser = path(), value_hint = ValueHint::DirPath)]
        root: PathBuf,
        /// Report, but write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Register the server and its skill with agent clients
    #[command(after_help = "Examples:\n  markdown-mcp setup\n  \
        markdown-mcp setup claude-code --auto-preview\n  markdown-mcp setup codex cursor --project")]
    Setup(SetupOptions),
    /// Serve a Claude Code hook, given on standard input; always exits 0
    Hook,
    /// Check everything from the clients to the page, and say how to mend it
    Doctor,
    /// Show the hub, its files and a fresh link to the page
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Stop the hub, until an agent or a command needs it again
    Stop,
    /// Erase the history, threads and verdicts stored about a file
    Forget(File),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(markdown-mcp completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct File {
    /// A Markdown file
    #[arg(value_name = "FILE", value_parser = path(), value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
}

#[derive(Args)]
pub struct SetupOptions {
    /// By default, those found on this machine
    #[arg(value_name = "CLIENT")]
    pub clients: Vec<Client>,
    /// Write to the project in the working directory, not to the user's configuration
    #[arg(long)]
    pub project: bool,
    /// Say what would change, but change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take out what setup added
    #[arg(long)]
    pub remove: bool,
    /// Preview every Markdown file that Claude Code writes or edits
    #[arg(long, conflicts_with = "remove")]
    pub auto_preview: bool,
}

fn path() -> ValueParser {
    ValueParser::new(|written: &str| user_path::resolve(written, None))
}

fn export_format() -> impl TypedValueParser<Value = ExportFormat> {
    let names = [
        "report", "inline", "json", "sarif", "sidecar", "jsonl", "html", "final", "original",
        "prompt",
    ];
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
