//! In each case `«` and `»` enclose the comment's text, before the edit and after it.

use markdown_mcp_engine::compare::{Located, search_anchor};
use shared::wire::Anchor;
use shared::wire::AnchorState::{self, Changed, Intact, Outdated};

use crate::{anchor, map};

fn plain(marked: &str) -> String {
    marked.replace(['«', '»'], "")
}

fn anchor_in(marked: &str) -> Anchor {
    let end = marked.find('»').unwrap() - '«'.len_utf8();
    anchor(&plain(marked), marked.find('«').unwrap()..end)
}

#[track_caller]
fn assert_lands(found: Located, state: AnchorState, new: &str) {
    let mut shown = plain(new);
    if let Some(range) = found.range {
        shown.insert(range.end, '»');
        shown.insert(range.start, '«');
    }
    assert_eq!((found.state, shown.as_str()), (state, new));
}

#[track_caller]
fn check(old: &str, state: AnchorState, new: &str) {
    assert_lands(map(&plain(old), &plain(new)).locate(&anchor_in(old)), state, new);
}

/// The same, for a hub that no longer has the old text.
#[track_caller]
fn check_search(old: &str, state: AnchorState, new: &str) {
    assert_lands(search_anchor(&plain(new), &anchor_in(old)), state, new);
}

#[test]
fn stays_on_the_last_of_a_repeated_word() {
    let line = "Retry the read, retry the write, then «retry» the commit.\n";
    for check in [check, check_search] {
        check(line, Intact, line);
        check(line, Intact, &format!("Retry the read first.\n\n{line}"));
    }
}

#[test]
fn follows_a_replaced_word_and_never_its_twin() {
    for check in [check, check_search] {
        check(
            "Staging uses MySQL and production uses «MySQL».\n",
            Changed,
            "Staging uses MySQL and production uses «Postgres».\n",
        );
    }
}

#[test]
fn lands_on_a_rewritten_paragraph() {
    let (old, new) = ("«maybe cron? unsure»\n", "«A queue worker runs each job once.»\n");
    check(old, Changed, new);
    let within = |it| format!("# Jobs\n\nThey run at night.\n\n{it}\n## Costs\n\nSmall enough.\n");
    check(&within(old), Changed, &within(new));
    check_search(&within(old), Changed, &within(new));
}

#[test]
fn covers_what_a_partly_changed_quote_became() {
    check("Retry it «three times» at most.", Changed, "Retry it «five times» at most.");
    check("Retry it «three times» at most.", Changed, "Retry it «three more times» at most.");
    check("Retry it «three times» at most.", Changed, "Retry it «times» at most.");
    check("Wait «3.5» seconds.", Changed, "Wait «3.75» seconds.");
    check("迁移需要«停机»两小时。", Changed, "迁移需要«排队»两小时。");
}

#[test]
fn a_replaced_last_word_does_not_take_in_the_next_paragraph() {
    check("We store it in «MySQL»\n", Changed, "We store it in «Postgres»\n\nBackups run daily.\n");
}

#[test]
fn keeps_to_its_own_row_among_similar_ones() {
    check(
        "| host | cores |\n|-|-|\n| alpha | «4» |\n",
        Changed,
        "| host | cores |\n|-|-|\n| alpha | «8» |\n| beta | 4 |\n",
    );
}

const BUILD: &str = "## Build\n\nCompile every crate with the locked versions.\n\n- Commit\n\n";
const SHIP: &str = "## Ship\n\nUpload the archives, then tag the release and tell everyone who \
                    is waiting for it.\n\n- Commit\n\n";

#[test]
fn goes_with_a_moved_section() {
    for quote in ["Build", "locked", "Commit"] {
        let build = BUILD.replace(quote, &format!("«{quote}»"));
        check(&format!("{build}{SHIP}"), Intact, &format!("{SHIP}{build}"));
    }
}

#[test]
fn goes_with_a_section_that_was_moved_edited_and_renamed() {
    let new = format!("{SHIP}{}", BUILD.replace("Build", "Assembly").replace("locked", "pinned"));
    for (was, is) in [("Build", "Assembly"), ("locked", "pinned")] {
        let old = format!("{}{SHIP}", BUILD.replace(was, &format!("«{was}»")));
        check(&old, Changed, &new.replace(is, &format!("«{is}»")));
    }
}

#[test]
fn a_repeated_line_stays_in_its_section_when_another_is_added() {
    let build = BUILD.replace("Commit", "«Commit»");
    check(&format!("# Plan\n\n{build}"), Intact, &format!("# New plan\n\n{build}{SHIP}"));
}

