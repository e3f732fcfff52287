//! The outside formats as pure text work. What needs a disk is in `tests/formats` at the root.

mod batch;
mod monoleaf;
mod sidecar;
mod tracked;

use markdown_mcp_engine::document::Document;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn parse(text: &str) -> Document {
    Document::parse(text.to_owned().into()).expect("the text is within the limits")
}

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

fn text_of(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..=most).prop_map(|pieces| pieces.concat())
}
