//! `doctor`: follows the chain from this program to the page, then looks at each client.

mod clients;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use shared::VERSION;
use shared::paths::{StatePaths, write_private};
use shared::settings::{Settings, bind_address};
use shared::wire::{Action, Command, HubStatus, Opening};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::Exit;
use crate::link::{Link, hub_executable, own_executable};
use crate::output::print_line;
use crate::wording::counted;

pub async fn run() -> Result<Exit> {
    let mut report = Report::default();
    check_chain(&mut report).await;
    clients::check(&mut report);
    report.lines.push(match report.failures {
        0 => "\nNothing is broken.".to_owned(),
        failures => format!("\n{} to mend.", counted(failures, "problem")),
    });
    print_line(&report.lines.join("\n"))?;
    Ok(if report.failures == 0 { Exit::Success } else { Exit::Error })
}

#[derive(Default)]
struct Report {
    lines: Vec<String>,
    failures: usize,
}

impl Report {
    fn ok(&mut self, subject: &str, finding: &str) {
        self.lines.push(format!("ok    {subject}: {finding}"));
    }

    fn note(&mut self, subject: &str, finding: &str) {
        self.lines.push(format!("note  {subject}: {finding}"));
    }

    /// Reports a failure with its remedy. `None` tells later checks that they cannot run.
    fn require<T>(&mut self, subject: &str, outcome: Result<T>, remedy: &str) -> Option<T> {
        if let Err(error) = &outcome {
            self.failures += 1;
            self.lines.push(format!("FAIL  {subject}: {error:#}\n      Fix: {remedy}"));
        }
        outcome.ok()
    }
}

async fn check_chain(report: &mut Report) -> Option<()> {
    let remedy = "install again, so that both executables are in one folder.";
    let installed = report.require("executables", executables(), remedy);
    installed.inspect(|found| report.ok("executables", found));

    let remedy = "make it a folder that you own, or set MARKDOWN_MCP_HOME to one.";
    let paths = report.require("state", StatePaths::locate().map_err(Into::into), remedy)?;
    report.ok("state", &paths.root().to_string_lossy());

    let settings = Settings::load(&paths.settings()).map_err(Into::into);
    let remedy = "correct the file, or delete it to get the defaults.";
    let settings = report.require("settings", settings, remedy)?;
    report.ok("settings", if settings.is_some() { "readable" } else { "the defaults" });

    let link = Link::open();
    let remedy = format!("read {}, or run `markdown-mcp-hub --foreground`.", paths.log().display());
    let status = report.require("hub", link.status().await.map_err(Into::into), &remedy)?;
    report.ok("hub", &format!("version {}, process {}", status.version, status.pid));
    for notice in &status.notices {
        report.note("hub", notice);
    }

    let advice = report.require("documents", show_a_document(&link, &paths).await, &remedy)?;
    report.ok("documents", "a test file was read, stored and erased");

    let page = tokio::time::timeout(Duration::from_secs(10), fetch_page(&status)).await;
    let page = page.unwrap_or_else(|late| Err(late.into()));
    let page = page.with_context(|| format!("port {} does not serve it", status.port));
    report.require("page", page, "check bindHost in settings.json, and any firewall.")?;
    report.ok("page", &status.url);

    match advice {
        Some(advice) => report.note("browser", &advice),
        None => report.ok("browser", "one can be opened"),
    }
    Some(())
}

fn executables() -> Result<String> {
    let hub = hub_executable()?;
    ensure!(hub.is_file(), "{} is missing", hub.display());
    Ok(format!("{} {VERSION}, with its hub", own_executable()?.display()))
}

/// Returns why no browser can open, if none can.
async fn show_a_document(link: &Link, paths: &StatePaths) -> Result<Option<String>> {
    const TEXT: &str = "# Doctor\n";

    let path = paths.plans().join(format!("doctor-{}.md", std::process::id()));
    std::fs::create_dir_all(paths.plans())?;
    write_private(&path, TEXT.as_bytes())?;
    let preview = link.preview(Command::Scope { path: path.clone(), open: Opening::Never }).await;
    let text = link.text(&path, Action::Source { revision: None }).await;
    let forgotten = link.call(Command::Forget { path: path.clone() }).await;
    std::fs::remove_file(&path)?;
    let advice = preview?.advice;
    ensure!(text? == TEXT, "the hub read other text than was written");
    forgotten?;
    Ok(advice)
}

async fn fetch_page(status: &HubStatus) -> Result<()> {
    let bound = bind_address(&status.host)?;
    let mut stream = if bound.is_unspecified() {
        TcpStream::connect(("localhost", status.port)).await?
    } else {
        TcpStream::connect((bound, status.port)).await?
    };
    let request = format!("GET / HTTP/1.1\r\nHost: {}\r\n\r\n", stream.peer_addr()?);
    stream.write_all(request.as_bytes()).await?;
    let mut answer = [0; 12];
    stream.read_exact(&mut answer).await?;
    ensure!(&answer == b"HTTP/1.1 200", "it answered {}", answer.escape_ascii());
    Ok(())
}
