//! Where a parsed window is cut into tiles: between its blocks, and inside the long ones.

use std::ops::Range;
use std::sync::Arc;

use comrak::nodes::{Node, NodeCodeBlock, NodeList, NodeValue, TableAlignment};
use xxhash_rust::xxh3::xxh3_64;

use super::html::figure_kind;
use super::input::Input;
use super::lines::line_end;

/// About how much HTML a piece holds. A patch that replaces one stays under 1 KB.
const PIECE_BYTES: usize = 640;
/// One line in so many starts a piece by its content alone. After an insertion, the cuts below it
/// fall back into their old places at the next such line.
const LANDMARK_SPACING: u64 = 24;
/// What the tags of one item or cell add to its source.
const TAG_BYTES: usize = 10;
const ALIGNMENT_BYTES: usize = r#" align=\"center\""#.len();

/// The state in which parsing resumes at a tile's start.
#[derive(Clone, PartialEq)]
pub enum Resume {
    /// The start of the text, where a byte order mark and front matter may be.
    Start,
    Between,
    List {
        number: usize,
        follows_gap: bool,
    },
    /// In a table or a fence, which these lines open.
    Inside(Arc<str>),
}

pub struct Piece<'a> {
    pub node: Node<'a>,
    pub part: Part<'a>,
    /// The start of its first line in the source, unless it shares that line with the piece before.
    pub start: Option<usize>,
    pub last_line: usize,
    pub resume: Option<Resume>,
}

pub enum Part<'a> {
    Whole,
    Items {
        items: Vec<Node<'a>>,
        number: usize,
        is_tight: bool,
    },
    Rows(Vec<Node<'a>>),
    /// A range of the code's text, and the number of the line where that starts.
    Lines(Range<usize>, usize),
}

impl Resume {
    /// The lines that put the parser into this state.
    pub fn preamble(&self) -> &str {
        if let Self::Inside(lines) = self { lines } else { "" }
    }

    pub fn continues(&self) -> bool {
        matches!(self, Self::List { .. } | Self::Inside(_))
    }
}

pub fn pieces<'a>(root: Node<'a>, input: &Input<'_>, resume: &Resume) -> Vec<Piece<'a>> {
    let mut pieces: Vec<Piece<'a>> = Vec::new();
    let is_preamble =
        |node: &Node<'a>| lines(node).start + resume.preamble().lines().count() < input.first_line;
    for node in root.children().skip_while(is_preamble) {
        let entry = match pieces.last() {
            None if resume.continues() => Some(resume.clone()),
            Some(previous) if leans_on(node, previous.node) => None,
            _ => Some(Resume::Between),
        };
        let whole = Piece {
            node,
            part: Part::Whole,
            start: input.source_line_start(lines(node).start),
            last_line: lines(node).end,
            resume: entry,
        };
        match &node.data().value {
            NodeValue::List(list) => split_list(whole, list, input, &mut pieces),
            NodeValue::Table(table) => split_table(whole, &table.alignments, input, &mut pieces),
            NodeValue::CodeBlock(code) if code.fenced && figure_kind(&code.info).is_none() => {
                split_code(whole, code, input, &mut pieces);
            }
            _ => pieces.push(whole),
        }
    }
    pieces
}

/// The first and the last line, both included.
fn lines(node: Node<'_>) -> Range<usize> {
    let position = node.data().sourcepos;
    position.start.line..position.end.line
}

/// Whether comrak carved both out of one paragraph, so that `node` might parse differently alone.
fn leans_on(node: Node<'_>, previous: Node<'_>) -> bool {
    !has_gap(previous, node)
        && match previous.data().value {
            NodeValue::LinkReferenceDefinition(_) => true,
            NodeValue::Paragraph => matches!(node.data().value, NodeValue::Table(_)),
            _ => false,
        }
}

fn has_gap(above: Node<'_>, below: Node<'_>) -> bool {
    lines(below).start > lines(above).end + 1
}

/// Groups units (items, rows or lines) by the numbers of their first lines. Each group comes with
/// its start in the source. A cut depends on nothing below the first line after it.
fn groups(
    whole: &Piece<'_>,
    first_lines: impl Iterator<Item = usize>,
    tag_bytes: usize,
    input: &Input<'_>,
) -> Vec<(Range<usize>, Option<usize>)> {
    let mut groups = vec![(0..0, whole.start)];
    let is_resumed = whole.resume.as_ref().is_some_and(Resume::continues);
    // The size of the current group's HTML, for its source up to `measured`.
    let (mut size, mut measured) = (0, whole.start);
    for (unit, line) in first_lines.enumerate() {
        if let Some((from, start)) = measured.zip(input.source_line_start(line)) {
            size += html_bytes(&input.source[from..start]);
            measured = Some(start);
            let text = &input.source[start..line_end(input.source, start)];
            // A short block stays whole.
            let is_landmark = (is_resumed || groups.len() > 1)
                && !text.is_empty()
                && xxh3_64(text.as_bytes()).is_multiple_of(LANDMARK_SPACING);
            if unit > 0 && (is_landmark || size + html_bytes(text) + tag_bytes > PIECE_BYTES) {
                groups.push((unit..unit, Some(start)));
                size = 0;
            }
        }
        size += tag_bytes;
        if let Some((units, _)) = groups.last_mut() {
            units.end = unit + 1;
        }
    }
    groups
}

