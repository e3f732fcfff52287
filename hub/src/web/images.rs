//! Local images that a document refers to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use engine::formats::export::Image;
use serde::Deserialize;
use shared::Fault;

use super::{Site, guard, refusal};
use crate::document::off_thread;
use crate::document::references::read_image;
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
    let Image { media_type, bytes } = read_image(path)?;
    let headers =
        [(header::CONTENT_TYPE, media_type.as_str()), (header::CONTENT_SECURITY_POLICY, INERT)];
    Ok((headers, bytes).into_response())
}
