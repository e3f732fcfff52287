//! Cutting text into the words that are compared.

use shared::wire::ByteRange;

use crate::markup;

/// A word, a punctuation mark or one Chinese or Japanese character; in a coarse pass, a line or block.
#[derive(Debug, Clone, Copy)]
pub struct Word {
    pub range: ByteRange,
    pub key: u64,
    /// How much it says that two texts share this word: roughly its letters.
    pub weight: usize,
    pub starts: Starts,
}

/// A unit is a paragraph, list item, table row or line of code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Starts {
    Nothing,
    Unit,
    Heading,
}

impl Word {
    pub fn starts_unit(&self) -> bool {
        self.starts != Starts::Nothing
    }
}

pub fn weight_of(words: &[Word]) -> usize {
    words.iter().map(|word| word.weight).sum()
}

pub fn keys_of(words: &[Word]) -> Vec<u64> {
    words.iter().map(|word| word.key).collect()
}

/// Folds `value` into a running hash.
pub fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Appends the words that `glyphs` spell. Their offsets count from `base`.
pub fn push_words(words: &mut Vec<Word>, glyphs: impl Iterator<Item = Glyph>, base: usize) {
    const HEAVIEST_WORD: usize = 8;
    let mut glyphs = glyphs.peekable();
    let mut previous = None;
    while let Some(glyph) = glyphs.next() {
        let Glyph { at, character, spaced } = glyph;
        let following = glyphs.peek().filter(|next| !next.spaced).map(|next| next.character);
        let joins = !spaced && previous.is_some_and(|it| continues_word(it, character, following));
        let end = base + glyph.end();
        match words.last_mut().filter(|_| joins) {
            Some(word) => {
                word.range.end = end;
                word.key = mix(word.key, character.into());
                word.weight = (word.weight + 1).min(HEAVIEST_WORD);
            }
            None => words.push(Word {
                range: (base + at..end).into(),
                key: mix(0, character.into()),
                weight: if is_cjk(character) { 2 } else { 1 },
                starts: Starts::Nothing,
            }),
        }
        // A mark inside a word, as in `3.14`, must let the word go on.
        let is_inner_mark = joins && previous.is_some_and(is_letter) && !is_letter(character);
        if !is_inner_mark {
            previous = Some(character);
        }
    }
}

pub fn source_words(source: &str, base: usize) -> Vec<Word> {
    let mut words = Vec::new();
    push_words(&mut words, source_glyphs(source), base);
    words
}

/// A character that counts in a comparison.
#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    pub at: usize,
    pub character: char,
    /// White space stands before it.
    pub spaced: bool,
}

impl Glyph {
    pub fn end(self) -> usize {
        self.at + self.character.len_utf8()
    }
}

/// Markdown source without what re-wrapping or commenting changes: white space, the `>` that starts
/// a quoted line, and thread markup.
pub fn source_glyphs(text: &str) -> impl Iterator<Item = Glyph> {
    let mut at = 0;
    let mut line_start = true;
    std::iter::from_fn(move || {
        let mut spaced = false;
        loop {
            let character = text[at..].chars().next()?;
            if character == '<'
                && let Some((_, length)) = markup::thread_markup(&text[at..])
            {
                at += length;
                continue;
            }
            let glyph = Glyph { at, character, spaced };
            at = glyph.end();
            if !(is_blank(character) || line_start && character == '>') {
                line_start = false;
                return Some(glyph);
            }
            spaced = true;
            line_start |= character == '\n';
        }
    })
}

/// Rendered text without its white space.
pub fn shown_glyphs(text: &str) -> impl Iterator<Item = Glyph> {
    let mut after_blank = false;
    text.char_indices().filter_map(move |(at, character)| {
        let spaced = std::mem::replace(&mut after_blank, is_blank(character));
        (!after_blank).then_some(Glyph { at, character, spaced })
    })
}

/// The Monoleaf anchors and payloads that [`source_glyphs`] leaves out, in order.
pub fn thread_markup(text: &str) -> impl Iterator<Item = ByteRange> {
    memchr::memmem::find_iter(text.as_bytes(), "<!--c:")
        .filter_map(|at| Some((at..at + markup::thread_markup(&text[at..])?.1).into()))
}

/// Whether two pieces of source differ only in what [`source_glyphs`] leaves out.
pub fn same_wording(old: &str, new: &str) -> bool {
    let spelled = |text| {
        let mut previous = ' ';
        source_glyphs(text).map(move |Glyph { character, spaced, .. }| {
            let parts_words = spaced && is_letter(previous) && is_letter(character);
            previous = character;
            (character, parts_words)
        })
    };
    old == new || spelled(old).eq(spelled(new))
}

/// Scripts that put no spaces between words, with their punctuation.
pub fn is_cjk(character: char) -> bool {
    matches!(character,
        '\u{2E80}'..='\u{312F}' | '\u{3190}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{FE30}'..='\u{FE4F}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Accents, variation selectors and skin tones, which belong to the character before them.
pub fn is_attached(character: char) -> bool {
    matches!(character,
        '\u{300}'..='\u{36F}' | ZERO_WIDTH_JOINER | '\u{20D0}'..='\u{20FF}' | '\u{3099}' | '\u{309A}'
        | '\u{FE00}'..='\u{FE0F}' | '\u{1F3FB}'..='\u{1F3FF}' | '\u{E0020}'..='\u{E01EF}')
}

const ZERO_WIDTH_JOINER: char = '\u{200D}';

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{FEFF}'
}

fn is_letter(character: char) -> bool {
    // Unicode does not call every sign inside an Indic or Thai word alphabetic.
    let is_indic_sign = matches!(character, '\u{900}'..='\u{963}' | '\u{966}'..='\u{EFF}');
    (character.is_alphanumeric() || is_indic_sign) && !is_cjk(character)
}

fn continues_word(previous: char, character: char, following: Option<char>) -> bool {
    match character {
        '.' | ',' => previous.is_ascii_digit() && following.is_some_and(|it| it.is_ascii_digit()),
        '\'' | '’' => is_letter(previous) && following.is_some_and(is_letter),
        _ => {
            is_letter(previous) && is_letter(character)
                || previous == ZERO_WIDTH_JOINER
                || is_attached(character)
        }
    }
}
