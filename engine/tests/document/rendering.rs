use shared::wire::FigureKind;

use crate::{check, html, parse, range_of};

#[test]
fn unknown_tags_and_placeholders_stay_visible() {
    check(&[
        (
            "Return Option<Session> and write to logs/<job-id>/out. Press <kbd>q</kbd>.",
            "<p>Return Option&lt;Session&gt; and write to logs/&lt;job-id&gt;/out. \
             Press <kbd>q</kbd>.</p>",
        ),
        (
            "Vec<Table>, Box<B>, DROP <table>",
            "<p>Vec&lt;Table&gt;, Box&lt;B&gt;, DROP &lt;table&gt;</p>",
        ),
        ("<thinking>\na\n</thinking>", "<p>&lt;thinking&gt;<br>\na<br>\n&lt;/thinking&gt;</p>"),
        ("<!-- half written", "<p>&lt;!-- half written</p>"),
    ]);
}

#[test]
fn prices_paths_and_ranges_are_not_markup() {
    check(&[
        (
            "Hosting is $8 now and $40 later; set $HOME/$USER; allow 3~5 days or 1~2 weeks. \
             Growth is $n^2$, ~~not linear~~.",
            "<p>Hosting is $8 now and $40 later; set $HOME/$USER; allow 3~5 days or 1~2 weeks. \
             Growth is <span data-math=\"inline\">n^2</span>, <del>not linear</del>.</p>",
        ),
        ("$5 for **pro**, see `$x`", "<p>$5 for <strong>pro</strong>, see <code>$x</code></p>"),
        ("$A/$B/$C/$D/$E/$F/$G", "<p>$A/$B/$C/$D/$E/$F/$G</p>"),
        ("10:100:20, std::x::y, :tada::x:", "<p>10:100:20, std::x::y, 🎉❌</p>"),
    ]);
}

#[test]
fn extensions_render() {
    check(&[
        ("**风险：**迁移需要停机。", "<p><strong>风险：</strong>迁移需要停机。</p>"),
        ("$$\na\n\n= b\n$$", "<p><span data-math=\"display\">a\n\n= b</span></p>"),
        ("```math\nx\n```", "<p><span data-math=\"display\">x</span></p>"),
        (
            "- [x] done",
            "<ul><li class=\"task\"><input type=\"checkbox\" disabled checked>done</li></ul>",
        ),
        (
            "> [!WARNING]\n> Careful",
            "<div class=\"alert alert-warning\"><p class=\"alert-title\">Warning</p>\
             <p>Careful</p></div>",
        ),
        (
            "a[^x] [^none]\n\n[^X]: Note",
            "<p>a<sup class=\"footnote-ref\"><a href=\"#fn-x\" data-footnote-ref=\"x\">1</a></sup> \
             [^none]</p><div class=\"footnote\" data-footnote=\"x\" data-number=\"1\"><p>Note</p></div>",
        ),
        ("a\rb\r\r# c\r", "<p>a\nb</p><h1>c</h1>"),
    ]);
}

#[test]
fn front_matter_is_a_table() {
    let text = "\u{FEFF}---\r\nowner: \"ops\"\r\ntags:\r\n  - a\r\n  - b\r\n---\r\n# Steps\r\n";
    assert_eq!(
        html(text),
        "<table class=\"front-matter\"><tbody><tr><th>owner</th><td>ops</td></tr>\
         <tr><th>tags</th><td><pre>  - a\n  - b</pre></td></tr></tbody></table><h1>Steps</h1>"
    );
    assert_eq!(parse(text).front_matter(), Some((3..text.find("\r\n#").unwrap()).into()));
    check(&[
        ("---\nJust prose\n---", "<hr><h2>Just prose</h2>"),
        ("---\nhalf: written", "<hr><p>half: written</p>"),
    ]);
}

#[test]
fn headings_get_the_link_names_of_github() {
    let document =
        parse("# Step *1*: go!\n## 結果\nStep 1: go\n---\n> # step-1-go-1\n<h3>Raw</h3>");
    let headings: Vec<_> = document.headings().iter().map(|it| (it.level, &*it.slug)).collect();
    let expected =
        [(1, "step-1-go"), (2, "結果"), (2, "step-1-go-1"), (1, "step-1-go-1-1"), (3, "raw")];
    assert_eq!(headings, expected);
    assert_eq!(document.headings()[0].text, "Step 1: go!");
}

#[test]
fn references_figures_and_literals_are_listed() {
    let text =
        "![a](img/flow%20v2.png) <img src='b&amp;.png'> [n](調査.md#a) `c` $d$\n\n```mermaid\ne";
    let document = parse(text);
    assert!(document.images().map(|it| it.target).eq(["img/flow%20v2.png", "b&.png"]));
    assert!(document.links().map(|it| it.target).eq(["%E8%AA%BF%E6%9F%BB.md#a"]));
    let figures: Vec<_> = document.figures().map(|(it, _)| (it.kind, it.source)).collect();
    assert_eq!(
        figures,
        [(FigureKind::InlineMaths, "d".into()), (FigureKind::Diagram, "e\n".into())]
    );
    assert_eq!(document.unclosed_fence(), Some(range_of(text, "```mermaid\ne")));
    let literals: Vec<_> = document.literal_ranges().iter().map(|it| &text[it.bytes()]).collect();
    assert_eq!(literals[2..], ["[n](調査.md#a)", "`c`", "$d$", "```mermaid\ne"]);
}

#[test]
fn styles_name_what_is_not_words() {
    let document = parse("- [x] **[a](b.md)** ![](c.png)\n  - d");
    let block = &document.blocks()[0];
    let styles: Vec<_> = block
        .styles()
        .iter()
        .map(|it| (&*it.label, block.text()[it.range.clone()].trim()))
        .collect();
    assert_eq!(
        styles,
        [("checked", "a"), ("bold", "a"), ("link to b.md", "a"), ("image c.png", "")]
    );
}

#[test]
fn long_blocks_come_in_pieces_that_lose_nothing() {
    let lines =
        |line: &str| (1..=200).map(|at| line.replace('@', &at.to_string())).collect::<String>();
    let list = parse(&lines("1. item @\n\n"));
    for block in &list.blocks()[1..] {
        let number = block.text().split_whitespace().nth(1).unwrap();
        assert!(block.continues() && block.html().starts_with(&format!("<ol start=\"{number}\">")));
        assert_eq!(block.html().matches("<li>").count(), block.html().matches("<p>").count());
    }

    let table = html(&format!("| a |\n|--:|\n{}", lines("| @ |\n")));
    assert!(table.matches("<table>").count() > 1);
    assert_eq!(table.matches("<thead>").count(), 1);
    assert_eq!(table.matches("<td align=\"right\">").count(), 200);

    let text = format!("```js\n{}", lines("line(@);\n"));
    let code = parse(&text);
    assert!(code.blocks().len() > 1);
    assert_eq!(code.blocks().iter().map(|block| block.text()).collect::<String>(), text[6..]);
    assert_eq!(code.unclosed_fence(), Some((0..text.len() - 1).into()));
    assert_eq!(code.literal_ranges(), [(0..text.len() - 1).into()]);
    assert_eq!(parse(&format!("```mermaid\n{}", lines("a@ --> b\n"))).blocks().len(), 1);
}
