//! One name for each file.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use shared::Fault;

/// Follows every link in an absolute path, also where its end does not exist yet.
pub fn resolve(path: &Path) -> Result<PathBuf, Fault> {
    if !path.is_absolute() {
        return Err(Fault::invalid(format!("{} is not an absolute path.", path.display())));
    }
    let mut links_left = 40;
    let resolved = follow(path, &mut links_left)
        .map_err(|error| Fault::invalid(format!("Cannot reach {}: {error}", path.display())))?;
    // Paths travel as JSON.
    if resolved.to_str().is_none() {
        return Err(Fault::invalid(format!("The name {} is not Unicode.", resolved.display())));
    }
    Ok(resolved)
}

fn follow(path: &Path, links_left: &mut u32) -> io::Result<PathBuf> {
    if let Some(resolved) = existing(path)? {
        return Ok(resolved);
    }
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            Component::Normal(name) => {
                let next = resolved.join(name);
                resolved = match fs::read_link(&next) {
                    Ok(_) if *links_left == 0 => return Err(io::Error::other("too many links")),
                    Ok(target) => {
                        *links_left -= 1;
                        follow(&resolved.join(target), links_left)?
                    }
                    // This also settles the case of its letters, where the disk ignores case.
                    Err(_) => existing(&next)?.unwrap_or(next),
                };
            }
            root => resolved.push(root),
        }
    }
    Ok(resolved)
}

fn existing(path: &Path) -> io::Result<Option<PathBuf>> {
    match dunce::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}
