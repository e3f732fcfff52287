//! A file as an agent reads it: the body with its marks and anchors, then the threads.

use shared::wire::{ByteRange, ThreadReport};

use super::body::Body;
use super::{excerpt, name_of};
use crate::document::Document;
use crate::markup::ThreadMarkupKind;
use crate::source::replace_ranges;

pub fn contents(document: &Document, threads: &[ThreadReport]) -> String {
    let body = Body::of(document);
    let shown_end = body.limit.as_ref().map_or(body.range.end, |limit| limit.end);
    let mut result = without_payloads(document, (body.range.start..shown_end).into());
    let hidden = document.without_thread_markup((shown_end..body.range.end).into());
    if let Some(limit) = body.limit.filter(|_| !hidden.trim().is_empty()) {
        let lines = limit.lines;
        result = format!(
            "{}\n\n[Truncated: reviewer.max_lines limits this review to the first {lines} lines.]\n",
            result.trim_end()
        );
    }
    let is_shown = |thread: &&ThreadReport| thread.range.is_none_or(|at| at.start <= shown_end);
    let summaries: Vec<String> = threads.iter().filter(is_shown).map(summary).collect();
    if summaries.is_empty() {
        return result;
    }
    format!("{}\n\n---\n### Comments & Threads:\n\n{}", result.trim_end(), summaries.join("\n"))
}

fn without_payloads(document: &Document, shown: ByteRange) -> String {
    let payloads = (document.thread_markup().iter())
        .filter(|markup| markup.kind == ThreadMarkupKind::Payload && shown.contains(markup.source))
        .map(|markup| (markup.source.start - shown.start..markup.source.end - shown.start).into());
    replace_ranges(&document.text()[shown.bytes()], payloads.map(|range| (range, "")))
}

fn summary(thread: &ThreadReport) -> String {
    let mut result =
        format!("Thread [{}] ({}):\n", thread.id, name_of(thread.status).to_uppercase());
    let first = (!thread.comment.is_empty()).then_some((&thread.author, &thread.comment));
    let replies = thread.replies.iter().map(|reply| (&reply.author, &reply.comment));
    for (author, text) in first.into_iter().chain(replies) {
        // Indented, so that no line of a comment can pass for another thread.
        result += &format!("  - {}\n", format!("{author}: {text}").replace('\n', "\n    "));
    }
    if let Some(quote) = &thread.quote {
        let place = thread.line.map_or("text that is gone".into(), |line| format!("line {line}"));
        result += &format!("  On {place}: {}\n", excerpt(quote));
    }
    result
}
