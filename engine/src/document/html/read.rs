//! Reads a block's own HTML back, so that its text and styles cost nothing until they are wanted.

use std::borrow::Cow;
use std::ops::Range;

use super::tag::{Tag, decoded, is_void};

/// Something about a block's text that is not its words.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Style {
    /// Bytes of the block's text. Empty for an image or a rule.
    pub range: Range<usize>,
    /// Such as "bold", "link to a.md" or "heading level 2".
    pub label: String,
}

pub fn text_content(html: &str) -> String {
    let mut text = String::with_capacity(html.len());
    for token in tokens(html) {
        if let Token::Text(part) = token {
            text.push_str(&part);
        }
    }
    text
}

pub fn styles(html: &str) -> Vec<Style> {
    let mut styles: Vec<Style> = Vec::new();
    // The open elements, each with the index of the style that ends with it.
    let mut open: Vec<(&str, Option<usize>)> = Vec::new();
    let mut offset = 0;
    for token in tokens(html) {
        let tag = match token {
            Token::Text(text) => {
                offset += text.len();
                continue;
            }
            Token::Tag(tag) => tag,
        };
        let parent = open.last_mut();
        if tag.is_closing || matches!((tag.name, &parent), ("ul" | "ol", Some(("li", _)))) {
            // A checkbox belongs to its item's own text, not to the items below it.
            if let Some(style) = parent.and_then(|(_, style)| style.take()) {
                styles[style].range.end = offset;
            }
        }
        if tag.is_closing {
            open.pop();
            continue;
        }
        let style = label(&tag).map(|label| {
            styles.push(Style { range: offset..offset, label });
            styles.len() - 1
        });
        match open.last_mut() {
            Some((_, of_item)) if tag.name == "input" => *of_item = style,
            _ if is_void(tag.name) => {}
            _ => open.push((tag.name, style)),
        }
    }
    styles
}

fn label(tag: &Tag<'_>) -> Option<String> {
    let class = tag.attribute("class").unwrap_or_default();
    let label = match (tag.name, &*class) {
        ("ins", "critic") => "tracked insertion",
        ("del", "critic") => "tracked deletion",
        ("span", "critic comment") => "note",
        ("span", _) if tag.attribute("data-math").is_some() => "maths",
        ("mark", _) => "highlighted",
        ("strong" | "b", _) => "bold",
        ("em" | "i", _) => "italic",
        ("del" | "s" | "strike", _) => "struck out",
        ("blockquote", _) => "quote",
        ("hr", _) => "rule",
        ("input", _) if tag.attribute("checked").is_some() => "checked",
        ("input", _) => "unchecked",
        ("code", "") => "code",
        ("code", class) => return Some(format!("{} code", class.strip_prefix("language-")?)),
        ("img", _) => return Some(format!("image {}", readable(&tag.attribute("data-src")?))),
        ("a", _) => return Some(format!("link to {}", readable(&tag.attribute("href")?))),
        (name, _) => return Some(format!("heading level {}", heading_level(name)?)),
    };
    Some(label.to_owned())
}

pub fn heading_level(name: &str) -> Option<u8> {
    match name.as_bytes() {
        [b'h', level @ b'1'..=b'6'] => Some(level - b'0'),
        _ => None,
    }
}

/// A data URI can be megabytes long; a digest still tells one from another.
fn readable(target: &str) -> Cow<'_, str> {
    match target.split_once(',').filter(|_| target.starts_with("data:")) {
        Some((kind, data)) => {
            let digest = xxhash_rust::xxh3::xxh3_64(data.as_bytes()) as u32;
            format!("{kind:.40} {digest:08x}").into()
        }
        None => target.into(),
    }
}

enum Token<'h> {
    Text(Cow<'h, str>),
    Tag(Tag<'h>),
}

fn tokens(html: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = html;
    std::iter::from_fn(move || {
        if let Some(tag) = Tag::at(rest) {
            rest = &rest[tag.length..];
            if tag.name == "pre" && !tag.is_closing {
                // An HTML parser drops this one.
                rest = rest.strip_prefix('\n').unwrap_or(rest);
            }
            return Some(Token::Tag(tag));
        }
        let next_tag =
            memchr::memchr(b'<', rest.as_bytes().get(1..)?).map_or(rest.len(), |at| at + 1);
        let text;
        (text, rest) = rest.split_at(next_tag);
        Some(Token::Text(decoded(text)))
    })
}
