//! Reads one HTML tag or character reference. Safety does not rest on this: ammonia has the last word.

use std::borrow::Cow;

use markup5ever::data::NAMED_ENTITIES;

pub struct Tag<'t> {
    pub name: &'t str,
    pub is_closing: bool,
    pub is_self_closing: bool,
    /// Their values are not yet decoded.
    pub attributes: Vec<(&'t str, &'t str)>,
    pub length: usize,
}

impl<'t> Tag<'t> {
    /// The tag that `html` starts with, by CommonMark's grammar.
    pub fn at(html: &'t str) -> Option<Self> {
        let inside = html.strip_prefix('<')?;
        let is_closing = inside.starts_with('/');
        let (name, mut rest) = split_while(&inside[usize::from(is_closing)..], |it| {
            it.is_ascii_alphanumeric() || it == '-'
        });
        name.starts_with(|it: char| it.is_ascii_alphabetic()).then_some(())?;
        let mut attributes = Vec::new();
        loop {
            let trimmed = rest.trim_ascii_start();
            if let Some(after) = trimmed.strip_prefix('>').or(trimmed.strip_prefix("/>")) {
                let (is_self_closing, length) =
                    (trimmed.starts_with('/'), html.len() - after.len());
                return Some(Self { name, is_closing, is_self_closing, attributes, length });
            }
            let (key, after_key) =
                split_while(trimmed, |it| it.is_ascii_alphanumeric() || "_:.-".contains(it));
            if key.is_empty() || trimmed.len() == rest.len() {
                return None;
            }
            let value;
            (value, rest) = match after_key.trim_ascii_start().strip_prefix('=') {
                Some(after_equals) => split_value(after_equals.trim_ascii_start())?,
                None => ("", after_key),
            };
            attributes.push((key, value));
        }
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'t, str>> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(decoded(value))
    }
}

pub fn is_void(name: &str) -> bool {
    matches!(name, "br" | "col" | "hr" | "img" | "input" | "wbr")
}

/// The value and length of the character reference that `text` starts with.
pub fn entity_at(text: &str) -> Option<(String, usize)> {
    let body = text.strip_prefix('&')?;
    let name = &body[..body.bytes().take(33).position(|byte| byte == b';')?];
    let number = |digits: &str, radix: u32, longest: usize| {
        let is_number = digits.len() <= longest && digits.chars().all(|it| it.is_digit(radix));
        u32::from_str_radix(digits, radix).ok().filter(|_| is_number)
    };
    let (first, second) = if let Some(digits) = name.strip_prefix("#x").or(name.strip_prefix("#X"))
    {
        (number(digits, 16, 6)?, 0)
    } else if let Some(digits) = name.strip_prefix('#') {
        (number(digits, 10, 7)?, 0)
    } else {
        *NAMED_ENTITIES.get(&body[..=name.len()])?
    };
    let character = |code: u32| char::from_u32(code).filter(|&it| it != '\0');
    let first = character(first).unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((std::iter::once(first).chain(character(second)).collect(), name.len() + 2))
}

pub fn decoded(html: &str) -> Cow<'_, str> {
    let mut text = String::new();
    let mut copied = 0;
    for at in memchr::memchr_iter(b'&', html.as_bytes()) {
        if let Some((value, length)) = entity_at(&html[at..]) {
            text.extend([&html[copied..at], &value]);
            copied = at + length;
        }
    }
    if copied == 0 { html.into() } else { (text + &html[copied..]).into() }
}

fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|it| !belongs(it)).unwrap_or(text.len()))
}

fn split_value(text: &str) -> Option<(&str, &str)> {
    match text.chars().next()? {
        quote @ ('"' | '\'') => text[1..].split_once(quote),
        _ => Some(split_while(text, |it| !it.is_ascii_whitespace() && !"\"'<>`".contains(it))),
    }
}