/// An estimate from the source alone, so that cuts are known before anything is rendered.
fn html_bytes(source: &str) -> usize {
    let bytes = source.as_bytes();
    let added = |(at, byte): (usize, &u8)| match byte {
        b'[' if bytes.get(at + 2) == Some(&b']') => 56,
        b'[' => 12,
        b'`' | b'*' | b'<' | b'>' | b'&' => 4,
        b'"' | b'\n' => 1,
        _ => 0,
    };
    bytes.len() + bytes.iter().enumerate().map(added).sum::<usize>()
}

/// Each piece of a long list is tight or loose by itself, since no piece may depend on a far one.
fn split_list<'a>(whole: Piece<'a>, list: &NodeList, input: &Input<'_>, out: &mut Vec<Piece<'a>>) {
    let items: Vec<Node<'a>> = whole.node.children().collect();
    let groups = groups(&whole, items.iter().map(|item| lines(item).start), TAG_BYTES, input);
    let (first_number, first_follows_gap) = match whole.resume {
        Some(Resume::List { number, follows_gap }) => (number, follows_gap),
        _ if groups.len() == 1 => return out.push(whole),
        _ => (list.start, false),
    };
    let is_ordered = list.list_type == comrak::nodes::ListType::Ordered;
    let precedes_gap = |node: Node<'a>| node.next_sibling().is_some_and(|next| has_gap(node, next));
    for (units, start) in groups {
        let number = first_number + if is_ordered { units.start } else { 0 };
        let above = items[..units.start].last();
        let follows_gap = above.map_or(first_follows_gap, |above| precedes_gap(above));
        let items = items[units].to_vec();
        let is_loose = |item: &Node<'a>| precedes_gap(item) || item.children().any(precedes_gap);
        let is_tight = !follows_gap && !items.iter().any(is_loose);
        out.push(Piece {
            node: whole.node,
            start,
            last_line: items.last().map_or(whole.last_line, |item| lines(item).end),
            resume: above
                .map_or(whole.resume.clone(), |_| Some(Resume::List { number, follows_gap })),
            part: Part::Items { items, number, is_tight },
        });
    }
}

fn split_table<'a>(
    whole: Piece<'a>,
    alignments: &[TableAlignment],
    input: &Input<'_>,
    out: &mut Vec<Piece<'a>>,
) {
    let rows: Vec<Node<'a>> = whole.node.children().skip(1).collect();
    let rule = |alignment: &TableAlignment| match alignment {
        TableAlignment::None => "|-",
        TableAlignment::Left => "|:-",
        TableAlignment::Center => "|:-:",
        TableAlignment::Right => "|-:",
    };
    let rules: String = alignments.iter().map(rule).collect();
    let inside = Resume::Inside(format!("{}|\n{rules}|\n", "|x".repeat(alignments.len())).into());
    let first_lines = rows.iter().map(|row| lines(row).start);
    let aligned = alignments.iter().filter(|&&it| it != TableAlignment::None).count();
    let tag_bytes = TAG_BYTES * alignments.len() + ALIGNMENT_BYTES * aligned;
    for (units, start) in groups(&whole, first_lines, tag_bytes, input) {
        let resume = if units.start == 0 { whole.resume.clone() } else { Some(inside.clone()) };
        let has_header = !resume.as_ref().is_some_and(Resume::continues);
        let header = whole.node.first_child().filter(|_| has_header);
        let rows = &rows[units];
        out.push(Piece {
            node: whole.node,
            start,
            last_line: rows.last().map_or(whole.last_line, |row| lines(row).end),
            resume,
            part: Part::Rows(header.into_iter().chain(rows.iter().copied()).collect()),
        });
    }
}

fn split_code<'a>(
    whole: Piece<'a>,
    code: &NodeCodeBlock,
    input: &Input<'_>,
    out: &mut Vec<Piece<'a>>,
) {
    let fence_line = lines(whole.node).start;
    let line_ends = memchr::memchr_iter(b'\n', code.literal.as_bytes()).map(|at| at + 1);
    let offsets: Vec<usize> = std::iter::once(0).chain(line_ends).collect();
    let count = offsets.len() - 1;
    let inside = Resume::Inside(format!("{}\n", &input.text[input.line(fence_line)]).into());
    for (units, start) in groups(&whole, (fence_line + 1..).take(count), 1, input) {
        let is_closed = units.end == count && code.closed;
        out.push(Piece {
            node: whole.node,
            start,
            last_line: fence_line + units.end + usize::from(is_closed),
            resume: if units.start == 0 { whole.resume.clone() } else { Some(inside.clone()) },
            part: Part::Lines(
                offsets[units.start]..offsets[units.end],
                fence_line + 1 + units.start,
            ),
        });
    }
}
