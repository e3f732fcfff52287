//! Routes for scripts, in mdprobe's shapes. Each becomes the action that the page would send.

mod annotations;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, QueryRejection};
use axum::extract::{Query, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shared::wire::{
    Action, Answer, Command, ExportFormat, Feedback, Outcome, Request, SectionStatus, ThreadStatus,
};
use shared::{Fault, limits, random_text};

use crate::commands::{self, Client};
use crate::document::Snapshot;
use crate::hub::Hub;

pub fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/api/review", post(review))
        .route("/api/review/finish", post(finish))
        .route("/api/annotations", get(annotations::list).post(annotations::change))
        .route("/api/sections", post(annotations::set_section))
        .route("/api/export", get(export))
        .route("/api/source", get(source))
        .route("/api/file", get(rendered))
        .method_not_allowed_fallback(|method: Method| async move {
            let error = format!("This route does not take {method}.");
            (StatusCode::METHOD_NOT_ALLOWED, Json(json!({"error": error})))
        })
}

struct Refusal(Fault);
type Reply<T = Json<Value>> = Result<T, Refusal>;
/// Taken raw, so that bad input gets `{error}` like everything else, whatever its content type.
type Body = Result<Bytes, BytesRejection>;
type Parameters = Result<Query<Named>, QueryRejection>;

#[derive(Deserialize)]
struct Named {
    #[serde(alias = "file")]
    path: Option<PathBuf>,
    format: Option<ExportFormat>,
}

/// The document that a request is about, and who acts on it.
struct Subject {
    hub: Arc<Hub>,
    path: PathBuf,
    author: Option<String>,
}

async fn review(State(hub): State<Arc<Hub>>, body: Body) -> Reply {
    #[derive(Deserialize)]
    struct Verdict {
        file: PathBuf,
        outcome: Outcome,
        note: Option<String>,
    }
    let Verdict { file, outcome, note } = parse(body)?;
    let subject = Subject::named(hub, Some(&file)).await?;
    subject.act(Action::Verdict { outcome, note, revision: None, draft: None }).await?;
    Ok(Json(json!({"path": subject.path, "round": subject.feedback().await?.round})))
}

async fn finish(State(hub): State<Arc<Hub>>, body: Body) -> Reply {
    let is_bare = body.as_ref().is_ok_and(|body| body.trim_ascii().is_empty());
    let named = if is_bare { None } else { parse::<Named>(body)?.path };
    let waiting = hub.library.tabs().borrow().clone();
    let waiting = waiting.iter().filter(|tab| tab.awaiting_review).map(|tab| tab.path.clone());
    let mut sidecars = Vec::new();
    for file in named.map_or_else(|| waiting.collect(), |file| vec![file]) {
        let subject = Subject::named(hub.clone(), Some(&file)).await?;
        if let Some(verdict) = implied_verdict(&subject.feedback().await?) {
            subject.act(verdict).await?;
        }
        if let Answer::Sidecar { path } = subject.act(Action::WriteSidecar).await? {
            sidecars.push(path);
        }
    }
    Ok(Json(json!({"status": "finished", "yamlPaths": sidecars})))
}

/// mdprobe's "Finish Review" carries no verdict. So it overrules none, and approves only what is
/// approved in every part.
fn implied_verdict(Feedback { round, threads, sections, .. }: &Feedback) -> Option<Action> {
    if round.as_ref().is_some_and(|round| round.decided_at.is_some() && !round.stale) {
        return None;
    }
    let approves = !sections.is_empty()
        && sections.iter().all(|section| section.status == SectionStatus::Approved)
        && threads.iter().all(|thread| thread.status != ThreadStatus::Open);
    let outcome = if approves { Outcome::Approve } else { Outcome::RequestChanges };
    let note = (!approves).then(|| "The review was finished without an approval.".to_owned());
    Some(Action::Verdict { outcome, note, revision: None, draft: None })
}

