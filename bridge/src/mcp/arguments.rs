//! A tool's arguments. Unknown ones are ignored, since some clients add their own.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use shared::Fault;
use shared::wire::Replacement;

use crate::user_path;

const ALIASES: [(&str, &str); 4] = [
    ("path", "filepath"),
    ("path", "file_path"),
    ("search_string", "search"),
    ("replacement_string", "replace"),
];

pub struct Arguments(pub Map<String, Value>);

impl Arguments {
    pub fn path(&self) -> Result<PathBuf, Fault> {
        let project = std::env::var_os("CLAUDE_PROJECT_DIR");
        user_path::resolve(&self.required::<String>("path")?, project.as_ref().map(Path::new))
    }

    pub fn page(&self) -> Result<usize, Fault> {
        Ok(self.optional("page")?.unwrap_or(1))
    }

    pub fn replacement(&self) -> Result<Replacement, Fault> {
        let search = self.required("search_string")?;
        Ok(Replacement { search, replacement: self.required("replacement_string")? })
    }

    pub fn edits(&self) -> Result<Vec<Replacement>, Fault> {
        let edits: Vec<Map<String, Value>> = self.required("edits")?;
        let edits = edits.into_iter().zip(1..).map(|(edit, number)| {
            let edit = Self(edit).replacement();
            edit.map_err(|fault| Fault::invalid(format!("Edit #{number}: {fault}")))
        });
        edits.collect()
    }

    pub fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, Fault> {
        let missing = || Fault::invalid(format!("The argument `{name}` is missing."));
        self.optional(name)?.ok_or_else(missing)
    }

    pub fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Fault> {
        let aliases = ALIASES.iter().filter(|(of, _)| *of == name).map(|(_, alias)| *alias);
        let mut values = [name].into_iter().chain(aliases).filter_map(|key| self.0.get(key));
        let Some(value) = values.find(|value| !value.is_null()) else { return Ok(None) };
        T::deserialize(value).map(Some).or_else(|error| {
            // Models often send a number, a boolean or a list as a string.
            let unquoted = value.as_str().and_then(|text| serde_json::from_str(text).ok());
            unquoted
                .ok_or_else(|| Fault::invalid(format!("The argument `{name}` is wrong: {error}.")))
        })
    }
}
