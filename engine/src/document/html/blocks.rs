//! Paragraphs, headings, lists, tables and the other block elements.

use std::ops::Range;

use comrak::nodes::{ListType, Node, NodeAlert, NodeList, NodeValue, TableAlignment};
use shared::limits;

use super::super::facts::{FactKind, HeadingFact, LinkTarget};
use super::super::front_matter::Entry;
use super::super::pieces::Part;
use super::Writer;

impl Writer<'_> {
    pub fn front_matter(&mut self, entries: &[Entry]) {
        let text = &self.input.text;
        self.note(FactKind::FrontMatter, 0..text.len());
        self.markup("<table class=\"front-matter\"><tbody>");
        for Entry { key, value } in entries {
            self.markup("<tr><th>");
            self.as_typed(key.clone());
            self.end_block("</th>");
            let typed = &text[value.clone()];
            let (shown, tags) = if typed.contains(['\r', '\n']) {
                let is_scalar = |it: char| matches!(it, ' ' | '\t' | '|' | '>' | '-' | '+');
                let below = typed.trim_start_matches(is_scalar);
                let shown =
                    if below.starts_with(['\r', '\n']) { below } else { typed.trim_start() };
                (shown.trim_start_matches(['\r', '\n']), ("<td><pre>", "</pre></td></tr>"))
            } else {
                let typed = typed.trim_start();
                let unquoted = |quote: char| typed.strip_prefix(quote)?.strip_suffix(quote);
                (unquoted('"').or(unquoted('\'')).unwrap_or(typed), ("<td>", "</td></tr>"))
            };
            let start = shown.as_ptr().addr() - text.as_ptr().addr();
            self.markup(tags.0);
            self.as_typed(start..start + shown.len());
            self.end_block(tags.1);
        }
        self.markup("</tbody></table>");
    }

    pub(super) fn part(&mut self, node: Node<'_>, part: &Part<'_>) {
        match (&node.data().value, part) {
            (NodeValue::List(list), Part::Items { items, number, is_tight }) => {
                self.list(list, items.iter().copied(), *number, *is_tight);
            }
            (NodeValue::Table(table), Part::Rows(rows)) => {
                self.table(&table.alignments, rows.iter().copied());
            }
            (NodeValue::CodeBlock(code), Part::Lines(text, first_line)) => {
                self.code(node, code, text.clone(), *first_line);
            }
            _ => self.block(node, false),
        }
    }

    pub(super) fn note_heading(&mut self, level: u8, text_start: usize, range: Range<usize>) {
        let text = self.text[text_start..].split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let slug = comrak::Anchorizer::new().anchorize(&text);
        self.note(FactKind::Heading(Box::new(HeadingFact { level, text, slug })), range);
    }

    fn block(&mut self, node: Node<'_>, is_tight: bool) {
        let range = self.input.range(node);
        let first_line = node.data().sourcepos.start.line;
        match &node.data().value {
            NodeValue::Paragraph if is_tight => self.leaf(node),
            NodeValue::Paragraph => {
                self.start_block("<p>");
                self.leaf(node);
                self.end_block("</p>");
            }
            NodeValue::Heading(heading) => {
                self.start_block(&format!("<h{}>", heading.level));
                let text_start = self.text.len();
                self.leaf(node);
                self.note_heading(heading.level, text_start, range);
                self.end_block(&format!("</h{}>", heading.level));
            }
            NodeValue::BlockQuote => {
                self.start_block("<blockquote>");
                self.container(node, "</blockquote>");
            }
            NodeValue::Alert(alert) => {
                self.alert(node, alert, range.start..self.input.line(first_line).end)
            }
            // A list and its item are a node each. At 100 nodes comrak stops, and shows markers as text.
            NodeValue::List(_) if node.ancestors().nth(2 * limits::LIST_NESTING + 1).is_some() => {
                self.refuse_nesting(limits::LIST_NESTING);
            }
            NodeValue::List(list) => self.list(list, node.children(), list.start, list.tight),
            NodeValue::Table(table) => self.table(&table.alignments, node.children()),
            NodeValue::CodeBlock(code) => {
                self.code(node, code, 0..code.literal.len(), first_line + usize::from(code.fenced));
            }
            NodeValue::MathBlock(maths) => {
                if !maths.closed {
                    self.note(FactKind::UnclosedFence, range.clone());
                }
                self.display_maths(&maths.literal, first_line + 1, range);
            }
            NodeValue::HtmlBlock(html) => self.html_block(node, &html.literal),
            NodeValue::ThematicBreak(_) => {
                self.new_line();
                self.element(range, |writer| writer.markup("<hr>"));
                self.new_line();
            }
            NodeValue::FootnoteDefinition(footnote) => {
                let name = footnote.name.to_lowercase();
                self.start_block("<div class=\"footnote\"");
                self.attribute("data-footnote", &name);
                if let Some(number) = self.definitions.footnotes.get(&name) {
                    self.attribute("data-number", &number.to_string());
                }
                self.markup(">");
                self.note(FactKind::FootnoteDefinition(name.into()), range);
                self.container(node, "</div>");
            }
            NodeValue::LinkReferenceDefinition(link) => {
                let target = LinkTarget { url: link.url.clone(), title: link.title.clone() };
                let definition = Box::new((link.normalized_label.clone(), target));
                self.note(FactKind::LinkDefinition(definition), range.clone());
                self.note(FactKind::Literal, range);
            }
            _ => {}
        }
    }

    pub(super) fn start_block(&mut self, html: &str) {
        self.new_line();
        self.markup(html);
    }

    pub(super) fn end_block(&mut self, html: &str) {
        self.markup(html);
        self.new_line();
    }

    fn leaf(&mut self, node: Node<'_>) {
        self.raw.closed_inline = None;
        self.scoped(|writer| writer.inlines(node));
    }

    fn blocks(&mut self, parent: Node<'_>, is_tight: bool) {
        self.nested(|writer| {
            writer.scoped(|writer| parent.children().for_each(|node| writer.block(node, is_tight)));
        });
    }

    fn container(&mut self, node: Node<'_>, closing_tag: &str) {
        self.blocks(node, false);
        self.end_block(closing_tag);
    }

    fn alert(&mut self, node: Node<'_>, alert: &NodeAlert, first_line: Range<usize>) {
        let kind = alert.alert_type.default_title();
        let class = kind.to_ascii_lowercase();
        self.start_block(&format!("<div class=\"alert alert-{class}\"><p class=\"alert-title\">"));
        let typed = &self.input.text[first_line.clone()];
        let offset = |bracket: char| first_line.start + typed.find(bracket).unwrap_or(0);
        match &alert.title {
            Some(title) => self.inline_text(title, offset(']') + 1..first_line.end, true),
            None => self.substitute(kind, offset('!') + 1..offset(']')),
        }
        self.end_block("</p>");
        self.container(node, "</div>");
    }

    fn list<'a>(
        &mut self,
        list: &NodeList,
        items: impl Iterator<Item = Node<'a>>,
        number: usize,
        is_tight: bool,
    ) {
        let is_ordered = list.list_type == ListType::Ordered;
        self.start_block(if is_ordered { "<ol" } else { "<ul" });
        if is_ordered && number != 1 {
            self.attribute("start", &number.to_string());
        }
        self.markup(">");
        for item in items {
            self.markup(match &item.data().value {
                NodeValue::TaskItem(task) if task.symbol.is_some() => {
                    "<li class=\"task\"><input type=\"checkbox\" disabled checked>"
                }
                NodeValue::TaskItem(_) => "<li class=\"task\"><input type=\"checkbox\" disabled>",
                _ => "<li>",
            });
            self.blocks(item, is_tight);
            self.end_block("</li>");
        }
        self.end_block(if is_ordered { "</ol>" } else { "</ul>" });
    }

    fn table<'a>(&mut self, alignments: &[TableAlignment], rows: impl Iterator<Item = Node<'a>>) {
        self.start_block("<table>");
        let mut has_body = false;
        for row in rows {
            let is_header = matches!(&row.data().value, NodeValue::TableRow(row) if row.header);
            let (before, name, after) = match (is_header, has_body) {
                (true, _) => ("<thead><tr>", "th", "</tr></thead>"),
                (false, false) => ("<tbody><tr>", "td", "</tr>"),
                (false, true) => ("<tr>", "td", "</tr>"),
            };
            has_body = !is_header;
            self.markup(before);
            for (cell, alignment) in row.children().zip(alignments) {
                let alignment = match alignment {
                    TableAlignment::None => "",
                    TableAlignment::Left => " align=\"left\"",
                    TableAlignment::Center => " align=\"center\"",
                    TableAlignment::Right => " align=\"right\"",
                };
                self.html.extend(["<", name, alignment, ">"]);
                self.leaf(cell);
                self.markup("</");
                self.html.push_str(name);
                self.end_block(">");
            }
            self.markup(after);
        }
        self.end_block(if has_body { "</tbody></table>" } else { "</table>" });
    }
}
