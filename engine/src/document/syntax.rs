//! How comrak is set up and called.

use std::sync::Arc;

use comrak::options::BrokenLinkReference;
use comrak::{Arena, Node, Options, ResolvedReference};
use shared::Fault;
use shared::wire::ByteRange;

use super::definitions::{Definitions, bracketed};
use super::input::{Input, Mask};
use super::masking;

/// About 250 MB of comrak's tree.
const NODES_IN_A_BLOCK: usize = 2_000_000;
/// Each pass can uncover another false formula, as in `$A/$B/$C`. Any that are left show as typed.
const MONEY_PASSES: usize = 3;

pub struct Syntax<'s> {
    source: &'s str,
    options: Options<'static>,
}

impl<'s> Syntax<'s> {
    pub fn new(source: &'s str, definitions: Arc<Definitions>) -> Self {
        Self { source, options: options(definitions) }
    }

    pub fn parse<'a>(
        &self,
        arena: &'a Arena<'a>,
        window: ByteRange,
        preamble: &str,
        mut masks: Vec<Mask>,
    ) -> Result<(Node<'a>, Input<'s>), Fault> {
        let mut passes = 0;
        loop {
            let input = Input::new(self.source, window, preamble, &masks);
            let limit = arena.len() + NODES_IN_A_BLOCK;
            let is_too_large = || arena.len() > limit;
            let root = comrak::try_parse_document(arena, &input.text, &self.options, &is_too_large)
                .map_err(|_| {
                    Fault::invalid(format!(
                        "The document's nesting or markup is too dense: one block has over \
                         {NODES_IN_A_BLOCK} elements."
                    ))
                })?;
            let escapes = masking::for_money(root, &input);
            if escapes.is_empty() || passes == MONEY_PASSES || arena.len() > NODES_IN_A_BLOCK / 2 {
                return Ok((root, input));
            }
            masks.extend(escapes);
            masks.sort_unstable();
            passes += 1;
        }
    }
}

/// comrak sees a footnote's reference only beside its definition, so each gets a stand-in. The
/// writer knows which are really defined. The rule ends the last stand-in, and keeps comrak from
/// dropping a U+FEFF at the window's start.
pub fn footnote_stubs(window: &str) -> String {
    let mut stubs = String::new();
    if memchr::memmem::find(window.as_bytes(), b"[^").is_some() {
        let labels = bracketed(window).map(|(_, label)| label).filter(|it| is_footnote_label(it));
        labels.for_each(|label| stubs.extend(["[", label, "]:\n"]));
    }
    stubs + "***\n"
}

fn is_footnote_label(label: &str) -> bool {
    label.len() > 1
        && label.starts_with('^')
        && !label.contains([' ', '\t', '\r', '\n', '\0', '\\'])
}

fn options(definitions: Arc<Definitions>) -> Options<'static> {
    let mut options = Options::default();
    let extension = &mut options.extension;
    extension.alerts = true;
    extension.autolink = true;
    extension.cjk_friendly_emphasis = true;
    extension.footnotes = true;
    extension.math_code = true;
    extension.math_dollars = true;
    extension.math_dollars_block = true;
    extension.shortcodes = true;
    extension.strikethrough = true;
    extension.table = true;
    extension.tasklist = true;
    options.parse.escaped_char_spans = true;
    options.parse.leave_footnote_definitions = true;
    options.parse.leave_link_reference_definitions = true;
    // The writer looks the target up, since a definition in the window may not be the first.
    options.parse.broken_link_callback = Some(Arc::new(move |link: BrokenLinkReference<'_>| {
        definitions.links.contains_key(link.normalized).then(|| ResolvedReference::new("", ""))
    }));
    options
}
