//! Sets other people's text apart from ours.

use std::borrow::Cow;

/// Far below a page, so that no page has to start in the middle of a quoted line.
const LINE_BYTES: usize = 3_000;
/// Of text that the agent can read in the file anyway.
const EXCERPT_BYTES: usize = 600;
const NAME_BYTES: usize = 120;

/// Spells out whatever could start a new line or steer a terminal.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if (character.is_control() && character != '\t')
            || matches!(character, '\u{2028}' | '\u{2029}')
        {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// A heading or an author, in quotation marks.
pub fn name(text: &str) -> String {
    format!("\"{}\"", one_line(&shorten(text, NAME_BYTES)).replace('"', "\\\""))
}

pub fn excerpt(text: &str) -> Cow<'_, str> {
    shorten(text, EXCERPT_BYTES)
}

/// `  label: text`. Later lines start with `  | `, and the rest of an overlong line with `  \ `.
pub fn field(label: &str, text: &str) -> String {
    let mut field = String::new();
    let mut lead = format!("  {label}: ");
    for line in text.split('\n') {
        let line = one_line(line.strip_suffix('\r').unwrap_or(line));
        let mut rest = line.as_str();
        loop {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(LINE_BYTES));
            field.extend([&lead, piece, "\n"]);
            if after.is_empty() {
                break;
            }
            rest = after;
            lead = "  \\ ".to_owned();
        }
        lead = "  | ".to_owned();
    }
    field
}

fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(limit / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - limit / 2)..];
    format!("{head} […] {tail}").into()
}
