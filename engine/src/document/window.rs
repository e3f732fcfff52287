//! Parses a bounded stretch of text, and renders the tiles that the text below it cannot change.

use std::sync::Arc;

use comrak::Arena;
use shared::Fault;
use shared::wire::ByteRange;

use super::block::{Block, Opening};
use super::definitions::Definitions;
use super::html::Writer;
use super::input::Input;
use super::lines::{after_byte_order_mark, next_line_start};
use super::pieces::{Part, Piece, Resume, pieces};
use super::syntax::{Syntax, footnote_stubs};
use super::{front_matter, masking};
use crate::markup::{self, Found, Pairs};

/// Raw HTML that stays open for longer than this is closed, so that edits inside it stay cheap.
const GROUP_BYTES: usize = 256 * 1024;

pub struct Parser<'s> {
    source: &'s str,
    definitions: &'s Definitions,
    syntax: Syntax<'s>,
    pairs: Pairs,
    /// How much more HTML the text may become. Links and table cells can multiply it.
    html_allowance: usize,
}

pub struct Parsed {
    pub tiles: Vec<Block>,
    /// Where to go on, unless the text has ended.
    pub next: Option<(usize, Resume)>,
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s str, definitions: &'s Arc<Definitions>) -> Self {
        Self {
            source,
            definitions,
            syntax: Syntax::new(source, definitions.clone()),
            pairs: Pairs::default(),
            html_allowance: 4 * 1024 * 1024 + 32 * source.len(),
        }
    }

    /// Renders at least one tile. The window is about `size` bytes, or as large as that takes.
    pub fn window(&mut self, start: usize, resume: &Resume, size: usize) -> Result<Parsed, Fault> {
        if *resume == Resume::Start
            && let Some(parsed) = front_matter::parse(self.source, self.definitions)
        {
            return Ok(parsed);
        }
        let first =
            if *resume == Resume::Start { after_byte_order_mark(self.source) } else { start };
        let mut size = size;
        loop {
            // The second step passes the end of a very long line, which is then parsed only once.
            let middle = next_line_start(self.source, first + size / 2);
            let window = ByteRange::from(first..next_line_start(self.source, middle + size / 2));
            let opening =
                Opening { start, resume: Some(resume.clone()), continues: resume.continues() };
            if let Some(parsed) = self.attempt(window, opening, resume)? {
                return Ok(parsed);
            }
            size = window.len() * 3;
        }
    }

    fn attempt(
        &mut self,
        window: ByteRange,
        opening: Opening,
        resume: &Resume,
    ) -> Result<Option<Parsed>, Fault> {
        let source = self.source;
        let preamble = footnote_stubs(&source[window.bytes()]) + resume.preamble();
        let has_tokens = markup::has_tokens(&source[window.bytes()]);
        let mut found = Found::default();
        let mut surveyed = None;
        if has_tokens {
            let tokens: Vec<_> = markup::tokens(&source[..window.end], window.start).collect();
            let arena = Arena::new();
            let masks = masking::for_survey(source, &tokens);
            let (root, input) = self.syntax.parse(&arena, window, &preamble, masks)?;
            let literals = masking::literals(root, &input);
            found = markup::find(source, &tokens, &literals, &mut self.pairs)?;
            let cuts = pieces(root, &input, resume).into_iter();
            surveyed = Some(cuts.filter_map(|it| it.start.zip(it.resume)).collect::<Vec<_>>());
        }

        let arena = Arena::new();
        let masks = masking::for_markup(source, window, &found);
        let (root, input) = self.syntax.parse(&arena, window, &preamble, masks)?;
        let pieces = pieces(root, &input, resume);
        let openings: Vec<Option<Opening>> = pieces
            .iter()
            .map(|piece| opening_of(piece, surveyed.as_deref(), &found.entangled))
            .collect();

        // The last run may go on below the window, and with markup it may change the one before.
        let is_last = window.end == source.len();
        let restarts = (1..pieces.len())
            .filter(|&at| openings[at].as_ref().is_some_and(|it| it.resume.is_some()));
        let count = match restarts.rev().nth(usize::from(has_tokens)) {
            _ if is_last => pieces.len(),
            Some(count) => count,
            None => return Ok(None),
        };
        let writer = Writer::new(&input, &found, self.definitions, self.html_allowance);
        let parsed = render(writer, &input, opening, &pieces[..count], &openings, is_last)?;
        let written: usize = parsed.tiles.iter().map(|tile| tile.html().len()).sum();
        self.html_allowance = self.html_allowance.saturating_sub(written);
        Ok((!parsed.tiles.is_empty()).then_some(parsed))
    }
}

/// Parsing can resume only outside every mark, and where the survey saw the same cut.
fn opening_of(
    piece: &Piece<'_>,
    surveyed: Option<&[(usize, Resume)]>,
    marked: &[ByteRange],
) -> Option<Opening> {
    let start = piece.start?;
    let mark = marked[..marked.partition_point(|mark| mark.start < start)].last();
    let was_surveyed = |resume: &Resume| {
        surveyed.is_none_or(|cuts| {
            cuts.binary_search_by_key(&start, |cut| cut.0).is_ok_and(|at| cuts[at].1 == *resume)
        })
    };
    let is_marked = mark.is_some_and(|mark| start < mark.end);
    Some(Opening {
        start,
        resume: piece.resume.clone().filter(|resume| !is_marked && was_surveyed(resume)),
        continues: piece.resume.as_ref().is_some_and(Resume::continues),
    })
}

/// `openings` has an entry for each piece, and for the one after them unless the text ends.
fn render(
    mut writer: Writer<'_>,
    input: &Input<'_>,
    mut opening: Opening,
    pieces: &[Piece<'_>],
    openings: &[Option<Opening>],
    is_last: bool,
) -> Result<Parsed, Fault> {
    let mut tiles = Vec::with_capacity(pieces.len());
    let mut source = ByteRange::from(input.window.start..input.window.start);
    source.start = pieces.first().and_then(|piece| piece.start).unwrap_or(source.start);
    let mut is_written_whole = false;
    for (index, piece) in pieces.iter().enumerate() {
        // Inside raw HTML, or after another node, the page could not join pieces again.
        if !piece.resume.as_ref().is_some_and(Resume::continues) {
            is_written_whole = writer.has_written();
            writer.piece(piece.node, if is_written_whole { &Part::Whole } else { &piece.part })?;
        } else if !is_written_whole {
            writer.piece(piece.node, &piece.part)?;
        }
        source.end = input.source_line_end(piece.last_line);
        let Some(Some(next)) = openings.get(index + 1) else { continue };
        let is_same_node = next.continues && is_written_whole;
        if is_same_node || (writer.is_inside_html() && next.start - opening.start < GROUP_BYTES) {
            continue;
        }
        source.end = source.end.min(next.start).max(source.start);
        let output = writer.finish((opening.start..next.start).into());
        tiles.push(Block::new(std::mem::replace(&mut opening, next.clone()), source, output));
        source.start = next.start;
    }
    if is_last {
        source.end = source.end.max(source.start);
        let output = writer.finish((opening.start..input.window.end).into());
        tiles.push(Block::new(opening, source, output));
        return Ok(Parsed { tiles, next: None });
    }
    let mut next = opening.resume.map(|resume| (opening.start, resume));
    while next.is_none()
        && let Some(unfinished) = tiles.pop()
    {
        next = unfinished.resume().map(|resume| (unfinished.start, resume.clone()));
    }
    Ok(Parsed { tiles, next })
}
