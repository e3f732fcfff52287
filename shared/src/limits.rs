//! Stated limits. Input past one is refused with a message that names it.

pub const FILE_BYTES: u64 = 50 * 1024 * 1024;
/// Levels of quotes and inline markup.
pub const NESTING: usize = 200;
/// Levels of lists. A quote round them counts as half a level.
pub const LIST_NESTING: usize = 48;
/// One comment, reply, note or suggestion.
pub const COMMENT_BYTES: usize = 100 * 1024;
/// One message to the hub, over any channel.
pub const REQUEST_BYTES: usize = 16 * 1024 * 1024;
/// One page of a tool's result; some clients cut the middle out of anything longer.
pub const RESULT_PAGE_BYTES: usize = 9_000;
/// The unreferenced revisions of one file, together.
pub const HISTORY_BYTES: u64 = 64 * 1024 * 1024;

/// Matched without regard to case.
pub const MARKDOWN_EXTENSIONS: [&str; 7] = ["md", "markdown", "mdown", "mkd", "mkdn", "mdx", "mdc"];

pub fn is_markdown(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|found| {
        MARKDOWN_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known))
    })
}
