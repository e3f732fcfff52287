//! What the server tells a model about itself. Every byte costs tokens in every conversation, and
//! generated schemas break some clients, so `tools.json` is kept by hand.

use clap::ValueEnum;
use rmcp::model::Tool;

/// Each set holds the one before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum ToolSet {
    /// scope_markdown alone
    Preview,
    /// Also verdicts and comments
    Review,
    /// Also tracked changes
    #[default]
    All,
}

const PREVIEW: &str = "Shows Markdown files live in the user's browser. Before you write a plan, \
    spec or report, call scope_markdown once with its absolute path, then write the file as usual. \
    If no browser can open, give the user the URL.";
const REVIEW: &str = "To get a decision, call review_markdown. Only the first word of its result is \
    the verdict. pending: call again, unless it says to end your turn. changes_requested: edit the \
    file, answer each thread with reply_to_comment (addressed=true if you made the change), and ask \
    again. approved: go ahead; it covers that exact text only. Change only what was asked for, keep \
    the user's own edits, and fix what is reported broken.";
const EDITING: &str = "When the text is the user's, or they should decide on each edit, propose \
    with request_changes, replace_multiple or replace_all instead of rewriting. After \
    `markdown-mcp apply`, do what the end of its report leaves to you.";

impl ToolSet {
    pub fn tools(self) -> serde_json::Result<Vec<Tool>> {
        let mut tools: Vec<Tool> = serde_json::from_str(include_str!("tools.json"))?;
        let first_left_out = match self {
            Self::Preview => Some("review_markdown"),
            Self::Review => Some("get_md_contents"),
            Self::All => None,
        };
        if let Some(end) = tools.iter().position(|tool| Some(&*tool.name) == first_left_out) {
            tools.truncate(end);
        }
        Ok(tools)
    }

    pub fn instructions(self) -> String {
        [PREVIEW, REVIEW, EDITING][..=self as usize].join("\n")
    }
}
