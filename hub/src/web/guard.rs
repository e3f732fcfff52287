//! What every request must pass, and what every response carries.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use shared::Fault;

use super::{Site, refusal};

/// KaTeX and Mermaid set inline styles. The page, not this policy, holds back remote images until
/// they are clicked. Scripts come last, so that a hash can be appended.
pub const PAGE_POLICY: &str = "default-src 'none'; worker-src 'self'; connect-src 'self'; \
    style-src 'self' 'unsafe-inline'; font-src 'self' data:; img-src 'self' data: blob: http: https:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; script-src 'self'";

/// A route that sets one of these itself has its way.
const DEFAULT_HEADERS: [(HeaderName, &str); 6] = [
    (header::CONTENT_SECURITY_POLICY, PAGE_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_DNS_PREFETCH_CONTROL, "off"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub async fn screen(
    Extension(site): Extension<Arc<Site>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match check_host_and_origin(&site, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(fault) => refusal(fault),
    };
    for (name, value) in DEFAULT_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub async fn require_token(
    Extension(site): Extension<Arc<Site>>,
    request: Request,
    next: Next,
) -> Response {
    if site.access.bears_token(request.headers()) {
        next.run(request).await
    } else {
        unauthorised()
    }
}

pub fn unauthorised() -> Response {
    let fault = Fault::denied("Send `Authorization: Bearer TOKEN`, with the token in hub.json.");
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], refusal(fault))
        .into_response()
}

pub fn host(headers: &HeaderMap) -> &str {
    headers.get(header::HOST).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn check_host_and_origin(site: &Site, headers: &HeaderMap) -> Result<(), Fault> {
    let host = host(headers);
    if !host.parse::<Authority>().is_ok_and(|given| is_ours(site, &given.host().to_lowercase())) {
        return Err(Fault::denied("The Host must be localhost or an IP address."));
    }
    let is_same = |origin: &HeaderValue| {
        origin.to_str().ok().and_then(|text| text.split_once("://")).is_some_and(|to| to.1 == host)
    };
    if !headers.get(header::ORIGIN).is_none_or(is_same) {
        return Err(Fault::denied("Requests from another Origin are refused."));
    }
    Ok(())
}

/// Any other name could be a web site's, pointed at this machine by its DNS.
fn is_ours(site: &Site, name: &str) -> bool {
    let names_this_machine = || {
        let own = sysinfo::System::host_name().unwrap_or_default().to_lowercase();
        !name.is_empty() && name.trim_end_matches(".local") == own.trim_end_matches(".local")
    };
    name == "localhost"
        || name.ends_with(".localhost")
        || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || (!site.address.ip().is_loopback() && names_this_machine())
}
