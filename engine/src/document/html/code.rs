//! Code blocks, and the diagrams and formulas that are written as such.

use std::ops::Range;

use comrak::nodes::{Node, NodeCodeBlock};
use shared::wire::FigureKind;

use super::super::facts::FactKind;
use super::Writer;
use super::align::Aligned;

/// What a fence with this info string is drawn as.
pub fn figure_kind(info: &str) -> Option<FigureKind> {
    match language(info)? {
        name if name.eq_ignore_ascii_case("mermaid") => Some(FigureKind::Diagram),
        "math" => Some(FigureKind::DisplayMaths),
        _ => None,
    }
}

fn language(info: &str) -> Option<&str> {
    info.split_ascii_whitespace().next()
}

impl Writer<'_> {
    /// Writes the range `text` of the code, which starts on `first_line`.
    pub(super) fn code(
        &mut self,
        node: Node<'_>,
        code: &NodeCodeBlock,
        text: Range<usize>,
        first_line: usize,
    ) {
        let literal = &code.literal[text.clone()];
        let mut range = self.input.range(node);
        if text.start > 0 {
            range.start = self.input.line_start(first_line);
        }
        if text.end < code.literal.len() {
            range.end = self.input.line_start(first_line + literal.matches('\n').count());
        } else if !code.closed {
            self.note(FactKind::UnclosedFence, range.clone());
        }
        let figure = figure_kind(&code.info);
        if figure == Some(FigureKind::DisplayMaths) {
            return self.display_maths(literal, first_line, range);
        }
        self.note(FactKind::Literal, range.clone());
        self.new_line();
        self.element(range.clone(), |writer| {
            writer.markup("<pre><code");
            if let Some(name) = figure.map(|_| "mermaid").or(language(&code.info)) {
                writer.attribute("class", &format!("language-{name}"));
            }
            writer.markup(">");
            let text_start = writer.text.len();
            writer.aligned(&Aligned::lines(literal, writer.input, first_line), 0..literal.len());
            if let Some(kind) = figure {
                writer.note_figure(kind, text_start, range);
            }
            writer.markup("</code></pre>");
        });
        self.new_line();
    }

    pub(super) fn display_maths(&mut self, literal: &str, first_line: usize, range: Range<usize>) {
        self.start_block("<p>");
        let tex = Aligned::lines(literal.trim_end_matches('\n'), self.input, first_line);
        self.maths(FigureKind::DisplayMaths, &tex, range);
        self.end_block("</p>");
    }
}
