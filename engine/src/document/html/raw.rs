//! A document's own HTML: known tags are rewritten, comments vanish, and the rest shows as text.

use std::collections::HashSet;
use std::ops::Range;

use comrak::nodes::{Node, NodeValue};
use shared::limits;

use super::super::facts::FactKind;
use super::Writer;
use super::align::Aligned;
use super::read::heading_level;
use super::safety::{self, Treatment};
use super::tag::{Tag, entity_at, is_void};

#[derive(Default)]
pub struct State {
    open: Vec<OpenTag>,
    was_used: bool,
    /// The names of the closing tags in the current paragraph, once a tag in it has asked.
    pub closed_inline: Option<HashSet<String>>,
}

struct OpenTag {
    name: &'static str,
    input_start: usize,
    text_start: usize,
}

impl State {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn take_was_used(&mut self) -> bool {
        std::mem::take(&mut self.was_used)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.open.iter().rposition(|open| open.name == name)
    }
}

/// HTML lets these go without a closing tag.
fn ends_by_itself(name: &str) -> bool {
    const NAMES: [&str; 13] = [
        "p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot", "colgroup", "rt", "rp",
    ];
    NAMES.contains(&name)
}

impl Writer<'_> {
    /// Whether the next Markdown block belongs inside a raw element, such as `<details>`.
    pub fn is_inside_html(&self) -> bool {
        self.raw.open.iter().any(|open| !ends_by_itself(open.name))
    }

    pub(super) fn html_block(&mut self, node: Node<'_>, literal: &str) {
        let aligned = Aligned::lines(literal, self.input, node.data().sourcepos.start.line);
        let mut range =
            literal.len() - literal.trim_ascii_start().len()..literal.trim_ascii_end().len();
        while let Some(length) = literal.get(range.clone()).and_then(comment_length) {
            self.note(FactKind::Literal, aligned.input_range(range.start..range.start + length));
            range.start =
                range.end - literal[range.start + length..range.end].trim_ascii_start().len();
        }
        if range.is_empty() {
            return;
        }
        let first_tag = Tag::at(&literal[range.clone()]);
        let is_prose = !self.is_inside_preformatted()
            && first_tag
                .is_none_or(|tag| matches!(safety::treatment(tag.name), Treatment::ShowAsText));
        self.new_line();
        if is_prose {
            self.markup("<p>");
            self.scoped(|writer| writer.raw_html(&aligned, range, true));
            self.markup("</p>");
        } else {
            self.raw_html(&aligned, range, false);
            self.end_implied("p");
        }
        self.new_line();
    }

    pub(super) fn html_inline(&mut self, node: Node<'_>, literal: &str, range: Range<usize>) {
        if comment_length(literal).is_some() {
            if self.input.copied(range.clone()).next().is_some() {
                self.note(FactKind::Literal, range);
            }
            return;
        }
        let is_written = Tag::at(literal).is_some_and(|tag| {
            !self.is_placeholder(&tag, node) && self.raw_tag(&tag, range.clone())
        });
        if !is_written {
            self.inline_text(literal, range, false);
        }
    }

    /// Closes the raw tags that `write` leaves open.
    pub(super) fn scoped(&mut self, write: impl FnOnce(&mut Self)) {
        let depth = self.raw.depth();
        write(self);
        self.close_raw_tags(depth);
    }

    pub(super) fn close_raw_tags(&mut self, depth: usize) {
        while self.raw.depth() > depth
            && let Some(open) = self.raw.open.pop()
        {
            self.markup("</");
            self.html.extend([open.name, ">"]);
        }
    }

    fn is_inside_preformatted(&self) -> bool {
        self.raw.position("pre").is_some()
    }

    /// A bare tag that its paragraph never closes, as in `DROP TABLE <table>`, is meant as text.
    fn is_placeholder(&mut self, tag: &Tag<'_>, node: Node<'_>) -> bool {
        let name = tag.name.to_ascii_lowercase();
        let needs_no_closer = is_void(&name) || (ends_by_itself(&name) && self.is_inside_html());
        if tag.is_closing || tag.is_self_closing || !tag.attributes.is_empty() || needs_no_closer {
            return false;
        }
        let closed = self.raw.closed_inline.get_or_insert_with(|| {
            let paragraph = node.ancestors().find(|it| it.data().value.contains_inlines());
            let closed = paragraph.into_iter().flat_map(|it| it.descendants()).filter_map(|it| {
                let NodeValue::HtmlInline(html) = &it.data().value else { return None };
                Tag::at(html).filter(|tag| tag.is_closing).map(|tag| tag.name.to_ascii_lowercase())
            });
            closed.collect()
        });
        !closed.contains(&name)
    }

    /// Prose keeps its line breaks, since it is often Markdown between tags like `<thinking>`.
    fn raw_html(&mut self, aligned: &Aligned<'_>, range: Range<usize>, is_prose: bool) {
        let html = &aligned.text[..range.end];
        let last_comment_end = html.rfind("-->");
        let mut shown = range.start;
        for at in memchr::memchr3_iter(b'<', b'&', b'\n', html.as_bytes()) {
            if at < shown || self.fault.is_some() {
                continue;
            }
            self.aligned(aligned, shown..at);
            shown = at;
            let rest = &html[at..];
            let input = |length: usize| aligned.input_range(at..at + length);
            if let Some((text, length)) = entity_at(rest) {
                self.substitute(&text, input(length));
                shown += length;
            } else if let Some(length) =
                last_comment_end.filter(|&end| end > at).and_then(|_| comment_length(rest))
            {
                self.note(FactKind::Literal, input(length));
                shown += length;
            } else if let Some(tag) = Tag::at(rest) {
                if !self.raw_tag(&tag, input(tag.length)) {
                    self.aligned(aligned, at..at + tag.length);
                }
                shown += tag.length;
            } else if is_prose && rest.starts_with('\n') {
                self.markup("<br>");
            }
        }
        self.aligned(aligned, shown..range.end);
    }

    /// Returns false for a tag that should show as text.
    fn raw_tag(&mut self, tag: &Tag<'_>, range: Range<usize>) -> bool {
        match safety::treatment(tag.name) {
            Treatment::ShowAsText => return false,
            Treatment::Ignore => {}
            Treatment::Keep(name) if tag.is_closing => self.end_raw_element(name, range.end),
            Treatment::Keep(name) => self.start_raw_element(name, tag, range.clone()),
        }
        self.note(FactKind::Literal, range);
        true
    }

    fn start_raw_element(&mut self, name: &'static str, tag: &Tag<'_>, range: Range<usize>) {
        self.raw.was_used = true;
        if is_void(name) {
            return self.element(range.clone(), |writer| writer.start_tag(name, tag, range));
        }
        self.end_implied(name);
        self.start_tag(name, tag, range.clone());
        // `<a name="x">` is often left open, but is meant to hold nothing.
        if tag.is_self_closing || (name == "a" && tag.attribute("href").is_none()) {
            self.html.extend(["</", name, ">"]);
        } else {
            self.raw.open.push(OpenTag {
                name,
                input_start: range.start,
                text_start: self.text.len(),
            });
            if self.raw.depth() > limits::NESTING {
                self.refuse_nesting(limits::NESTING);
            }
        }
    }

    /// Ends an open `<li>` before the next, and the like. Then the open tags bound the parser's depth.
    fn end_implied(&mut self, name: &str) {
        let mut implied = self.raw.open.iter().rev().take_while(|open| ends_by_itself(open.name));
        if let Some(above) = implied.position(|open| open.name == name) {
            self.close_raw_tags(self.raw.depth() - above - 1);
        }
    }

    fn start_tag(&mut self, name: &str, tag: &Tag<'_>, range: Range<usize>) {
        self.markup("<");
        self.html.push_str(name);
        if name == "a"
            && let Some(target) =
                tag.attribute("href").and_then(|it| safety::link_target(it.trim()))
        {
            self.attribute("href", &target);
            self.note(FactKind::Link(target.into()), range);
        } else if name == "img"
            && let Some(target) =
                tag.attribute("src").and_then(|it| safety::image_target(it.trim()))
        {
            self.attribute("data-src", &target);
            self.note(FactKind::Image(target.into()), range);
        }
        if let Some(anchor) = tag.attribute("id").or_else(|| tag.attribute("name")) {
            self.attribute("data-anchor", &anchor);
        }
        for name in safety::ATTRIBUTES {
            if let Some(value) = tag.attribute(name) {
                self.attribute(name, &value);
            }
        }
        self.html.push('>');
    }

    /// A closing tag that matches no raw one is dropped, or it could end an element of the writer's.
    fn end_raw_element(&mut self, name: &'static str, input_end: usize) {
        if let Some(depth) = self.raw.position(name) {
            let OpenTag { input_start, text_start, .. } = self.raw.open[depth];
            self.close_raw_tags(depth);
            if let Some(level) = heading_level(name) {
                self.note_heading(level, text_start, input_start..input_end);
            }
        }
    }
}

fn comment_length(html: &str) -> Option<usize> {
    html.starts_with("<!--").then(|| html[2..].find("-->"))?.map(|end| end + 5)
}
