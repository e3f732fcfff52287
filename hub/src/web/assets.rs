//! The built page, from memory. It holds no data, so it needs no token.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use data_encoding::BASE64;
use sha2::{Digest, Sha256};
use shared::Fault;

use super::{Site, guard, refusal};
use crate::hub::Hub;

pub async fn index(
    State(hub): State<Arc<Hub>>,
    Extension(site): Extension<Arc<Site>>,
) -> impl IntoResponse {
    let index = hub.server.page.get_file("index.html");
    let html = index.and_then(|file| file.contents_utf8()).unwrap_or_default();
    let head = format!("<head><meta name=\"challenge\" content=\"{}\">", site.access.challenge);
    // Asking git for the name takes a moment, which passes while the page loads.
    tokio::task::spawn_blocking(move || hub.services.settings.author());
    ([(header::CONTENT_SECURITY_POLICY, policy_for(html))], Html(html.replacen("<head>", &head, 1)))
}

/// The build keeps scripts and styles only as `NAME.gz`.
pub async fn file(State(hub): State<Arc<Hub>>, Path(name): Path<String>) -> Response {
    let packed = hub.server.page.get_file(format!("{name}.gz"));
    let Some(file) = packed.or_else(|| hub.server.page.get_file(&name)) else {
        return refusal(Fault::not_found("There is no such file."));
    };
    let kind = mime_guess::from_path(&name).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    // These names hold a hash of the content.
    let lasting = name.starts_with("assets/");
    (
        [(header::CONTENT_TYPE, format!("{kind}{charset}"))],
        AppendHeaders(packed.map(|_| (header::CONTENT_ENCODING, "gzip"))),
        AppendHeaders(lasting.then_some((header::CACHE_CONTROL, "max-age=31536000, immutable"))),
        file.contents(),
    )
        .into_response()
}

/// Also allows the page's one inline script, which opens the socket while the rest loads.
fn policy_for(html: &str) -> String {
    let inline = html.split_once("<script>").and_then(|(_, rest)| rest.split_once("</script>"));
    let allowed = inline.map(|(script, _)| {
        // A browser hashes the text with its line endings normalised.
        format!(" 'sha256-{}'", BASE64.encode(&Sha256::digest(script.replace("\r\n", "\n"))))
    });
    guard::PAGE_POLICY.to_owned() + &allowed.unwrap_or_default()
}
