//! `write_comment` and `reply_to_comment`.

use std::path::Path;

use shared::wire::{Action, Answer, Tag};
use shared::{Fault, FaultKind};

use super::arguments::Arguments;
use crate::link::{Link, unexpected_answer};

pub async fn start(link: &Link, path: &Path, given: &Arguments) -> Result<String, Fault> {
    let comment = Action::CommentOnMatch {
        search: given.required("search_string")?,
        comment: given.required("comment_text")?,
        tag: given.optional("tag")?.unwrap_or(Tag::Question),
        in_file: given.optional("in_file")?,
    };
    match link.act(path, comment).await? {
        Answer::Thread { id } => Ok(format!("Started thread [{id}].")),
        _ => Err(unexpected_answer()),
    }
}

/// Takes an id in any form that the agent has seen: `k7q2`, `[k7q2]`, `c:k7q2`, `k7q2s` or an anchor.
pub async fn reply(link: &Link, path: &Path, given: &Arguments) -> Result<String, Fault> {
    let written: String = given.required("thread_id")?;
    let comment: String = given.required("reply_text")?;
    let addressed = given.optional("addressed")?.unwrap_or(false);
    let reply_to = async |id: &str| {
        let (thread, comment) = (id.to_owned(), comment.clone());
        link.act(path, Action::Reply { thread, comment, addressed, draft: None }).await?;
        Ok(format!("Replied to thread [{id}]."))
    };
    let written = written.trim().trim_matches(['[', ']']);
    let anchor = written.strip_prefix("<!--c:").and_then(|rest| rest.strip_suffix("-->"));
    let id = anchor.or(written.strip_prefix("c:")).unwrap_or(written);
    // An anchor's last letter marks its start or end, but an id may end in such a letter too.
    match id.strip_suffix(['s', 'e']) {
        Some(unmarked) if anchor.is_some() => reply_to(unmarked).await,
        Some(unmarked) => match reply_to(id).await {
            Err(fault @ Fault { kind: FaultKind::NotFound, .. }) => {
                reply_to(unmarked).await.map_err(|second: Fault| {
                    if second.kind == FaultKind::NotFound { fault } else { second }
                })
            }
            outcome => outcome,
        },
        None => reply_to(id).await,
    }
}
