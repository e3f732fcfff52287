//! Results as an agent reads them, through a tool or through the hook.

use shared::Fault;
use shared::feedback_text::{self, Standing, one_line};
use shared::limits::RESULT_PAGE_BYTES;
use shared::wire::{Feedback, Preview, ThreadStatus};

/// Leaves room for the lines round it. Those vary by tool, and the cuts between pages must not.
const DETAIL_PAGE_BYTES: usize = RESULT_PAGE_BYTES - 1_500;
const CONTENTS_PAGE_BYTES: usize = RESULT_PAGE_BYTES - 100;

pub struct Page {
    pub text: String,
    pub count: usize,
}

/// The headline, then `guidance`, then one page of the details. Pages count from 1.
pub fn feedback_page(feedback: &Feedback, guidance: &str, number: usize) -> Result<Page, Fault> {
    let details = feedback_text::details(feedback);
    let page = page(&details, DETAIL_PAGE_BYTES, number, "get_feedback")?;
    let head = format!("{}\n{guidance}", feedback_text::headline(feedback));
    let text = format!("{}\n\n{}", head.trim_end(), page.text).trim_end().to_owned();
    Ok(Page { text, ..page })
}

pub fn contents_page(contents: &str, number: usize) -> Result<String, Fault> {
    Ok(page(contents, CONTENTS_PAGE_BYTES, number, "get_md_contents")?.text)
}

/// What to do about a verdict; nothing if there is none.
pub fn next_step(feedback: &Feedback) -> &'static str {
    let has_threads = feedback.threads.iter().any(|thread| thread.status == ThreadStatus::Open);
    match (feedback_text::standing(feedback), has_threads) {
        (Standing::Pending, _) => "",
        (Standing::Approved, false) => "Go ahead.",
        (Standing::Approved, true) => "Go ahead, and take the comments below into account.",
        (Standing::ChangesRequested, false) => "Revise the file, then call review_markdown again.",
        (Standing::ChangesRequested, true) => {
            "Revise the file, answer each thread with reply_to_comment, then call review_markdown again."
        }
    }
}

/// Where the person finds the page. The URL ends its line, so that nothing sticks to it.
pub fn link(preview: &Preview) -> String {
    let advice = preview.advice.as_deref().map(|advice| format!("\n{advice}")).unwrap_or_default();
    format!("Page: {}{advice}", preview.url)
}

pub fn previewing(preview: &Preview) -> String {
    let path = one_line(&preview.path.to_string_lossy());
    let state = if preview.exists { "" } else { " (not written yet; it appears when it is)" };
    format!("Previewing {path}{state}\n{}", link(preview))
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn page(text: &str, limit: usize, number: usize, tool: &str) -> Result<Page, Fault> {
    let pages = feedback_text::pages(text, limit);
    let count = pages.len();
    let Some(page) = number.checked_sub(1).and_then(|index| pages.get(index)) else {
        return Err(Fault::invalid(format!(
            "There is no page {number}: pages go from 1 to {count}."
        )));
    };
    let footer = match count {
        1 => String::new(),
        _ if number == count => format!("\n[Page {number} of {count}.]"),
        _ => {
            format!("\n[Page {number} of {count}. Call {tool} with page={} for more.]", number + 1)
        }
    };
    Ok(Page { text: format!("{page}{footer}"), count })
}