#[test]
fn follows_a_renamed_heading() {
    check("## «Rollout»\n\nSlowly.\n", Changed, "## «Deployment»\n\nSlowly.\n");
    check("## «Rollout»\n\nSlowly.\n", Intact, "## «Rollout» and how to undo it\n\nSlowly.\n");
}

#[test]
fn wrapping_and_line_endings_change_nothing() {
    for check in [check, check_search] {
        let old = "Drain the node «before you\nrestart it», and wait.\n";
        check(old, Intact, "Drain the\nnode «before\nyou restart it», and\nwait.\n");
        check(old, Intact, &format!("\u{FEFF}{}", old.replace('\n', "\r\n")));
        check("> Drain «the node\n> first» of all.", Intact, "> Drain «the\n> node first» of all.");
        check("先に«ノードを\n空にする»こと。", Intact, "先に«ノード\nを空にする»こと。");
    }
}

#[test]
fn thread_markup_changes_nothing() {
    let old = "Retry «three times» at most.\n";
    let payload = "\n<!--c:k7q2 {\"thread\":[{\"text\":\"Retry three times at most.\"}]}-->\n";
    for new in [
        "Retry <!--c:k7q2s-->«three times»<!--c:k7q2e--> at most.\n",
        "<!--c:k7q2s-->Retry «three<!--c:k7q2e--> times» at most.\n",
        "Retry «three ti<!--c:k7q2s-->mes» at<!--c:k7q2e--> most.\n",
    ] {
        check(old, Intact, &format!("{new}{payload}"));
        check_search(old, Intact, &format!("{new}{payload}"));
        check(&format!("{new}{payload}"), Intact, old);
    }
    check("It is re«try»ing.", Intact, "It is re<!--c:ab1s-->«try»<!--c:ab1e-->ing.");
}

#[test]
fn is_outdated_while_its_text_is_gone() {
    let old = format!("{}{SHIP}", BUILD.replace("Commit", "«Commit»"));
    for check in [check, check_search] {
        check(&old, Outdated, "");
        check(&old, Outdated, SHIP);
        check(&old, Intact, &format!("Refilled.\n\n{old}"));
    }
    check("Retry it «three times» at most.", Outdated, "Retry it at most.");
}

#[test]
fn finds_a_phrase_that_went_to_another_paragraph() {
    check(
        &format!("Ask first, «given enough warning», and wait a while.\n\n{BUILD}{SHIP}"),
        Intact,
        &format!(
            "Ask first and wait a while.\n\n{BUILD}{SHIP}Nobody minds «given enough warning»."
        ),
    );
}

#[test]
fn carries_a_place_between_characters() {
    check("Drain«» the node.", Intact, "First:\n\nDrain«» the host.");
    check("Drain the «»node.", Intact, "Drain the«» host.");
    check("Drain the no«»de.", Changed, "Drain the «»host.");
    check("Drain the node.«»", Intact, "Then drain the node.«»");
    check("Drain«» the node.", Outdated, "");
}

#[test]
fn keeps_the_line_break_of_a_whole_line() {
    check("«One line.\n»Two.\n", Intact, "Zero.\n«One line.\n»Three.\n");
}

#[test]
fn tells_identical_paragraphs_apart() {
    let plan = |edits: &[(usize, &str)]| -> String {
        let line = |at| edits.iter().find(|it| it.0 == at).map_or("Check the logs.", |it| it.1);
        (0..1000).map(|at| format!("{}\n\n", line(at))).collect()
    };
    let (first, kept) = ((10, "Check the disk."), (500, "Check the «logs»."));
    check(&plan(&[kept]), Intact, &plan(&[first, kept, (900, "Check the queue.")]));
    check(&plan(&[(900, kept.1)]), Changed, &plan(&[first, (900, "Check the «queue».")]));
}

#[test]
fn a_search_finds_a_rewording_beside_one_context() {
    let old =
        "## How we count our progress\n\n«Velocity is tasks per sprint.»\nLet n be the tasks.\n";
    let new =
        "## How we count our progress\n\n«Velocity counts tasks in a sprint.»\nManagers like it.\n";
    check_search(old, Changed, new);
    check_search(old, Outdated, "## How we count our progress\n\nWe no longer do\nany of that.\n");
}

#[test]
fn an_anchor_that_does_not_fit_the_old_text_is_searched_for() {
    let mut lost = anchor_in("«Drain the node» first.");
    for range in [None, Some((3..900).into()), Some((0..2).into())] {
        lost.range = range;
        let new = "Now: «Drain the node» first.";
        assert_lands(map("Other text.", &plain(new)).locate(&lost), Intact, new);
    }
}
