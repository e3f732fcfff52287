//! Hides from comrak what it would misread: review markup, and dollars that are not maths.
//!
//! Markup is literal inside code, which only a parse can find. So a window with markup is parsed
//! twice: a survey that hides just enough to get the blocks right, then the real thing.

use std::collections::HashSet;

use comrak::nodes::{Node, NodeMath, NodeValue};
use shared::wire::ByteRange;

use super::input::{Input, Mask};
use super::lines::{begins_line, ends_line, line_end, next_line_start};
use crate::markup::{Found, MarkKind, ThreadMarkupKind, Token, TokenKind};

/// Stands for a delimiter between two characters, so that `{~~*a*~>*b*~~}` stays two emphases. Its
/// space also undoes a link whose target is tracked, which would otherwise hide the change.
pub const GAP: &str = "<!-- -->";

/// Hides the tokens that would keep a line from opening a block or closing a fence.
pub fn for_survey(source: &str, tokens: &[Token]) -> Vec<Mask> {
    let is_payload = |token: &&Token| token.kind == TokenKind::Thread(ThreadMarkupKind::Payload);
    let ranges = tokens.iter().filter(|token| !is_payload(token)).map(|token| token.source);
    let mask = |run: ByteRange| {
        let is_last = ends_line(source, run.end);
        if divides_fences(source, run) {
            Some((run, "\n"))
        } else if follows_fence(source, run.start) {
            is_last.then_some((run, ""))
        } else {
            (follows_block_markers(source, run.start) && !is_last).then_some((run, ""))
        }
    };
    adjoined(ranges).into_iter().filter_map(mask).collect()
}

/// Hides all markup that was found in `window`.
pub fn for_markup(source: &str, window: ByteRange, found: &Found) -> Vec<Mask> {
    let mut hidden = Vec::new();
    let mut delimiters = Vec::new();
    let mut block_dividers = HashSet::new();
    for mark in &found.marks {
        let content = mark.content();
        delimiters.extend([mark.source.start..content.start, content.end..mark.source.end]);
        if mark.kind == MarkKind::Substitution {
            delimiters.push(mark.old.end..mark.new.start);
            if begins_line(source, mark.source.start) && starts_block(&source[mark.new.bytes()]) {
                block_dividers.insert(mark.old.end);
            }
        }
    }
    delimiters.retain(|range| range.end <= window.end);
    delimiters.sort_unstable_by_key(|range| range.start);
    hidden.extend(delimiters.iter().cloned().map(ByteRange::from));
    for thread in &found.threads {
        let ByteRange { start, end } = thread.source;
        let is_own_line = thread.kind == ThreadMarkupKind::Payload
            && begins_line(source, start)
            && ends_line(source, end);
        let line_start = source[..start].trim_end_matches([' ', '\t']).len();
        hidden.push(
            if is_own_line { line_start..next_line_start(source, end) } else { start..end }.into(),
        );
    }
    hidden.sort_unstable();

    let mask = |run: ByteRange| {
        let first = delimiters.get(delimiters.partition_point(|it| it.start < run.start));
        let (before, after) = (&source[window.start..run.start], &source[run.end..]);
        let is_edge = |neighbour: Option<char>| neighbour.is_none_or(|it| it.is_ascii_whitespace());
        let replacement = if first.is_none_or(|it| it.start >= run.end) {
            ""
        } else if block_dividers.contains(&run.start) || divides_fences(source, run) {
            "\n"
        } else if is_edge(before.chars().next_back())
            || is_edge(after.chars().next())
            || before.ends_with('>')
        {
            ""
        } else {
            GAP
        };
        (run, replacement)
    };
    adjoined(hidden).into_iter().map(mask).collect()
}

