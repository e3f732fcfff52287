//! The two exports that are Markdown: a report on the review, and the source with its comments.

use shared::wire::{AnchorState, ByteRange, Feedback, ThreadReport, ThreadStatus};

use super::{file_name, open_threads, wording};
use crate::document::Document;
use crate::document::lines::{line_end, line_start};
use crate::formats::ranges::Ranges;
use crate::formats::{end_of_block, name_of};
use crate::source::{replace_ranges, with_line_endings_of};

pub fn report(feedback: &Feedback) -> String {
    let (total, open) = (feedback.threads.len(), open_threads(feedback).count());
    let mut report = format!(
        "# Review Report: {}\n\n## Summary\n\n- Total: {total}\n- Open: {open}\n- Resolved: {}\n",
        one_line(&file_name(feedback)),
        total - open
    );
    if let Some(round) = &feedback.round {
        report +=
            &format!("- Round {}: {}\n", round.number, name_of(round.status).replace('_', " "));
        report.extend(round.note.iter().map(|note| format!("- Note: {}\n", lines(note, "  "))));
    }
    report += "\n## Sections\n\n| Section | Level | Status |\n|---|---|---|\n";
    for section in &feedback.sections {
        let (heading, status) = (one_line(&section.heading), name_of(section.status));
        report += &format!("| {heading} | {} | {status} |\n", section.level);
    }
    report += "\n## Annotations\n";
    report.extend(feedback.threads.iter().map(annotation));
    report
}

/// Each comment follows the line on which its text starts. Where a comment would break the block,
/// or become part of it, it follows the block.
pub fn inline(document: &Document, feedback: &Feedback) -> String {
    let (text, blocks) = (document.text(), document.blocks());
    let line_break = with_line_endings_of(text, "\n");
    // Threads come in the order of the text, so the search for a line's end is seldom repeated.
    let (mut last_line, mut margin) = (ByteRange::default(), String::new());
    let literals = Ranges::new(document.literal_ranges());
    let mut place = |thread: &ThreadReport| {
        let Some(range) = thread.range else { return (text.trim_end().len(), String::new()) };
        let index = blocks.partition_point(|block| block.source.end <= range.start);
        let is_prose = blocks.get(index).is_none_or(|block| {
            let html = block.html();
            ["<p>", "<ul>", "<ol", "<blockquote>"].iter().any(|tag| html.starts_with(tag))
                && !["<pre", "<table", "data-math=\"display"].iter().any(|it| html.contains(it))
        });
        if !is_prose {
            return (end_of_block(document, range.start), String::new());
        }
        if !last_line.contains((range.start..range.start + 1).into()) {
            last_line = (range.start..line_end(text, range.start)).into();
            margin = margin_of(&text[line_start(text, range.start)..]);
            while let Some(literal) = literals.cut_at(last_line.end) {
                last_line.end = line_end(text, literal.end);
            }
        }
        (last_line.end, margin.clone())
    };
    let open_fence = document.unclosed_fence();
    let mut comments: Vec<(ByteRange, String)> = (feedback.threads.iter())
        .map(|thread| match (place(thread), open_fence) {
            // Nothing can follow a fence that is never closed.
            ((at, _), Some(fence)) if at > fence.start => {
                let at = blocks.last().map_or(0, |block| block.source.start).min(fence.start);
                let at = line_start(text, at);
                ((at..at).into(), format!("{}{line_break}", comment(thread)))
            }
            ((at, margin), _) => {
                ((at..at).into(), format!("{line_break}{margin}{}", comment(thread)))
            }
        })
        .collect();
    comments.sort_by_key(|(at, _)| *at);
    replace_ranges(text, comments)
}

/// What keeps a new line inside the quotes and list items that `line` is in.
fn margin_of(line: &str) -> String {
    let mut rest = line.trim_start_matches('\u{FEFF}');
    let mut margin = String::new();
    loop {
        let inner = rest.trim_start_matches([' ', '\t', '>']);
        margin += &rest[..rest.len() - inner.len()];
        let number = inner.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers: &[char] = if number == inner { &['-', '+', '*'] } else { &['.', ')'] };
        match number.strip_prefix(markers).filter(|after| after.starts_with([' ', '\t'])) {
            Some(after) => rest = after,
            None => return margin,
        }
        margin += &" ".repeat(inner.len() - rest.len());
    }
}

fn comment(thread: &ThreadReport) -> String {
    let resolved = thread.status == ThreadStatus::Resolved;
    let words = wording(thread).split_whitespace().collect::<Vec<_>>().join(" ");
    format!(
        "<!-- {}[{}] {} -->",
        if resolved { "[RESOLVED] " } else { "" },
        name_of(thread.tag),
        words.replace('<', "&lt;").replace('>', "&gt;")
    )
}

fn annotation(thread: &ThreadReport) -> String {
    const TITLE_CHARACTERS: usize = 80;
    let quote = thread.quote.as_deref();
    let title: String = quote.unwrap_or("Whole document").chars().take(TITLE_CHARACTERS).collect();
    let (tag, status) = (name_of(thread.tag), name_of(thread.status));
    let mut entry = format!("\n### [{tag}] {} ({status})\n\n", one_line(&title));
    entry.extend(quote.map(|quote| format!("> {}\n\n", lines(quote, "> "))));
    entry += &format!("**Comment:** {}\n\n", lines(&wording(thread), ""));
    entry += &format!("**Author:** {}\n", one_line(&thread.author));
    match (thread.line, thread.anchor) {
        (Some(line), AnchorState::Changed) => {
            entry += &format!("\n**Line:** {line}, since changed\n")
        }
        (Some(line), _) => entry += &format!("\n**Line:** {line}\n"),
        (None, _) if quote.is_some() => entry += "\n**Line:** no longer in the text\n",
        (None, _) => {}
    }
    if !thread.replies.is_empty() {
        entry += "\n**Replies:**\n\n";
    }
    for reply in &thread.replies {
        entry += &format!("- {}: {}\n", one_line(&reply.author), lines(&reply.comment, "  "));
    }
    entry
}

fn one_line(text: &str) -> String {
    escaped(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Joined by hard line breaks, each later line after `prefix`.
fn lines(text: &str, prefix: &str) -> String {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.map(escaped).collect::<Vec<_>>().join(&format!("\\\n{prefix}"))
}

/// Escapes what Markdown would act on, and no more, so that the report also reads well unrendered.
fn escaped(line: &str) -> String {
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut result = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let opens_block = match character {
            '-' | '+' | '=' | ':' => at == 0,
            '.' | ')' => at == digits && digits > 0,
            _ => false,
        };
        match character {
            // Some Markdown readers do not honour a backslash before these.
            '<' => result += "&lt;",
            '&' => result += "&amp;",
            _ if opens_block || "\\`*_[]>|~$#{".contains(character) => {
                result.extend(['\\', character])
            }
            _ => result.push(character),
        }
    }
    result
}
