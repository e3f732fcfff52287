/// Cuts `text` into pages of at most `limit` bytes, after a blank line or a line where it can.
/// The pages join up to the text again, and there is always at least one.
pub fn pages(text: &str, limit: usize) -> Vec<&str> {
    let mut pages = Vec::new();
    let mut rest = text;
    while rest.len() > limit {
        let window = &rest[..rest.floor_char_boundary(limit)];
        let after = |mark: &str| {
            window.rfind(mark).map(|at| at + mark.len()).filter(|&end| end > limit / 2)
        };
        let end = after("\n\n").or_else(|| after("\n")).unwrap_or(window.len());
        let (page, later) = rest.split_at(end);
        pages.push(page);
        rest = later;
    }
    pages.push(rest);
    pages
}
