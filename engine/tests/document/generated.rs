//! Seeded documents and edits, made of the fragments on which parsers disagree.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\n", "\n\n", "\n\n", "\n\n", "\r\n", "\r", " ", " ", "  ", "    ", "\t",
    "word", "more words", "風険", "🚀", "\u{FEFF}", "\0",
    "\n# ", "\n## Title\n", "\n===\n", "\n---\n", "---\n", "key: value\n", "\n***\n",
    "\n- ", "\n  - ", "\n* ", "\n1. ", "\n7) ", "\n- [ ] ", "\n- [x] ", "\n> ", "> ", "\n> [!NOTE]\n",
    "\n```\n", "\n```js\n", "\n~~~\n", "\n```mermaid\n", "```", "\n$$\n",
    "\n| a | b |\n|---|:-:|\n", "\n| c | d |", "|", "\\|", "\n|-|\n",
    "*", "**", "_", "~", "~~", "`", "`code`", "$", "$x$", "$HOME/", "\\", "\\*", "&amp;", "&#13;", "&",
    ":tada:", "[", "]", "[a]", "[text][B]", "![i](i.png)", "[l](l.md \"t\")", "www.a.com", "a@b.co",
    "\n[a]: /one\n", "\n[a]: /two 'title'\n", "\n[b]:\n/three\n", "[^n]", "[^m]", "\n[^n]: note",
    "\n\n[^m]: other\n\n    more\n",
    "\n<details>\n", "\n</details>\n", "<div>", "</div>", "<b>", "</b>", "<br>", "<Session>",
    "\n<table>", "<tr><td>", "</table>", "\n<pre>\n", "</pre>", "<h2>", "</h2>", "<a href='x'>",
    "<!--", "-->", "<!-- c -->", "<img src=x.png>",
    "{++", "++}", "{--", "--}", "{~~", "~>", "~~}", "{==", "==}", "{>>", "<<}", "{++in++}",
    "{~~a~>b~~}", "<!--c:k1s-->", "<!--c:k1e-->", "\n<!--c:k1 {\"thread\":[]}-->\n",
];

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or a different run.
pub fn config(cases: u32) -> Config {
    let default = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") { default.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { default.rng_seed } else { RngSeed::Fixed(1) },
        failure_persistence: None,
        ..default
    }
}

pub fn fragments(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(FRAGMENTS), 0..most).prop_map(|parts| parts.concat())
}

/// Long enough for several windows, with lists, tables and code that come in pieces.
pub fn long_document() -> impl Strategy<Value = String> {
    let repeated = |head: &'static str, line: &'static str, tail: &'static str| {
        (1..60_usize, 0..3_usize).prop_map(move |(count, step)| {
            let lines = (0..count).map(|at| line.replace('@', &(at * step).to_string()));
            format!("\n\n{head}{}{tail}\n", lines.collect::<String>())
        })
    };
    let part = prop_oneof![
        8 => fragments(12),
        1 => repeated("", "- item @ of a list\n", ""),
        1 => repeated("", "1. loose item @\n\n", ""),
        1 => repeated("| a | b |\n|---|--:|\n", "| row @ | `cell` |\n", ""),
        1 => repeated("```rust\n", "let line = @; // of code\n", "```\n"),
        2 => repeated("", "Paragraph @ with [a] link.\n\n", ""),
    ];
    prop::collection::vec(part, 1..12).prop_map(|parts| parts.concat())
}

#[derive(Debug, Clone)]
pub enum Edit {
    Replace { at: Index, length: usize, with: String },
    MoveToEnd { from: Index, to: Index },
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let length = prop_oneof![3 => 0..4_usize, 1 => 0..200_usize];
    prop_oneof![
        8 => (any::<Index>(), length, fragments(3))
            .prop_map(|(at, length, with)| Edit::Replace { at, length, with }),
        1 => any::<(Index, Index)>().prop_map(|(from, to)| Edit::MoveToEnd { from, to }),
    ]
}

impl Edit {
    pub fn apply(&self, text: &str) -> String {
        let place = |index: &Index| text.floor_char_boundary(index.index(text.len() + 1));
        match self {
            Self::Replace { at, length, with } => {
                let end = text.floor_char_boundary(place(at) + length);
                [&text[..place(at)], with, &text[end..]].concat()
            }
            Self::MoveToEnd { from, to } => {
                let (start, end) = (place(from).min(place(to)), place(from).max(place(to)));
                [&text[..start], &text[end..], &text[start..end]].concat()
            }
        }
    }
}
