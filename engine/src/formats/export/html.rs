//! The document and its threads as one HTML file, which runs no script and loads nothing.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use shared::wire::{Feedback, ThreadReport};

use super::{file_name, wording};
use crate::document::Document;
use crate::formats::name_of;

pub struct Image {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE: &str = include_str!("page.css");

/// `load` gives the local image that a target names. Any other image shows its description.
pub fn html(
    document: &Document,
    feedback: &Feedback,
    mut load: impl FnMut(&str) -> Option<Image>,
) -> String {
    let slugs: HashMap<_, _> = document.headings().iter().map(|it| (it.block, &it.slug)).collect();
    let mut body = String::new();
    for block in document.blocks() {
        let piece = with_ids_and_images(block.html(), &mut load);
        if block.continues() {
            join(&mut body, &piece);
        } else if let Some(slug) = slugs.get(&block.id) {
            body += &format!("<a id=\"{}\"></a>{piece}", escaped(slug));
        } else {
            body += &piece;
        }
    }
    if !feedback.threads.is_empty() {
        let threads: String = feedback.threads.iter().map(thread).collect();
        body += &format!("<aside>\n<h2>Comments</h2>\n{threads}</aside>\n");
    }
    format!(
        "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n{body}</main>\n\
         </body>\n</html>\n",
        escaped(&file_name(feedback))
    )
}

/// A block's HTML is sanitised: its text holds no `<`, and its attribute values no `"`.
fn with_ids_and_images(html: &str, load: &mut impl FnMut(&str) -> Option<Image>) -> String {
    let mut result = String::with_capacity(html.len());
    let mut rest = html;
    while let Some(tag) = rest.find('<') {
        result += &rest[..tag];
        rest = &rest[tag..];
        while let Some(stop) = rest.find(['"', '>'])
            && let Some((value, after)) =
                rest[stop..].strip_prefix('"').and_then(|it| it.split_once('"'))
        {
            let name = &rest[..stop];
            if let Some(before) = name.strip_suffix(" data-src=") {
                result += before;
                result.extend(source(value, load).map(|source| format!(" src=\"{source}\"")));
            } else if let Some(before) = name.strip_suffix(" data-anchor=") {
                result += &format!("{before} id=\"{value}\"");
            } else if name.ends_with(" data-footnote=") {
                result += &format!("{name}\"{value}\" id=\"fn-{value}\"");
            } else {
                result += &rest[..rest.len() - after.len()];
            }
            rest = after;
        }
        let end = rest.find('>').map_or(rest.len(), |at| at + 1);
        result += &rest[..end];
        rest = &rest[end..];
    }
    result + rest
}

fn source(attribute: &str, load: &mut impl FnMut(&str) -> Option<Image>) -> Option<String> {
    if attribute.starts_with("data:image/") {
        return Some(attribute.to_owned());
    }
    let Image { media_type, bytes } =
        load(&attribute.replace("&#x27;", "'").replace("&amp;", "&"))?;
    Some(format!("data:{media_type};base64,{}", STANDARD.encode(bytes)))
}

/// Makes one list, table or code block again of the pieces that a long one is rendered in.
fn join(body: &mut String, piece: &str) {
    let closers = ["</code></pre>", "</tbody></table>", "</tbody>\n</table>", "</ul>", "</ol>"];
    let closer = closers.iter().find(|closer| body.trim_end().ends_with(*closer));
    let openers = closer.and_then(|it| piece.match_indices('>').nth(it.matches('>').count() - 1));
    match closer.zip(openers) {
        Some((closer, (end, _))) => {
            body.truncate(body.trim_end().len() - closer.len());
            *body += &piece[end + 1..];
        }
        None => *body += piece,
    }
}

fn thread(thread: &ThreadReport) -> String {
    let message = |author: &str, text: &str| {
        format!("<p><strong>{}</strong> {}</p>\n", escaped(author), escaped(text))
    };
    let line = thread.line.map(|line| format!(" · line {line}")).unwrap_or_default();
    let mut entry = format!(
        "<article>\n<header>{} · {}{line}</header>\n",
        name_of(thread.tag),
        name_of(thread.status)
    );
    entry.extend(
        thread.quote.iter().map(|it| format!("<blockquote>{}</blockquote>\n", escaped(it))),
    );
    entry += &message(&thread.author, &wording(thread));
    entry.extend(thread.replies.iter().map(|reply| message(&reply.author, &reply.comment)));
    entry + "</article>\n"
}

fn escaped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    // Writing to a string cannot fail.
    comrak::html::escape(&mut result, text).ok();
    result
}
