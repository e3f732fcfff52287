//! What a document's raw HTML and links may do.
//!
//! Raw tags pass two gates. The writer copies only the tags and attributes listed here, none of
//! which is a class, a style or a `data-` attribute, so a document cannot imitate the page. Then
//! ammonia parses the whole block as a browser would, balances it and checks it again.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::super::masking::GAP;

const TAGS: &str = "a abbr article aside b bdi bdo big blockquote br caption center cite code col \
    colgroup dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li \
    mark ol p pre q rp rt ruby s samp section small span strike strong sub summary sup table tbody \
    td tfoot th thead time tr tt u ul var wbr";

/// Only their content shows.
const IGNORED_TAGS: [&str; 3] = ["font", "picture", "source"];

/// Besides `href`, `src`, `id` and `name`, which the writer treats one by one.
pub const ATTRIBUTES: [&str; 15] = [
    "align", "alt", "colspan", "datetime", "dir", "height", "lang", "open", "reversed", "rowspan",
    "span", "start", "title", "valign", "width",
];

const OWN_ATTRIBUTES: &str = "checked class data-anchor data-footnote data-footnote-ref data-math \
    data-number data-src disabled type";

const LINK_SCHEMES: [&str; 10] =
    ["http", "https", "mailto", "tel", "sms", "ftp", "irc", "ircs", "xmpp", "file"];

pub enum Treatment {
    Keep(&'static str),
    Ignore,
    ShowAsText,
}

/// `<Table>` and `<B>` are types, not tags, while `<TABLE>` is old-fashioned HTML.
pub fn treatment(name: &str) -> Treatment {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| TAGS.split(' ').collect());
    let lower = name.to_ascii_lowercase();
    let is_shouted = name.len() > 1 && !name.contains(|it: char| it.is_ascii_lowercase());
    match KNOWN.get(lower.as_str()) {
        _ if name != lower && !is_shouted => Treatment::ShowAsText,
        Some(known) => Treatment::Keep(known),
        None if IGNORED_TAGS.contains(&lower.as_str()) => Treatment::Ignore,
        None => Treatment::ShowAsText,
    }
}

/// Percent-encoded, unless its scheme is refused.
pub fn link_target(url: &str) -> Option<String> {
    let target = encoded(url);
    scheme(&target).is_none_or(|it| LINK_SCHEMES.contains(&it.as_str())).then_some(target)
}

/// A one-letter scheme is a Windows drive.
pub fn image_target(url: &str) -> Option<String> {
    let target = encoded(url);
    let is_allowed = scheme(&target).is_none_or(|scheme| match scheme.as_str() {
        "data" => target.get(5..11).is_some_and(|kind| kind.eq_ignore_ascii_case("image/")),
        other => other.len() == 1 || ["http", "https", "file"].contains(&other),
    });
    is_allowed.then_some(target)
}

pub fn clean(html: &str) -> String {
    static CLEANER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
        let mut cleaner = ammonia::Builder::empty();
        cleaner
            .tags(TAGS.split(' ').chain(["input"]).collect())
            .generic_attributes(ATTRIBUTES.into_iter().chain(OWN_ATTRIBUTES.split(' ')).collect())
            .tag_attributes(HashMap::from([("a", HashSet::from(["href"]))]))
            .url_schemes(LINK_SCHEMES.into())
            .link_rel(None);
        cleaner
    });
    CLEANER.clean(html).to_string()
}

/// Spaces and control characters are encoded too, so a browser sees the same scheme as [`scheme`].
pub fn encoded(url: &str) -> String {
    let mut escaped = String::with_capacity(url.len());
    // Writing to a string cannot fail.
    let _ = comrak::html::escape_href(&mut escaped, &url.replace(GAP, ""), false);
    super::tag::decoded(&escaped).into_owned()
}

fn scheme(target: &str) -> Option<String> {
    let end = target.find(|it: char| !it.is_ascii_alphanumeric() && !"+-.".contains(it))?;
    let is_scheme =
        target[end..].starts_with(':') && target.starts_with(|it: char| it.is_ascii_alphabetic());
    is_scheme.then(|| target[..end].to_ascii_lowercase())
}
