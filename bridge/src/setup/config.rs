//! A client's configuration file, edited so that its comments and layout stay.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;
use toml_edit::DocumentMut;

use super::change::Change;
use super::{jsonc, toml};

const BOM: &str = "\u{feff}";

pub struct Config {
    path: PathBuf,
    original: String,
    document: Document,
    /// The document as it printed before any edit.
    untouched: String,
}

enum Document {
    Json(CstRootNode),
    Toml(DocumentMut),
}

impl Config {
    /// A missing file is an empty one.
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path)
            .with_context(|| format!("Cannot read {}, so it is left alone", path.display()))
    }

    /// `Null` where there is nothing.
    pub fn get(&self, keys: &[&str]) -> Value {
        let whole = match &self.document {
            Document::Json(root) => root.to_serde_value().unwrap_or_default(),
            Document::Toml(document) => toml::to_json(document.as_item()),
        };
        keys.iter().fold(&whole, |value, key| &value[key]).clone()
    }

    /// Makes the value at `keys` hold `wanted`, touching only what differs.
    pub fn merge(&mut self, keys: &[&str], wanted: &Value) -> Result<()> {
        let present = self.get(keys);
        if let (Value::Object(_), Value::Object(fields)) = (&present, wanted) {
            let mut fields = fields.iter();
            return fields.try_for_each(|(key, value)| self.merge(&[keys, &[key]].concat(), value));
        }
        let done = match &mut self.document {
            _ if present == *wanted => Some(()),
            Document::Json(root) => jsonc::set(root, keys, wanted),
            Document::Toml(document) => toml::set(document, keys, wanted),
        };
        done.with_context(|| self.misshapen(keys[0]))
    }

    /// Takes `servers` away too if that leaves it empty.
    pub fn remove(&mut self, [servers, name]: [&str; 2]) {
        match &mut self.document {
            Document::Json(root) => jsonc::remove(root, servers, name),
            Document::Toml(document) => toml::remove(document, servers, name),
        };
    }

    pub fn json(&self) -> Option<&CstRootNode> {
        match &self.document {
            Document::Json(root) => Some(root),
            Document::Toml(_) => None,
        }
    }

    pub fn misshapen(&self, key: &str) -> String {
        format!(
            "`{key}` in {} has an unexpected shape, so the file is left alone",
            self.path.display()
        )
    }

    pub fn change(self) -> Option<Change> {
        let mut text = self.document.print();
        if text == self.untouched {
            return None;
        }
        if matches!(self.document, Document::Toml(_)) && self.original.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if self.original.starts_with(BOM) {
            text.insert_str(0, BOM);
        }
        Some(Change::Write { path: self.path, text })
    }

    fn read(path: &Path) -> Result<Self> {
        let original = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text?,
        };
        let text = original.strip_prefix(BOM).unwrap_or(&original);
        let document = if path.extension().is_some_and(|extension| extension == "toml") {
            Document::Toml(text.parse()?)
        } else {
            let root = jsonc::parse(text)?;
            if root.value().is_some() && root.object_value().is_none() {
                bail!("it does not hold an object");
            }
            Document::Json(root)
        };
        Ok(Self { path: path.to_owned(), untouched: document.print(), original, document })
    }
}

impl Document {
    fn print(&self) -> String {
        match self {
            Self::Json(root) => root.to_string(),
            Self::Toml(document) => document.to_string(),
        }
    }
}
