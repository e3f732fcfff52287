//! Paths as agents and people write them.

use std::path::{Path, PathBuf};

use shared::Fault;
use url::Url;

/// Accepts `~/`, `file://` and paths relative to `base`, or else to the working directory.
pub fn resolve(written: &str, base: Option<&Path>) -> Result<PathBuf, Fault> {
    if written.trim().is_empty() {
        return Err(Fault::invalid("The path is empty."));
    }
    if written.contains('\0') {
        return Err(Fault::invalid("The path holds a NUL character."));
    }
    let in_home = written
        .strip_prefix('~')
        .filter(|rest| rest.is_empty() || rest.starts_with(std::path::is_separator));
    let path = if let Some(rest) = in_home {
        home()?.join(rest.trim_start_matches(std::path::is_separator))
    } else if written.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:")) {
        let path = Url::parse(written).ok().and_then(|url| url.to_file_path().ok());
        path.ok_or_else(|| Fault::invalid(format!("{written} names no file on this machine.")))?
    } else if written.starts_with("http://") || written.starts_with("https://") {
        return Err(Fault::invalid(format!("{written} is a web address, not a local file.")));
    } else {
        base.map_or_else(|| written.into(), |base| base.join(written))
    };
    std::path::absolute(path)
        .map_err(|error| Fault::invalid(format!("Cannot make {written} absolute: {error}")))
}

pub fn home() -> Result<PathBuf, Fault> {
    shared::paths::home().ok_or_else(|| Fault::failed("There is no home directory."))
}
