//! The examples of the CommonMark and GFM specifications.

use crate::{parse, sample};

/// The examples that render differently on purpose, by reason.
const COMMONMARK_DIFFERENCES: &[(&str, &[u64])] = &[
    ("bare addresses are links, as in GFM", &[602, 608, 611, 612]),
    ("a link with an unknown scheme has no target", &[598, 599, 601]),
    ("raw link targets are percent-encoded", &[21, 31, 344, 630, 631, 642, 643]),
    ("only listed attributes are kept", &[152, 153, 154, 164, 169, 616]),
    ("unknown tags show as text", &[150, 163, 201, 491, 524, 536, 613, 614, 615, 617, 623]),
    ("scripts, styles and form fields show as text", &[170, 171, 172, 173, 176, 178]),
    ("declarations and instructions show as text", &[180, 181, 182, 627, 628, 629]),
    ("half-written tags and bare unclosed ones show as text", &[156, 157, 158, 494]),
    ("a tag that its paragraph leaves open ends with it", &[187, 476, 477]),
    ("text after a comment is a paragraph", &[177]),
];

const GFM_DIFFERENCES: &[(&str, &[u64])] = &[("bare unclosed tags show as text", &[653])];

#[test]
fn commonmark_examples() {
    check_examples("spec/commonmark-0.31.2.json", 652, COMMONMARK_DIFFERENCES);
}

#[test]
fn gfm_examples() {
    check_examples("spec/gfm-0.29-extensions.json", 24, GFM_DIFFERENCES);
}

fn check_examples(file: &str, count: usize, differences: &[(&str, &[u64])]) {
    let Some(json) = sample(file) else { return };
    let examples: Vec<serde_json::Value> = serde_json::from_str(&json).expect("a list of examples");
    assert_eq!(examples.len(), count);
    let mut surprises = Vec::new();
    for example in examples {
        let [markdown, expected] =
            ["markdown", "html"].map(|key| example[key].as_str().expect(key));
        let number = example["example"].as_u64().expect("a number");
        let document = parse(markdown);
        crate::positions::check_source_map(&document);
        let blocks: Vec<_> = document.blocks().iter().map(|block| block.html()).collect();
        let (ours, theirs) = (canonical(&blocks.join("\n")), canonical(expected));
        let is_listed = differences.iter().any(|(_, numbers)| numbers.contains(&number));
        if (ours != theirs) != is_listed {
            surprises
                .push(format!("{number}: {markdown:?}\n  ours   {ours:?}\n  theirs {theirs:?}"));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

/// The HTML as a parser sees it, apart from layout and from how blocks spell images and tasks.
fn canonical(html: &str) -> String {
    let mut html = html.replace("data-src=", "src=").replace(" class=\"task\"", "");
    for (theirs, ours) in [
        ("<input disabled=\"\" type=\"checkbox\"> ", "<input type=\"checkbox\" disabled>"),
        (
            "<input checked=\"\" disabled=\"\" type=\"checkbox\"> ",
            "<input type=\"checkbox\" disabled checked>",
        ),
    ] {
        html = html.replace(theirs, ours);
    }
    let names = html.split(|it: char| !it.is_ascii_alphanumeric() && it != '-');
    let names: Vec<String> = names.map(str::to_ascii_lowercase).collect();
    let everything = || names.iter().map(String::as_str).chain(["tbody"]).collect();
    let parsed = ammonia::Builder::empty()
        .clean_content_tags(Default::default())
        .tags(everything())
        .generic_attributes(everything())
        .url_schemes(html.split(['"', ':']).collect())
        .add_url_schemes(&names)
        .link_rel(None)
        .clean(&html)
        .to_string();
    let blocks = ["p", "ul", "ol", "li", "blockquote", "pre", "hr", "div", "h", "t"];
    let parsed =
        parsed.replace(">\n\n<", ">\n<").replace("\n  <t", "<t").replace("\n  </tr", "</tr");
    let tight = blocks
        .iter()
        .fold(parsed, |html, name| html.replace(&format!("\n<{name}"), &format!("<{name}")));
    let closers = ["ul", "ol", "li", "blockquote", "div", "table", "thead", "tbody", "tr"];
    let tight = closers
        .iter()
        .fold(tight, |html, name| html.replace(&format!("\n</{name}>"), &format!("</{name}>")));
    tight.trim().to_owned()
}
