//! `/api/annotations` and `/api/sections`, which answer with the review as a sidecar.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use engine::formats::sidecar::locate_selectors;
use serde::Deserialize;
use serde_json::{Value, json};
use shared::Fault;
use shared::wire::{Action, ByteRange, ExportFormat, SectionStatus, Tag, Target, ThreadStatus};

use super::{Body, Parameters, Reply, Subject, named, not_understood, parse};
use crate::hub::Hub;

#[derive(Deserialize)]
#[serde(
    tag = "action",
    content = "data",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
enum Change {
    Add { selectors: Option<Value>, comment: String, tag: Option<Tag>, author: Option<String> },
    Resolve { id: String },
    Reopen { id: String },
    Delete { id: String },
    Update { id: String, comment: Option<String>, tag: Option<Tag> },
    Reply { id: String, author: Option<String>, comment: String },
    EditReply { id: String, reply_id: String, comment: String },
    DeleteReply { id: String, reply_id: String },
    AcceptDrift { id: String, range: Option<Value> },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum SectionAction {
    Approve,
    Reject,
    Reset,
    ApproveAll,
    ClearAll,
}

pub(super) async fn list(State(hub): State<Arc<Hub>>, parameters: Parameters) -> Reply {
    sidecar(&Subject::named(hub, named(parameters)?.path.as_deref()).await?).await
}

pub(super) async fn change(State(hub): State<Arc<Hub>>, body: Body) -> Reply {
    let request: Value = parse(body)?;
    let file = PathBuf::deserialize(&request["file"])
        .map_err(|_| Fault::invalid("The request needs the text `file`."))?;
    let mut subject = Subject::named(hub, Some(&file)).await?;
    let set_status = |thread, status| Action::SetStatus { thread, status };
    let edit =
        |thread, reply, comment, tag| Action::Edit { thread, reply, comment, tag, draft: None };
    let action = match Change::deserialize(&request).map_err(not_understood)? {
        Change::Add { selectors, comment, tag, author } => {
            subject.author = author.filter(|name| !name.trim().is_empty());
            let target = match selectors.filter(|selectors| *selectors != json!({})) {
                Some(selectors) => Target::Source { range: locate(&subject, selectors).await? },
                None => Target::Document,
            };
            let tag = tag.unwrap_or(Tag::Question);
            Action::Comment { target, comment, tag, suggestion: None, draft: None }
        }
        Change::Resolve { id } => set_status(id, ThreadStatus::Resolved),
        Change::Reopen { id } => set_status(id, ThreadStatus::Open),
        Change::Delete { id } => set_status(id, ThreadStatus::Deleted),
        Change::Update { id, comment, tag } => edit(id, None, comment, tag),
        Change::Reply { id, author, comment } => {
            subject.author = author.filter(|name| !name.trim().is_empty());
            Action::Reply { thread: id, comment, addressed: false, draft: None }
        }
        Change::EditReply { id, reply_id, comment } => {
            edit(id, Some(reply_id), Some(comment), None)
        }
        Change::DeleteReply { id, reply_id } => Action::DeleteReply { thread: id, reply: reply_id },
        Change::AcceptDrift { id, range } => {
            let range = match range {
                Some(range) => locate(&subject, json!({"range": range})).await?,
                None => place_of(&subject, &id).await?,
            };
            Action::Reanchor { thread: id, range }
        }
    };
    subject.act(action).await?;
    sidecar(&subject).await
}

pub(super) async fn set_section(State(hub): State<Arc<Hub>>, body: Body) -> Reply {
    #[derive(Deserialize)]
    struct Request {
        file: PathBuf,
        action: SectionAction,
        heading: Option<String>,
        slug: Option<String>,
    }
    let Request { file, action, heading, slug } = parse(body)?;
    let subject = Subject::named(hub, Some(&file)).await?;
    let status = match action {
        SectionAction::Approve | SectionAction::ApproveAll => SectionStatus::Approved,
        SectionAction::Reject => SectionStatus::Rejected,
        SectionAction::Reset | SectionAction::ClearAll => SectionStatus::Pending,
    };
    let slug = match (action, slug, heading) {
        (SectionAction::ApproveAll | SectionAction::ClearAll, ..) => None,
        (_, Some(slug), _) => Some(slug),
        (_, None, Some(heading)) => {
            let sections = subject.feedback().await?.sections;
            let first = sections.into_iter().find(|section| section.heading == heading);
            Some(first.map_or(heading, |section| section.slug))
        }
        _ => return Err(Fault::invalid("The request needs a `heading` or a `slug`.").into()),
    };
    subject.act(Action::SetSection { slug, status, revision: None }).await?;
    sidecar(&subject).await
}

async fn locate(subject: &Subject, selectors: Value) -> Result<ByteRange, Fault> {
    let found = subject.with_snapshot(move |it| locate_selectors(&it.parsed, &selectors)).await?;
    found.ok_or_else(|| Fault::invalid("The selectors name no text that is in the file."))
}

async fn place_of(subject: &Subject, id: &str) -> Result<ByteRange, Fault> {
    let thread = subject.feedback().await?.threads.into_iter().find(|thread| thread.id == id);
    let thread =
        thread.ok_or_else(|| Fault::not_found(format!("This file has no thread {id:?}.")))?;
    thread.range.ok_or_else(|| Fault::invalid("That thread's text is gone, so give a `range`."))
}

/// Its sections gain `computed`, and the `slug` that tells equal headings apart.
async fn sidecar(subject: &Subject) -> Reply {
    let mut sidecar: Value = serde_json::from_str(&subject.export(ExportFormat::Json).await?)
        .map_err(|error| Fault::failed(format!("The sidecar cannot be sent: {error}")))?;
    let entries = sidecar["sections"].as_array_mut().into_iter().flatten();
    for (entry, section) in entries.zip(subject.feedback().await?.sections) {
        entry["computed"] = section.computed.map_or(json!("indeterminate"), |status| json!(status));
        entry["slug"] = json!(section.slug);
    }
    Ok(Json(sidecar))
}
