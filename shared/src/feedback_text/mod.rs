//! [`Feedback`] in words, for an agent.
//!
//! Only the first word of a text is its verdict. Whatever a document or a person wrote stands on
//! indented lines or between quotation marks, so it can never take that place.

mod details;
mod paging;
mod quoting;
#[cfg(test)]
mod tests;

pub use details::details;
pub use paging::pages;
pub use quoting::one_line;

use crate::wire::{Channel, Feedback, RoundStatus};

/// The whole feedback as one text, for a person to paste or a command to print.
pub fn prompt(feedback: &Feedback) -> String {
    format!("{}\n{}", headline(feedback), details(feedback)).trim_end().to_owned() + "\n"
}

/// The verdict on the text that the file holds now, unless a later round has put it in question.
pub fn standing(feedback: &Feedback) -> Standing {
    match &feedback.round {
        Some(round) if round.status == RoundStatus::Approved && feedback.approved => {
            Standing::Approved
        }
        Some(round) if round.status == RoundStatus::ChangesRequested && !round.stale => {
            Standing::ChangesRequested
        }
        _ => Standing::Pending,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Pending,
    Approved,
    ChangesRequested,
}

/// One line that starts with `pending`, `approved` or `changes_requested`.
pub fn headline(feedback: &Feedback) -> String {
    let path = one_line(&feedback.path.to_string_lossy());
    let Some(round) = &feedback.round else {
        return format!("pending: no review of {path} has been asked for.");
    };
    let number = round.number;
    let via = match round.channel {
        Some(Channel::Http) => " The verdict came over HTTP, not from the page.",
        Some(Channel::Socket) => " The verdict came over the local socket, not from the page.",
        Some(Channel::Page) | None => "",
    };
    match (standing(feedback), round.status) {
        (Standing::Approved, _) => format!("approved: round {number} of {path}.{via}"),
        (Standing::ChangesRequested, _) => {
            format!("changes_requested: round {number} of {path}.{via}")
        }
        (_, RoundStatus::Pending) => {
            format!("pending: round {number} of {path} has no verdict yet.")
        }
        (_, RoundStatus::Dismissed) => {
            format!("pending: the person dismissed round {number} of {path} without a verdict.")
        }
        _ => format!("pending: {path} has changed since the verdict of round {number}."),
    }
}