async fn export(State(hub): State<Arc<Hub>>, parameters: Parameters) -> Reply<Response> {
    let Named { path, format } = named(parameters)?;
    let subject = Subject::named(hub, path.as_deref()).await?;
    let format = format.ok_or_else(|| Fault::invalid("The parameter `format` is missing."))?;
    let media_type = match format {
        ExportFormat::Json | ExportFormat::Sarif => "application/json",
        ExportFormat::Jsonl => "application/x-ndjson",
        ExportFormat::Sidecar => "application/yaml",
        ExportFormat::Html => "text/html; charset=utf-8",
        _ => "text/markdown; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, media_type)], subject.export(format).await?).into_response())
}

async fn source(State(hub): State<Arc<Hub>>, parameters: Parameters) -> Reply<String> {
    let subject = Subject::named(hub, named(parameters)?.path.as_deref()).await?;
    Ok(subject.with_snapshot(|snapshot| snapshot.text().to_string()).await?)
}

async fn rendered(State(hub): State<Arc<Hub>>, parameters: Parameters) -> Reply {
    let subject = Subject::named(hub, named(parameters)?.path.as_deref()).await?;
    let html = subject.with_snapshot(|snapshot| -> String {
        snapshot.parsed.blocks().iter().map(|block| block.html()).collect()
    });
    let (html, toc) = (html.await?, subject.feedback().await?.sections);
    Ok(Json(json!({"path": subject.path, "html": html, "toc": toc})))
}

impl Subject {
    /// By absolute path, or by the end of a path: of an open file, or else of one in an open folder.
    /// No name means the only open file.
    async fn named(hub: Arc<Hub>, name: Option<&Path>) -> Result<Self, Fault> {
        let name = name.unwrap_or(Path::new(""));
        let tabs = hub.library.tabs().borrow().clone();
        let mut open: Vec<PathBuf> =
            tabs.iter().map(|tab| tab.path.clone()).filter(|path| path.ends_with(name)).collect();
        if open.is_empty() && name.is_relative() {
            let hits = hub.folders.find(name.to_string_lossy().into_owned()).await?;
            open.extend(hits.into_iter().map(|hit| hit.path).filter(|path| path.ends_with(name)));
        }
        let shown = name.display();
        let path = match &open[..] {
            _ if name.is_absolute() => name,
            [only] => only,
            _ if name.as_os_str().is_empty() => return Err(Fault::invalid("Name a file.")),
            [] => return Err(Fault::not_found(format!("No open file is named {shown}."))),
            _ => {
                let paths = json!(open);
                return Err(Fault::invalid(format!("{shown} could be any of {paths}.")));
            }
        };
        Ok(Self { path: path.to_owned(), hub, author: None })
    }

    async fn act(&self, action: Action) -> Result<Answer, Fault> {
        let id = random_text(b"0123456789abcdef", 32)?;
        let command = Command::Document { path: self.path.clone(), action };
        let client = Client::Script { author: self.author.clone() };
        commands::run(&self.hub, &client, Request { id, command }).await
    }

    async fn feedback(&self) -> Result<Feedback, Fault> {
        match self.act(Action::Feedback).await? {
            Answer::Feedback { feedback } => Ok(*feedback),
            _ => Err(Fault::failed("The hub gave no feedback.")),
        }
    }

    async fn export(&self, format: ExportFormat) -> Result<String, Fault> {
        match self.act(Action::Export { format }).await? {
            Answer::Text { text } => Ok(text),
            _ => Err(Fault::failed("The hub gave no export.")),
        }
    }

    async fn with_snapshot<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let path = self.path.clone();
        self.hub.library.run(move |library| Ok(read(&*library.document(&path)?.read_now()?))).await
    }
}

fn parse<T: DeserializeOwned>(body: Body) -> Result<T, Fault> {
    let body = body.map_err(|rejection| {
        let limit = limits::REQUEST_BYTES >> 20;
        Fault::invalid(format!("{rejection}. A request may have up to {limit} MB."))
    })?;
    serde_json::from_slice(&body).map_err(not_understood)
}

fn named(parameters: Parameters) -> Result<Named, Fault> {
    parameters.map(|Query(named)| named).map_err(not_understood)
}

fn not_understood(error: impl std::fmt::Display) -> Fault {
    Fault::invalid(format!("The request is not understood: {error}"))
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        super::refusal(self.0)
    }
}
