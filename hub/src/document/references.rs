//! The local files that a document's links and images name.

use std::path::{Path, PathBuf};

use engine::formats::export::Image;
use percent_encoding::percent_decode_str;
use shared::Fault;
use url::Url;

use super::Document;
use crate::files::{read_plain, resolve};

pub struct LocalTarget {
    pub path: PathBuf,
    pub fragment: Option<String>,
}

/// `None` for a target on the web, on another machine, or in the document as data.
pub fn local_target(document: &Path, target: &str) -> Option<LocalTarget> {
    let url = Url::from_file_path(document).ok()?.join(target).ok()?;
    let fragment = url
        .fragment()
        .map(|fragment| percent_decode_str(fragment).decode_utf8_lossy().into_owned());
    let is_local = url.scheme() == "file" && url.host().is_none();
    Some(LocalTarget { path: url.to_file_path().ok().filter(|_| is_local)?, fragment })
}

/// Takes a path that [`Document::admitted`] has resolved.
pub fn read_image(path: &Path) -> Result<Image, Fault> {
    let name = path.display();
    let kind = mime_guess::from_path(path).first().filter(|kind| kind.type_() == "image");
    let kind = kind.ok_or_else(|| Fault::denied(format!("{name} is not an image.")))?;
    let bytes = read_plain(path)
        .map_err(|error| Fault::not_found(format!("Cannot read {name}: {error}.")))?;
    Ok(Image { media_type: kind.to_string(), bytes })
}

impl Document {
    /// The file behind an image, if the document refers to it and the settings allow it.
    pub fn image(&self, src: &str) -> Result<PathBuf, Fault> {
        let refers =
            self.any_held(|snapshot| snapshot.parsed.images().any(|image| image.target == src));
        let target = local_target(&self.path, src).filter(|_| refers);
        self.admitted(
            &target.ok_or_else(|| Fault::not_found("The document shows no such image."))?.path,
        )
    }

    /// Resolves a path, if the settings allow it.
    pub fn admitted(&self, path: &Path) -> Result<PathBuf, Fault> {
        let resolved = resolve(path)?;
        self.context.services.settings.admit(&resolved).map(|()| resolved)
    }
}
