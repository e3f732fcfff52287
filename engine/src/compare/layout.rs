//! The lines of a block's rendered text, and what each one is part of.

use std::ops::Range;

use crate::document::Block;

pub struct Line {
    /// Bytes of the block's text, without the line break.
    pub range: Range<usize>,
    pub start: Start,
    pub container: Container,
}

/// Why a line starts where it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// Only because the source is wrapped there.
    Wrap,
    /// A table cell or a hard line break.
    Break,
    /// A paragraph, list item, table row or line of code.
    Unit,
    Heading,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Prose,
    Code,
    Table,
    List { depth: usize, numbered: bool },
}

impl Container {
    pub fn key(self) -> u64 {
        match self {
            Self::Prose => 0,
            Self::Code => 1,
            Self::Table => 2,
            Self::List { depth, numbered } => 2 + 2 * depth as u64 + u64::from(numbered),
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Prose => "paragraph".to_owned(),
            Self::Code => "code block".to_owned(),
            Self::Table => "table".to_owned(),
            Self::List { depth, numbered } => {
                format!("{} list level {depth}", if numbered { "numbered" } else { "bulleted" })
            }
        }
    }
}

/// The text has the same line breaks as the HTML, whose tags tell the wrapped ones from the rest.
pub fn lines(block: &Block) -> Vec<Line> {
    let mut open: Vec<Container> = Vec::new();
    let mut at = 0;
    let line = |(text, html): (&str, &str)| {
        let inside = |open: &[Container]| open.last().copied().unwrap_or(Container::Prose);
        let was_code = inside(&open) == Container::Code;
        let mut start = if at == 0 || was_code { Start::Unit } else { Start::Wrap };
        let mut container = None;
        let mut parts = html.split('<');
        let mut following = parts.next().unwrap_or_default();
        for tag in parts {
            if container.is_none() && !following.trim().is_empty() {
                container = Some(inside(&open));
            }
            following = tag.split_once('>').map_or("", |(_, text)| text);
            let name = tag.split([' ', '>']).next().unwrap_or_default();
            enter(name, &mut open);
            if container.is_none() {
                start = start.max(start_of(name));
            }
        }
        let range = at..at + text.len();
        at = range.end + 1;
        Line { range, start, container: container.unwrap_or_else(|| inside(&open)) }
    };
    let html_lines = || html_lines(block.html());
    let mut lines: Vec<Line> =
        block.text().split('\n').zip(html_lines().chain(std::iter::repeat(""))).map(line).collect();
    for (line, above) in lines.iter_mut().skip(1).zip(html_lines()) {
        if above.ends_with("<br>") {
            line.start = line.start.max(Start::Break);
        }
    }
    lines
}

/// Cuts at the line breaks that reach the text: not those in a tag, nor one that follows `<pre>`.
fn html_lines(html: &str) -> impl Iterator<Item = &str> {
    let mut in_tag = false;
    let breaks = memchr::memchr3_iter(b'<', b'>', b'\n', html.as_bytes()).filter(move |&at| {
        match html.as_bytes()[at] {
            b'\n' => return !in_tag && !html[..at].ends_with("<pre>"),
            bracket => in_tag = bracket == b'<',
        }
        false
    });
    let mut start = 0;
    breaks.chain([html.len()]).map(move |end| &html[std::mem::replace(&mut start, end + 1)..end])
}

fn enter(tag: &str, open: &mut Vec<Container>) {
    match tag {
        "pre" => open.push(Container::Code),
        "table" => open.push(Container::Table),
        "ul" | "ol" => {
            let lists = open.iter().filter(|it| matches!(it, Container::List { .. })).count();
            open.push(Container::List { depth: lists + 1, numbered: tag == "ol" });
        }
        "/pre" | "/table" | "/ul" | "/ol" => drop(open.pop()),
        _ => {}
    }
}

fn start_of(tag: &str) -> Start {
    match tag {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Start::Heading,
        "p" | "li" | "tr" | "pre" | "hr" | "div" | "dt" | "dd" | "summary" => Start::Unit,
        "td" | "th" => Start::Break,
        _ => Start::Wrap,
    }
}
