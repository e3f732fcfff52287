//! mdprobe's `plan.annotations.yaml`, in both of its generations.
//!
//! The YAML is held as a plain tree and changed in place, so that keys unknown to us survive.

mod import;
mod location;
mod record;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use serde_saphyr::options::NonFiniteFloatPolicy;
use sha2::{Digest, Sha256};
use shared::Fault;

pub use self::location::locate_selectors;
use crate::document::Document;

type Record = Map<String, Value>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sidecar(Record);

pub fn path_for(document: &Path) -> PathBuf {
    document.with_extension("annotations.yaml")
}

impl Sidecar {
    /// Its annotations will carry both shapes of location, so that either generation loads it.
    pub fn new(source: &str) -> Self {
        let fields = [
            ("version", json!(1)),
            ("schema_version", json!(2)),
            ("source", json!(source)),
            ("source_hash", json!("")),
            ("sections", json!([])),
            ("annotations", json!([])),
        ];
        Self(fields.map(|(key, value)| (key.to_owned(), value)).into_iter().collect())
    }

    pub fn parse(yaml: &str) -> Result<Self, Fault> {
        // An id such as 00123456 is text, even where its writer left it bare.
        let options = serde_saphyr::options! {
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            with_snippet: false,
        };
        let root = serde_saphyr::from_str_with_options(yaml, options)
            .map_err(|error| Fault::invalid(error.to_string()))?;
        let Value::Object(root) = root else {
            return Err(Fault::invalid("it holds no annotations"));
        };
        for key in ["annotations", "sections"] {
            match root.get(key) {
                None | Some(Value::Null) => {}
                Some(Value::Array(items)) if items.iter().all(Value::is_object) => {}
                Some(_) => return Err(Fault::invalid(format!("`{key}` is not a list of records"))),
            }
        }
        if root.get("schema_version").and_then(Value::as_u64).is_some_and(|version| version > 2) {
            return Err(Fault::invalid("its schema_version is newer than 2"));
        }
        let mut sidecar = Self(root);
        sidecar.settle_ids();
        Ok(sidecar)
    }

    pub fn to_yaml(&self) -> Result<String, Fault> {
        let options = serde_saphyr::ser_options! {
            prefer_block_scalars: false,
            compact_list_indent: false,
        };
        serde_saphyr::to_string_with_options(&self.0, options)
            .map_err(|error| Fault::failed(format!("The sidecar cannot be written: {error}")))
    }

    /// The name of the document that it says it is about.
    pub fn source(&self) -> Option<&str> {
        self.0.get("source")?.as_str()
    }

    /// Whether it was written for another text. Without a hash it does not say.
    pub fn has_drifted(&self, text: &str) -> bool {
        self.0.get("source_hash").and_then(Value::as_str).is_some_and(|known| known != hash(text))
    }

    /// The annotations that mdprobe has marked as no longer on their text.
    pub fn marked_as_drifted(&self) -> Vec<&str> {
        self.list("annotations").iter().filter(|it| is_marked_as_drifted(it)).map(id_of).collect()
    }

    pub fn ids(&self) -> HashSet<&str> {
        self.list("annotations").iter().map(id_of).collect()
    }

    fn is_v2(&self) -> bool {
        self.0.get("schema_version") == Some(&json!(2))
    }

    fn list(&self, key: &str) -> &[Value] {
        self.0.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// Gives every annotation an id that is text and its own, the same on every reading.
    fn settle_ids(&mut self) {
        let mut uses: HashMap<String, usize> = HashMap::new();
        let annotations = self.0.get_mut("annotations").and_then(Value::as_array_mut);
        for annotation in annotations.into_iter().flatten() {
            let mut id = text_of(&annotation["id"]);
            if id.is_empty() {
                id = hash(&annotation.to_string())["sha256:".len()..][..8].to_owned();
            }
            while let Some(count) = uses.get_mut(&id) {
                *count += 1;
                id = format!("{id}-{count}");
            }
            uses.insert(id.clone(), 1);
            annotation["id"] = json!(id);
        }
    }

    /// The saved entry for each heading. Equal headings take theirs in order.
    fn sections_by_heading(&self, document: &Document) -> Vec<Option<&Value>> {
        let mut saved: HashMap<(String, Option<u64>), VecDeque<&Value>> = HashMap::new();
        for entry in self.list("sections") {
            let key = (text_of(&entry["heading"]), entry["level"].as_u64());
            saved.entry(key).or_default().push_back(entry);
        }
        let mut take = |text: &str, level| saved.get_mut(&(text.to_owned(), level))?.pop_front();
        (document.headings().iter())
            .map(|it| take(&it.text, Some(it.level.into())).or_else(|| take(&it.text, None)))
            .collect()
    }
}

fn id_of(annotation: &Value) -> &str {
    annotation["id"].as_str().unwrap_or_default()
}

fn is_marked_as_drifted(annotation: &Value) -> bool {
    matches!(annotation["status"].as_str(), Some("drifted" | "orphan"))
}

/// YAML reads a bare `42` or `true` as something else than the text that was meant.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn hash(text: &str) -> String {
    let digits: String = Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}