/// The places, in order, where markup is only text.
pub fn literals(root: Node<'_>, input: &Input<'_>) -> Vec<ByteRange> {
    let literal = |node: Node<'_>| {
        let range = || input.source_range(input.range(node));
        // An unclosed or indented block holds the tokens at its edges too.
        let open_ended = |start: usize| (start..line_end(input.source, range().end)).into();
        let is_resumed = node.data().sourcepos.start.line < input.first_line;
        let start = |is_fenced: bool| match is_fenced && !is_resumed {
            true => range().start,
            false => input
                .source_line_start(node.data().sourcepos.start.line)
                .map_or(range().start, |start| start.saturating_sub(1)),
        };
        match &node.data().value {
            NodeValue::CodeBlock(code) if code.fenced && code.closed => {
                Some((start(true)..range().end).into())
            }
            NodeValue::CodeBlock(code) => Some(open_ended(start(code.fenced))),
            NodeValue::MathBlock(maths) if !maths.closed => Some(open_ended(range().start)),
            NodeValue::Math(maths) if is_money(maths, node, input) => None,
            NodeValue::MathBlock(_)
            | NodeValue::Math(_)
            | NodeValue::Code(_)
            | NodeValue::HtmlInline(_) => Some(range()),
            NodeValue::HtmlBlock(html) if html.literal.trim_start().starts_with("<!--") => {
                let range = range();
                let length = input.source[range.bytes()].find("-->").unwrap_or(range.len());
                Some((range.start..range.start + length).into())
            }
            _ => None,
        }
    };
    root.descendants().filter_map(literal).collect()
}

/// Escapes each dollar that comrak wrongly took to open maths, so that what follows is Markdown again.
pub fn for_money(root: Node<'_>, input: &Input<'_>) -> Vec<Mask> {
    if memchr::memchr(b'$', input.text.as_bytes()).is_none() {
        return Vec::new();
    }
    let is_false = |node: &Node<'_>| matches!(&node.data().value, NodeValue::Math(maths) if is_money(maths, node, input));
    let starts =
        root.descendants().filter(is_false).map(|it| input.source_range(input.range(it)).start);
    starts.map(|start| ((start..start).into(), "\\")).collect()
}

/// comrak knows that `$8 and $40` is no maths, but not `$HOME/$USER`, nor a dollar in a code span.
pub fn is_money(maths: &NodeMath, node: Node<'_>, input: &Input<'_>) -> bool {
    let runs_on = || {
        input.text[input.range(node).end..]
            .starts_with(|next: char| next.is_ascii_alphabetic() || next == '{')
    };
    maths.dollar_math && (maths.literal.contains('`') || (!maths.display_math && runs_on()))
}

/// Joins the ranges that touch or overlap. They are in order.
pub fn adjoined(ranges: impl IntoIterator<Item = ByteRange>) -> Vec<ByteRange> {
    let mut joined: Vec<ByteRange> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}

fn follows_block_markers(source: &str, offset: usize) -> bool {
    let is_marker = |it: char| it.is_ascii_digit() || " \t>-*+.)".contains(it);
    begins_line(source, source[..offset].trim_end_matches(is_marker).len())
}

fn follows_fence(source: &str, offset: usize) -> bool {
    let before = &source[..offset];
    (before.ends_with("```") || before.ends_with("~~~") || before.ends_with("$$"))
        && follows_block_markers(source, before.trim_end_matches(['`', '~', '$']).len())
}

/// Whether this is a `~>` with a fence on its line, which needs that line to itself.
fn divides_fences(source: &str, run: ByteRange) -> bool {
    let opens_fence = || {
        let after = &source[run.end..];
        let info = after.trim_start_matches('`');
        after.starts_with("```")
            && info
                .trim_start_matches(|it| !matches!(it, '`' | '\r' | '\n'))
                .starts_with(['\r', '\n'])
    };
    &source[run.bytes()] == "~>"
        && !ends_line(source, run.end)
        && (follows_fence(source, run.start) || opens_fence())
}

/// Whether a substitution's new text is a block of its own, as in `{~~# Old~>## New~~}`.
fn starts_block(new: &str) -> bool {
    let after_marker = new.trim_start_matches(['#', '-', '*', '+', '>', '|']);
    let after_number = new.trim_start_matches(|it: char| it.is_ascii_digit());
    (after_marker.len() < new.len() && after_marker.starts_with(' '))
        || (after_number.len() < new.len() && after_number.starts_with(". "))
}
