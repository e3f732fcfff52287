use markdown_mcp_engine::document::Document;
use proptest::prelude::*;
use shared::wire::{ByteRange, Point, Position, Utf16Offset};

use crate::generated::{config, fragments};
use crate::{parse, range_of};

proptest! {
    #![proptest_config(config(1200))]

    #[test]
    fn any_text_renders_and_maps_both_ways(text in fragments(30)) {
        let document = parse(&text);
        check_source_map(&document);
        document.without_thread_markup((0..text.len()).into());
        for block in document.blocks() {
            crate::safety::check_inert(block.html());
            prop_assert!(block.styles().iter().all(|it| block.text().get(it.range.clone()).is_some()));
        }
    }
}

#[test]
fn selections_have_exact_sources() {
    for (text, shown, source) in [
        (
            "Call **`sync`** &amp; [wait](x.md) 🚀 twice",
            "all sync & wait 🚀 twice",
            "all **`sync`** &amp; [wait](x.md) 🚀 twice",
        ),
        ("a &amp;amp; b", "&amp;", "&amp;amp;"),
        ("a \\* b", "*", "\\*"),
        ("go :rocket: now", "🚀", ":rocket:"),
        ("| a | b |\n|-|-|\n| one | two |", "ne\ntw", "ne | tw"),
        ("| a |\n|-|\n| x \\| `y \\| z` |", "y | z", "y \\| z"),
        ("# Title\n\n- first\n- second", "tlefirst\nsec", "tle\n\n- first\n- sec"),
        ("> one `two\r\n> three` four", "o thr", "o\r\n> thr"),
        ("- a\n\n\t\tcode\n", "code", "code"),
        ("\u{FEFF}---\r\nowner: ops\r\n---\r\n# Steps\r\n", "ops", "ops"),
        ("<table>stray<tr><td>a &lt; b</td></tr></table>", "a < b", "a &lt; b"),
        ("<pre>\nfirst\nsecond</pre>", "st\nsec", "st\nsec"),
        ("a <!--c:k1s-->b{~~c~>d~~}e", "bcde", "b{~~c~>d~~}e"),
        ("set $HOME/$USER", "$HOME", "$HOME"),
    ] {
        let document = parse(text);
        let range = range_of(text, source);
        assert_eq!(shown_by(&document, range), shown, "in {text:?}");
        let span = document.span(range).unwrap();
        let (start, end) = (position(&document, span.start), position(&document, span.end));
        assert_eq!(document.source_range(start, end), Some(range), "in {text:?}");
    }
}

#[test]
fn places_out_of_bounds_are_refused() {
    let document = parse("one\n\ntwo");
    let at = |index, offset| Position { index, offset: Utf16Offset(offset) };
    assert_eq!(document.source_range(at(0, 0), at(2, 0)), None);
    assert_eq!(document.source_range(at(0, 0), at(1, 4)), None);
    assert_eq!(document.source_range(at(1, 0), at(0, 1)), None);
    assert_eq!(document.source_range(at(1, 1), at(1, 1)), Some((6..6).into()));
    assert_eq!(document.span((0..9).into()), None);
}

#[test]
fn offsets_in_a_long_block_count_utf16_units() {
    let text = "é風🚀a".repeat(300) + "end";
    let span = parse(&text).span(range_of(&text, "end")).unwrap();
    assert_eq!((span.start.offset.0, span.end.offset.0), (1500, 1503));
}

#[test]
fn rendered_text_is_found_across_markup_and_lines() {
    let text = "Retry **the\nread** now.\n\n- Retry the\n- read it\n\nRetrythe read";
    let document = parse(text);
    let expected = [range_of(text, "Retry **the\nread"), range_of(text, "Retry the\n- read")];
    assert_eq!(document.find_rendered(" Retry  the read"), expected);
    assert_eq!(document.find_rendered_in("Retry the read", range_of(text, "it")), expected[1..]);
    assert_eq!(document.find_rendered("now. Retry"), [range_of(text, "now.\n\n- Retry")]);
}

/// Each block's text is what an HTML parser makes of it, and each letter maps to itself and back.
pub fn check_source_map(document: &Document) {
    let text = document.text();
    let mut previous_end = 0;
    for (index, block) in document.blocks().iter().enumerate() {
        let parsed = ammonia::Builder::empty().clean(&format!("<div>{}", block.html())).to_string();
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&nbsp;", "\u{A0}"), ("&amp;", "&")];
        let parsed = entities.iter().fold(parsed, |text, (from, to)| text.replace(from, to));
        assert_eq!(block.text(), parsed, "in {text:?}");
        assert!(previous_end <= block.source.start && block.source.start <= block.source.end);
        previous_end = block.source.end;

        for (offset, letter) in block.text().char_indices().filter(|(_, it)| it.is_alphabetic()) {
            let [start, end] = [offset, offset + letter.len_utf8()].map(|at| block.point(at));
            let at = |point: Point| Position { index, offset: point.offset };
            let source = document.source_range(at(start), at(end)).expect("a source");
            let typed = &text[source.bytes()];
            // An HTML parser moves stray text out of a table, and then it has no place.
            if typed.is_empty() && text.contains("<table") {
                continue;
            }
            let is_own = typed.to_lowercase() == letter.to_lowercase().to_string();
            assert!(is_own || typed.starts_with(['&', ':']), "{letter} is {typed:?} in {text:?}");
            assert!(block.source.contains(source), "{letter} is outside {block:?} in {text:?}");
            let span = document.span(source).expect("a span");
            assert!(!is_own || (span.start, span.end) == (start, end), "{letter} in {text:?}");
        }
    }
}

fn position(document: &Document, point: Point) -> Position {
    let index = document.blocks().iter().position(|block| block.id == point.block);
    Position { index: index.expect("a block"), offset: point.offset }
}

fn shown_by(document: &Document, range: ByteRange) -> String {
    let span = document.span(range).expect("a span");
    let (start, end) = (position(document, span.start), position(document, span.end));
    let units = (start.index..=end.index).flat_map(|index| {
        let to = if index == end.index { end.offset.0 as usize } else { usize::MAX };
        let from = if index == start.index { start.offset.0 as usize } else { 0 };
        document.blocks()[index].text().encode_utf16().take(to).skip(from)
    });
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}
