//! Reads folders for their Markdown files, leaving out what git would ignore.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use shared::limits::is_markdown;
use shared::wire::FolderEntry;

/// How many folders one level may search, and then watch, in order to hide those with no Markdown.
const MOST_HIDDEN: usize = 200;
const MOST_SEARCHED: usize = 100_000;
const MOST_FOUND: usize = 30;

pub struct Listing {
    /// Folders first, each kind by name.
    pub entries: Vec<FolderEntry>,
    /// The folders at any depth that are left out until Markdown appears in them.
    pub hidden: Vec<PathBuf>,
}

pub fn list(folder: &Path) -> Listing {
    let (mut entries, mut hidden) = (Vec::new(), Vec::new());
    for entry in walk(folder, Some(1)).filter(|entry| entry.depth() == 1) {
        let is_folder = is_folder(&entry);
        if is_folder && let Some(barren) = barren(entry.path(), MOST_HIDDEN - hidden.len()) {
            hidden.extend(barren);
        } else if is_folder || is_markdown(entry.path()) {
            entries.push(FolderEntry { path: entry.into_path(), is_folder });
        }
    }
    entries.sort_by_cached_key(|one| (!one.is_folder, one.path.to_string_lossy().to_lowercase()));
    Listing { entries, hidden }
}

/// Each file with its path below the root. Matches in the file's own name come first.
pub fn find(roots: &[PathBuf], query: &str) -> Vec<(PathBuf, String)> {
    let query = query.to_lowercase();
    if query.trim().is_empty() {
        return Vec::new();
    }
    let matches = |text: &str| {
        let text = text.to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found = Vec::new();
    for root in roots {
        for entry in walk(root, None).take(MOST_SEARCHED) {
            let below = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy();
            if !is_folder(&entry) && is_markdown(entry.path()) && matches(&below) {
                let by_folder_only = !matches(&entry.file_name().to_string_lossy());
                found.push((by_folder_only, below.len(), below.into_owned(), entry.into_path()));
            }
        }
    }
    found.sort_unstable();
    found.into_iter().take(MOST_FOUND).map(|(_, _, below, path)| (path, below)).collect()
}

/// All the folders of a tree, if it holds no Markdown and they are no more than `most`.
fn barren(tree: &Path, most: usize) -> Option<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in walk(tree, None) {
        if is_folder(&entry) && folders.len() < most {
            folders.push(entry.into_path());
        } else if is_folder(&entry) || is_markdown(entry.path()) {
            return None;
        }
    }
    Some(folders)
}

/// Hidden folders count, since agents keep plans in the likes of `.claude`. Links to folders do not.
fn walk(folder: &Path, depth: Option<usize>) -> impl Iterator<Item = DirEntry> {
    WalkBuilder::new(folder)
        .max_depth(depth)
        .hidden(false)
        .require_git(false)
        .filter_entry(|entry| entry.file_name().to_str().is_some_and(|name| name != ".git"))
        .build()
        .flatten()
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}
