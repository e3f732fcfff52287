//! Removes from new text whatever could hide from a reader or act on a terminal.

const ESCAPE: char = '\u{1B}';

/// Drops HTML comments, ANSI sequences and control characters other than tab and line feed.
/// What a removal joins is removed too: `<!<!-- -->-- x -->` leaves nothing.
pub fn sanitise(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    // Where the open comment starts in `result`. Looking at the result, not the input, finds
    // assembled comments in one pass.
    let mut comment = None;
    for character in visible(text) {
        result.push(character);
        match comment {
            None if result.ends_with("<!--") => comment = Some(result.len() - "<!--".len()),
            Some(start) if result[start + "<!".len()..].ends_with("-->") => {
                result.truncate(start);
                comment = None;
            }
            _ => {}
        }
    }
    // One that is never closed would hide the rest of the file.
    result.replace("<!--", "&lt;!--")
}

fn visible(text: &str) -> impl Iterator<Item = char> {
    let mut rest = text;
    let characters = std::iter::from_fn(move || {
        while let Some(sequence) = rest.strip_prefix(ESCAPE) {
            rest = after_sequence(sequence);
        }
        let mut characters = rest.chars();
        let next = characters.next();
        rest = characters.as_str();
        next
    });
    characters.filter(|character| !character.is_ascii_control() || matches!(character, '\t' | '\n'))
}

/// `text` follows an escape character.
fn after_sequence(text: &str) -> &str {
    let (parameters, last) = if let Some(command) = text.strip_prefix([']', 'P', 'X', '^', '_']) {
        // It ends at a bell, or at a terminator that is itself an escape sequence.
        return command.find(['\u{7}', ESCAPE, '\n']).map_or("", |end| &command[end..]);
    } else if let Some(control) = text.strip_prefix('[') {
        (control.trim_start_matches(|c| (' '..='?').contains(&c)), '@'..='~')
    } else {
        (text.trim_start_matches(|c| (' '..='/').contains(&c)), '0'..='~')
    };
    parameters.strip_prefix(|c| last.contains(&c)).unwrap_or(parameters)
}
