//! Local images that a document refers to.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use shared::{Fault, limits};

use super::{Site, guard, refusal};
use crate::document::off_thread;
use crate::hub::Hub;

/// An SVG is inert in `<img>`, but would run its scripts if it were opened by itself.
const INERT: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    doc: PathBuf,
    src: String,
    key: String,
}

pub async fn serve(
    State(hub): State<Arc<Hub>>,
    Extension(site): Extension<Arc<Site>>,
    Query(wanted): Query<Wanted>,
    headers: HeaderMap,
) -> Response {
    if !site.access.opens_images(&wanted.key) && !site.access.bears_token(&headers) {
        return guard::unauthorised();
    }
    let image = async {
        let path = hub.library.image(wanted.doc, wanted.src).await?;
        off_thread(move || read(&path)).await
    };
    image.await.unwrap_or_else(refusal)
}

fn read(path: &Path) -> Result<Response, Fault> {
    let name = path.display();
    let unreadable = |error: io::Error| Fault::not_found(format!("Cannot read {name}: {error}"));
    let kind = mime_guess::from_path(path).first().filter(|kind| kind.type_() == "image");
    let found = fs::metadata(path).map_err(unreadable)?;
    let Some(kind) = kind.filter(|_| found.is_file()) else {
        return Err(Fault::denied(format!("{name} is not an image.")));
    };
    if found.len() > limits::FILE_BYTES {
        return Err(Fault::invalid(format!("{name} is over {} MB.", limits::FILE_BYTES >> 20)));
    }
    let headers = [(header::CONTENT_TYPE, kind.as_ref()), (header::CONTENT_SECURITY_POLICY, INERT)];
    Ok((headers, fs::read(path).map_err(unreadable)?).into_response())
}
