//! `markdown-mcp PATH…`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shared::wire::{Action, Answer, Command, Opening};

use super::file::until_over;
use crate::link::{Link, unexpected_answer};
use crate::output::print_line;
use crate::{Exit, wording};

/// `--once` opens a tab and a round for each file.
const MOST_FILES_AT_ONCE: usize = 100;

pub async fn until_interrupted(paths: Vec<PathBuf>, open: Opening) -> Result<Exit> {
    // A mistyped command arrives here, as a path.
    for path in &paths {
        ensure!(
            path.exists() || path.extension().is_some(),
            "{} is no command, folder or Markdown file. See `markdown-mcp --help`.",
            path.file_name().unwrap_or_default().display()
        );
    }
    let link = Link::open();
    let shown = async {
        for (path, open) in paths.into_iter().zip(first_only(open)) {
            let command = if path.is_dir() {
                Command::OpenFolder { path, open }
            } else {
                Command::Scope { path, open }
            };
            print_line(&wording::previewing(&link.preview(command).await?))?;
        }
        eprintln!("Press Ctrl+C to stop.");
        link.stopped().await;
        eprintln!("The hub was stopped.");
        anyhow::Ok(())
    };
    tokio::select! {
        biased;
        interrupt = tokio::signal::ctrl_c() => interrupt?,
        outcome = shown => outcome?,
    }
    Ok(Exit::Success)
}

/// Succeeds whatever the verdicts are, since scripts read those from the sidecars.
pub async fn once(paths: Vec<PathBuf>, open: Opening) -> Result<Exit> {
    let link = Link::open();
    let files = files_in(&link, paths).await?;
    let mut waits = tokio::task::JoinSet::new();
    for (path, open) in files.iter().cloned().zip(first_only(open)) {
        let asked = link.ask_for_review(&path, None, open).await?;
        print_line(&wording::previewing(&asked.preview))?;
        let link = link.clone();
        waits.spawn(async move { until_over(&link, &path, asked).await });
    }
    eprintln!("Waiting for a verdict on {}.", wording::counted(files.len(), "file"));
    while let Some(finished) = waits.join_next().await {
        finished??;
    }
    for path in &files {
        let Answer::Sidecar { path } = link.act(path, Action::WriteSidecar).await? else {
            return Err(unexpected_answer().into());
        };
        print_line(&path.to_string_lossy())?;
    }
    Ok(Exit::Success)
}

/// One window shows them all.
fn first_only(open: Opening) -> impl Iterator<Item = Opening> {
    [open].into_iter().chain(std::iter::repeat(Opening::Never))
}

async fn files_in(link: &Link, paths: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let (mut folders, mut files): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| path.is_dir());
    for folder in &mut folders {
        let command = Command::OpenFolder { path: folder.clone(), open: Opening::Never };
        *folder = link.preview(command).await?.path;
    }
    while let Some(path) = folders.pop() {
        let Answer::Folder { entries } = link.call(Command::ListFolder { path }).await? else {
            return Err(unexpected_answer().into());
        };
        for entry in entries {
            if entry.is_folder { &mut folders } else { &mut files }.push(entry.path);
        }
        ensure!(
            files.len() <= MOST_FILES_AT_ONCE,
            "--once reviews at most {MOST_FILES_AT_ONCE} files of a folder. Name the ones you mean."
        );
    }
    ensure!(!files.is_empty(), "There is no Markdown file to review.");
    Ok(files)
}
