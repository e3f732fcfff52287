//! Commands on the review and the text of files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use shared::feedback_text::{self, Standing, one_line};
use shared::wire::{Action, Answer, Command, ExportFormat, Feedback, Opening};

use crate::input::read_text;
use crate::link::{Link, Receipt, Reviewed, unexpected_answer};
use crate::output::{print, print_json, print_line};
use crate::{Exit, wording};

pub async fn review(path: &Path, note: Option<String>, open: Opening, json: bool) -> Result<Exit> {
    let link = Link::open();
    let asked = link.ask_for_review(path, note, open).await?;
    if !asked.is_over() {
        let page = wording::link(&asked.preview);
        eprintln!("Waiting for a review of {}\n{page}", asked.preview.path.display());
        // The last verdict may have come while nobody was waiting.
        if asked.feedback.earlier_round.is_some() {
            eprintln!("\n{}", feedback_text::details(&asked.feedback));
            link.acknowledge(Receipt::of(&asked.feedback, true)).await;
        }
    }
    let feedback = until_over(&link, path, asked).await?.feedback;
    print_feedback(&feedback, json)?;
    link.acknowledge(Receipt::of(&feedback, true)).await;
    Ok(Exit::success_if(feedback_text::standing(&feedback) == Standing::Approved))
}

/// Waits for as long as the person takes.
pub async fn until_over(link: &Link, path: &Path, mut reviewed: Reviewed) -> Result<Reviewed> {
    while !reviewed.is_over() {
        reviewed = link.await_verdict(path, Duration::from_secs(60)).await?;
    }
    Ok(reviewed)
}

/// Marks nothing as delivered: the person may be the one who is looking.
pub async fn feedback(path: &Path, json: bool) -> Result<Exit> {
    print_feedback(&Link::open().feedback(path).await?, json)?;
    Ok(Exit::Success)
}

pub async fn check(path: &Path) -> Result<Exit> {
    let feedback = Link::open().feedback(path).await?;
    let finding = if feedback.approved {
        format!("approved: this text of {}", one_line(&feedback.path.to_string_lossy()))
    } else {
        feedback_text::headline(&feedback)
    };
    // The exit code is the answer, whether or not anybody reads this.
    let _ = print_line(&finding);
    Ok(Exit::success_if(feedback.approved))
}

pub async fn export(path: &Path, format: ExportFormat) -> Result<Exit> {
    print(&Link::open().text(path, Action::Export { format }).await?)?;
    Ok(Exit::Success)
}

pub async fn apply(source: &Path, root: PathBuf, dry_run: bool) -> Result<Exit> {
    let batch = if source == Path::new("-") {
        read_text(std::io::stdin()).context("Cannot read the batch from standard input")?
    } else {
        let batch = std::fs::File::open(source).map_err(Into::into).and_then(read_text);
        batch.with_context(|| format!("Cannot read {}", source.display()))?
    };
    let answer = Link::open().call(Command::Apply { batch, root, dry_run }).await?;
    let Answer::Applied { report, complete } = answer else {
        return Err(unexpected_answer().into());
    };
    print_line(&report)?;
    Ok(Exit::success_if(complete))
}

pub async fn forget(path: &Path) -> Result<Exit> {
    Link::open().call(Command::Forget { path: path.to_owned() }).await?;
    print_line(&format!("Erased what was stored about {}", path.display()))?;
    Ok(Exit::Success)
}

fn print_feedback(feedback: &Feedback, json: bool) -> std::io::Result<()> {
    if json { print_json(feedback) } else { print(&feedback_text::prompt(feedback)) }
}
