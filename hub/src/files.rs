//! One name for each file, and one way to read it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use shared::{Fault, limits};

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

/// Reads a regular file by its resolved path. It follows no link, since one may have been put in
/// the way after the path was found to be allowed.
pub fn read_plain(resolved: &Path) -> io::Result<Vec<u8>> {
    let refuse = |why: &str| Err(io::Error::other(why));
    let found = fs::symlink_metadata(resolved)?;
    if found.is_dir() {
        return refuse("it is a folder");
    }
    if !found.is_file() {
        return refuse("it is not a regular file, but a link, a FIFO, a socket or a device");
    }
    if found.len() > limits::FILE_BYTES {
        return refuse(&format!("it is too large: the limit is {} MB", limits::FILE_BYTES >> 20));
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    let file = options.read(true).open(resolved)?;
    let folder = resolved.parent().unwrap_or(resolved);
    if dunce::canonicalize(folder)? != folder {
        return refuse("a link has taken the place of its folder");
    }
    let mut bytes = Vec::with_capacity(found.len() as usize + 1);
    // One byte more than the limit, so that a file that is growing is never taken for whole.
    if file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::FILE_BYTES {
        return refuse("it has grown too large");
    }
    Ok(bytes)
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
