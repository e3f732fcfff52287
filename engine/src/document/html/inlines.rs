//! Text, emphasis, links, images, code spans and the other inline elements.

use std::ops::Range;

use comrak::nodes::{Node, NodeLink, NodeValue};
use shared::wire::{Figure, FigureKind};

use super::super::facts::FactKind;
use super::super::masking::is_money;
use super::align::Aligned;
use super::{Writer, safety};

impl<'w> Writer<'w> {
    pub(super) fn inlines(&mut self, parent: Node<'_>) {
        parent.children().for_each(|node| self.nested(|writer| writer.inline(node)));
    }

    pub(super) fn maths(&mut self, kind: FigureKind, tex: &Aligned<'_>, range: Range<usize>) {
        self.note(FactKind::Literal, range.clone());
        self.element(range.clone(), |writer| {
            writer.markup(match kind {
                FigureKind::InlineMaths => "<span data-math=\"inline\">",
                _ => "<span data-math=\"display\">",
            });
            let text_start = writer.text.len();
            writer.aligned(tex, 0..tex.text.len());
            writer.note_figure(kind, text_start, range);
            writer.markup("</span>");
        });
    }

    /// Its source is the text since `text_start`, which is what the page will draw.
    pub(super) fn note_figure(&mut self, kind: FigureKind, text_start: usize, range: Range<usize>) {
        let source = self.text[text_start..].to_owned();
        self.note(FactKind::Figure(Box::new(Figure { kind, source })), range);
    }

    fn inline(&mut self, node: Node<'_>) {
        let range = self.input.range(node);
        let typed = &self.input.text[range.clone()];
        let inside = |fence: usize| {
            let start = (range.start + fence).min(range.end);
            start..range.end.saturating_sub(fence).max(start)
        };
        match &node.data().value {
            NodeValue::Text(text) => self.inline_text(text, range, true),
            NodeValue::Escaped => self.substitute(&node.collect_text(), range),
            NodeValue::SoftBreak => self.substitute("\n", range),
            NodeValue::LineBreak => {
                self.element(range.clone(), |writer| writer.markup("<br>"));
                self.substitute("\n", range);
            }
            NodeValue::Emph(_) => self.wrapped(node, range, "<em>", "</em>"),
            NodeValue::Strong(_) => self.wrapped(node, range, "<strong>", "</strong>"),
            NodeValue::Strikethrough(_) if typed.starts_with("~~") => {
                self.wrapped(node, range, "<del>", "</del>");
            }
            NodeValue::Strikethrough(_) => {
                self.substitute("~", range.start..inside(1).start);
                self.inlines(node);
                self.substitute("~", inside(1).end..range.end);
            }
            NodeValue::Code(code) => {
                let content = inside(code.num_backticks);
                self.note(FactKind::Literal, range.clone());
                self.element(range, |writer| {
                    writer.markup("<code>");
                    writer.inline_text(&code.literal, content, false);
                    writer.markup("</code>");
                });
            }
            NodeValue::Math(maths) if is_money(maths, node, self.input) => self.as_typed(range),
            NodeValue::Math(maths) => {
                let (kind, fence) = match maths.display_math {
                    true => (FigureKind::DisplayMaths, 2),
                    false => (FigureKind::InlineMaths, 1),
                };
                let tex = Aligned::inline(&maths.literal, &self.input.text, inside(fence), false);
                self.maths(kind, &tex, range);
            }
            NodeValue::Link(link) => self.link(node, link, range),
            NodeValue::Image(link) => self.image(node, link, range),
            NodeValue::FootnoteReference(_) => self.footnote_reference(range),
            NodeValue::ShortCode(_) if is_inside_word(node) => self.verbatim(range),
            NodeValue::ShortCode(code) => self.substitute(&code.emoji, range),
            NodeValue::HtmlInline(html) => self.html_inline(node, html, range),
            _ => self.inlines(node),
        }
    }

    fn wrapped(&mut self, node: Node<'_>, range: Range<usize>, opening: &str, closing: &str) {
        self.element(range, |writer| {
            writer.markup(opening);
            writer.inlines(node);
            writer.markup(closing);
        });
    }

    /// The URL and the title. The document's first definition of a label wins.
    fn resolved<'l>(&self, link: &'l NodeLink) -> (&'l str, &'l str)
    where
        'w: 'l,
    {
        let defined = link.reference.as_ref().and_then(|label| self.definitions.links.get(label));
        defined.map_or((&link.url, &link.title), |target| (&target.url, &target.title))
    }

    fn link(&mut self, node: Node<'_>, link: &NodeLink, range: Range<usize>) {
        let (url, title) = self.resolved(link);
        self.element(range.clone(), |writer| {
            writer.markup("<a");
            let target = safety::link_target(url);
            if let Some(target) = &target {
                writer.attribute("href", target);
            }
            writer.note(target.map_or(FactKind::Literal, |it| FactKind::Link(it.into())), range);
            if !title.is_empty() {
                writer.attribute("title", title);
            }
            writer.markup(">");
            writer.inlines(node);
            writer.markup("</a>");
        });
    }

    fn image(&mut self, node: Node<'_>, link: &NodeLink, range: Range<usize>) {
        let (url, title) = self.resolved(link);
        self.note(FactKind::Literal, range.clone());
        self.element(range.clone(), |writer| {
            writer.markup("<img");
            if let Some(target) = safety::image_target(url) {
                writer.attribute("data-src", &target);
                writer.note(FactKind::Image(target.into()), range);
            }
            writer.attribute("alt", &alternative_text(node));
            if !title.is_empty() {
                writer.attribute("title", title);
            }
            writer.markup(">");
        });
    }

    fn footnote_reference(&mut self, range: Range<usize>) {
        let typed = &self.input.text[range.clone()];
        let name = typed.trim_start_matches("[^").trim_end_matches(']').to_lowercase();
        self.note(FactKind::FootnoteReference(name.as_str().into()), range.clone());
        let Some(number) = self.definitions.footnotes.get(&name) else {
            return self.as_typed(range);
        };
        self.note(FactKind::Literal, range.clone());
        self.element(range.clone(), |writer| {
            writer.markup("<sup class=\"footnote-ref\"><a");
            writer.attribute("href", &format!("#fn-{}", safety::encoded(&name)));
            writer.attribute("data-footnote-ref", &name);
            writer.markup(">");
            writer.substitute(&number.to_string(), range);
            writer.markup("</a></sup>");
        });
    }
}

/// `10:100:20` and `std::x::y` hold no emoji.
fn is_inside_word(short_code: Node<'_>) -> bool {
    short_code.previous_sibling().is_some_and(|before| {
        let ends_word = |it: char| it.is_ascii_alphanumeric() || it == ':';
        before.data().value.text().is_some_and(|text| text.ends_with(ends_word))
    })
}

fn alternative_text(image: Node<'_>) -> String {
    let mut text = String::new();
    for node in image.descendants() {
        match &node.data().value {
            NodeValue::Text(part) => text.push_str(part),
            NodeValue::Code(code) => text.push_str(&code.literal),
            NodeValue::Math(maths) => text.push_str(&maths.literal),
            NodeValue::ShortCode(code) => text.push_str(&code.emoji),
            NodeValue::SoftBreak | NodeValue::LineBreak => text.push(' '),
            _ => {}
        }
    }
    text
}
