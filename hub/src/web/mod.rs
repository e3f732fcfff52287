//! The web server: the page, its socket, its images, and routes for scripts.

mod access;
mod api;
mod assets;
mod guard;
mod images;
mod page;
mod server;
mod site;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Extension, Json, Router, middleware};
use shared::{Fault, FaultKind, limits};

pub use self::server::{Overrides, Server};
pub use self::site::{Landing, Site};
use crate::hub::Hub;

fn routes(hub: Arc<Hub>, site: Arc<Site>) -> Router {
    Router::new()
        .route("/", get(assets::index))
        .route("/challenge", get(access::challenge))
        .route("/ws", get(page::upgrade))
        .route("/image", get(images::serve))
        .route("/{*asset}", get(assets::file))
        .merge(token_routes().route_layer(middleware::from_fn(guard::require_token)))
        .layer(middleware::from_fn(guard::screen))
        .layer(Extension(site))
        .with_state(hub)
}

fn token_routes() -> Router<Arc<Hub>> {
    let unknown = || async { refusal(Fault::not_found("There is no such route.")) };
    Router::new()
        .merge(api::routes())
        .route("/api/{*unknown}", any(unknown))
        .layer(DefaultBodyLimit::max(limits::REQUEST_BYTES))
}

fn refusal(fault: Fault) -> Response {
    let status = match fault.kind {
        FaultKind::Invalid => StatusCode::BAD_REQUEST,
        FaultKind::NotFound => StatusCode::NOT_FOUND,
        FaultKind::Denied => StatusCode::FORBIDDEN,
        FaultKind::Conflict => StatusCode::CONFLICT,
        FaultKind::Failed => StatusCode::INTERNAL_SERVER_ERROR,
    };
    (status, Json(serde_json::json!({ "error": fault.message }))).into_response()
}
