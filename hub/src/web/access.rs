//! The token, and the lesser secrets that derive from it. `web/src/session/handshake.ts` is the
//! page's half.
//!
//! Entry codes and page keys are signatures by the token, so they outlast a restart with nothing
//! stored. They cover the address that the hub listens on: a stranger on an old port gains nothing
//! by relaying a page to the new one. None of this hides traffic from someone on the network path.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::Extension;
use axum::http::{HeaderMap, header};
use hmac::{Hmac, KeyInit, Mac};
use serde::Deserialize;
use sha2::Sha256;
use shared::Fault;
use subtle::ConstantTimeEq;

use super::Site;

/// Hexadecimal digits in the secret part of an entry code.
const CODE_DIGITS: usize = 24;

pub struct Access {
    token: String,
    address: String,
    /// Public, and new each time the port is bound. Nobody else can hold the port meanwhile, so no
    /// proof that a stranger has collected is good for it.
    pub challenge: String,
    /// Goes in image URLs, where no header can.
    pub image_key: String,
}

/// What a page sends with its upgrade.
#[derive(Deserialize)]
pub struct Claim {
    nonce: String,
    proof: String,
    /// Present if the proof is by an entry code rather than the key.
    expiry: Option<u64>,
}

/// The hub's half of the handshake.
#[derive(Default)]
pub struct Admission {
    pub proof: String,
    pub key: Option<String>,
}

impl Access {
    pub fn new(token: &str, address: SocketAddr) -> Result<Self, Fault> {
        Ok(Self {
            token: token.to_owned(),
            address: address.to_string(),
            challenge: format!("markdown-mcp-{}", random_secret()?),
            image_key: random_secret()?,
        })
    }

    pub fn entry_code(&self, lasts: Duration) -> String {
        self.code_until(unix_seconds() + lasts.as_secs())
    }

    pub fn bears_token(&self, headers: &HeaderMap) -> bool {
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        given.and_then(|value| value.split_once(' ')).is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && same(token, &self.token)
        })
    }

    pub fn opens_images(&self, key: &str) -> bool {
        same(key, &self.image_key)
    }

    /// `host` is the page's own name for the hub, which differs behind a forwarded port.
    pub fn admit(&self, claim: &Claim, host: &str) -> Option<Admission> {
        let key = sign(&self.token, &["key", &self.address, host]);
        let secret = match claim.expiry {
            Some(expiry) if expiry < unix_seconds() => return None,
            Some(expiry) => self.code_until(expiry),
            None => key.clone(),
        };
        let proof_by = |role| sign(&secret, &[role, host, &self.challenge, &claim.nonce]);
        same(&claim.proof, &proof_by("page"))
            .then(|| Admission { proof: proof_by("hub"), key: claim.expiry.map(|_| key) })
    }

    fn code_until(&self, expiry: u64) -> String {
        let signature = sign(&self.token, &["code", &self.address, &expiry.to_string()]);
        format!("{expiry}.{}", &signature[..CODE_DIGITS])
    }
}

pub async fn challenge(Extension(site): Extension<Arc<Site>>) -> String {
    site.access.challenge.clone()
}

pub fn random_secret() -> Result<String, Fault> {
    shared::random_text(b"abcdefghijklmnopqrstuvwxyz234567", 40)
}

fn sign(secret: &str, parts: &[&str]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes());
    let mac = mac.unwrap_or_else(|_| unreachable!("HMAC takes a key of any length"));
    data_encoding::HEXLOWER.encode(&mac.chain_update(parts.join("\n")).finalize().into_bytes())
}

fn same(given: &str, expected: &str) -> bool {
    given.as_bytes().ct_eq(expected.as_bytes()).into()
}

fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: &str = "127.0.0.1:62000";

    fn hub_at(address: &str) -> Access {
        Access::new("token", address.parse().unwrap()).unwrap()
    }

    fn claim(hub: &Access, secret: &str, expiry: Option<u64>) -> Claim {
        let proof = sign(secret, &["page", HOST, &hub.challenge, "nonce"]);
        Claim { nonce: "nonce".to_owned(), proof, expiry }
    }

    fn enter(hub: &Access, expiry: u64) -> Option<String> {
        hub.admit(&claim(hub, &hub.code_until(expiry), Some(expiry)), HOST)?.key
    }

    #[test]
    fn a_code_is_good_until_its_expiry_and_cannot_be_extended() {
        let (hub, now) = (hub_at(HOST), unix_seconds());
        assert!(enter(&hub, now + 60).is_some());
        assert!(enter(&hub, now - 1).is_none());
        let extended =
            hub.code_until(now - 1).replace(&(now - 1).to_string(), &(now + 60).to_string());
        assert!(hub.admit(&claim(&hub, &extended, Some(now + 60)), HOST).is_none());
    }

    #[test]
    fn a_key_outlasts_a_restart_but_a_proof_does_not() {
        let (first, second) = (hub_at(HOST), hub_at(HOST));
        let key = enter(&first, unix_seconds() + 60).unwrap();
        assert!(second.admit(&claim(&second, &key, None), HOST).is_some());
        assert!(second.admit(&claim(&first, &key, None), HOST).is_none());
    }

    #[test]
    fn a_proof_relayed_from_the_old_port_is_refused() {
        let key = enter(&hub_at(HOST), unix_seconds() + 60).unwrap();
        let moved = hub_at("127.0.0.1:62001");
        assert!(moved.admit(&claim(&moved, &key, None), HOST).is_none());
    }
}
