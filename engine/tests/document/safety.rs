use crate::{check, html, parse};

#[test]
fn nothing_active_gets_through() {
    for markdown in [
        "<script>alert(1)</script>",
        "text <script>alert(1)</script>",
        "<style>body { display: none }</style>",
        "<img src=x onerror=alert(1)>",
        "<div style=\"position:fixed;inset:0\" class=\"dialog\" data-math=\"inline\">x</div>",
        "<a href=\"javascript:alert(1)\">x</a> <a href=\" JaVa&#115;cript:alert(1)\">y</a>",
        "<a href=\"java&#9;script:alert(1)\">x</a> <a href=\"data:text/html,x\">y</a>",
        "[x](javascript:alert(1)) <javascript:alert(1)> [y]\n\n[y]: vbscript:x",
        "![x](javascript:alert(1)) ![y](data:text/html,x)",
        "<form action=x><input name=a><button>go</button></form>",
        "<iframe src=x></iframe><object data=x></object><embed src=x><base href=x><meta name=x>",
        "<svg onload=alert(1)><math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
        "<div title='\"><script>alert(1)</script>'>x</div>",
        "<div/onclick=alert(1)>x</div>",
        "```\"onclick=\"alert(1)\n```",
        "[x](y '\" onclick=\"alert(1)')",
        "x[^\"onclick=\"a]\n\n[^\"onclick=\"a]: note",
        "---\n<script>: <img src=x onerror=alert(1)>\n---",
    ] {
        let document = parse(markdown);
        assert!(!document.blocks().is_empty(), "for {markdown:?}");
        document.blocks().iter().for_each(|block| check_inert(block.html()));
    }
}

#[test]
fn raw_html_cannot_imitate_the_page() {
    check(&[
        (
            "<div class=\"alert alert-note\" id=\"app\" data-footnote=\"x\" style=\"top:0\">a</div>",
            "<div data-anchor=\"app\">a</div>",
        ),
        ("<ins class=\"critic\">a</ins>", "<p><ins>a</ins></p>"),
        (
            "> [!TIP]\n> a </div> b",
            "<div class=\"alert alert-tip\"><p class=\"alert-title\">Tip</p><p>a  b</p></div>",
        ),
    ]);
}

#[test]
fn safe_html_renders() {
    check(&[
        ("<img src=\"a b.png\" width=\"40\">", "<img data-src=\"a%20b.png\" width=\"40\">"),
        ("<a name=\"top\">\n\ntext", "<a data-anchor=\"top\"></a><p>text</p>"),
        ("<p align=\"center\">a &copy; b\n\nc", "<p align=\"center\">a © b</p><p>c</p>"),
        ("<!-- hidden -->\n\na <!-- b --> c", "<p>a  c</p>"),
        ("H<sub>2</sub>O<BR>x", "<p>H<sub>2</sub>O<br>x</p>"),
    ]);
}

#[test]
fn blocks_are_grouped_until_their_tags_balance() {
    let text = "<details>\n<summary>More</summary>\n\n- a\n\n</details>\n\nafter";
    assert_eq!(parse(text).blocks().len(), 2);
    let inside = "<details><summary>More</summary><ul><li>a</li></ul></details>";
    assert_eq!(html(text), format!("{inside}<p>after</p>"));
    assert_eq!(html("<details>\n<summary>More</summary>\n\n- a"), inside);
}

/// Passing the HTML through an independent, strict list changes nothing.
pub fn check_inert(html: &str) {
    let tags = "a b blockquote br code del details div em h1 h2 h3 h4 h5 h6 hr img input ins li mark \
                ol p pre span strong sup table tbody td th thead tr ul";
    let attributes = "align alt checked class data-footnote data-footnote-ref data-math data-number \
                      data-src disabled href start title type";
    let mut cleaner = ammonia::Builder::empty();
    cleaner.link_rel(None).clean_content_tags(Default::default());
    cleaner.tags(tags.split(' ').collect()).generic_attributes(attributes.split(' ').collect());
    let strict = cleaner.tag_attributes(Default::default()).clean(html).to_string();
    let lenient = cleaner
        .add_tags([
            "script", "style", "form", "button", "iframe", "object", "embed", "base", "meta",
        ])
        .add_generic_attributes(["style", "src", "id", "name"])
        .add_generic_attribute_prefixes(["on"])
        .add_url_schemes(["javascript", "vbscript", "data"]);
    assert_eq!(strict, lenient.clean(html).to_string());
    assert!(!html.contains("class=\"dialog") && !html.contains("data-src=\"javascript"), "{html}");
}
