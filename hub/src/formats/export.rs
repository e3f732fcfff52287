//! Gathers what each export needs from the review and the disk.

use engine::formats::export::{self, Image};
use serde_json::json;
use shared::wire::ExportFormat;
use shared::{Fault, limits};
use url::Url;

use super::sidecar;
use crate::document::Transaction;
use crate::document::references::{local_target, read_image};

pub fn text(transaction: &Transaction, format: ExportFormat) -> Result<String, Fault> {
    let parsed = &transaction.snapshot.parsed;
    let feedback = || transaction.feedback();
    Ok(match format {
        ExportFormat::Report => export::report(&feedback()?),
        ExportFormat::Inline => export::inline(parsed, &feedback()?),
        ExportFormat::Json => format!("{:#}\n", json!(sidecar::whole(transaction)?)),
        ExportFormat::Sidecar => sidecar::whole(transaction)?.to_yaml()?,
        ExportFormat::Sarif => {
            let url = Url::from_file_path(&transaction.document.path)
                .map_err(|()| Fault::invalid("The file's path cannot be written as a URL."))?;
            let name = url.as_str().rfind('/').map_or(0, |slash| slash + 1);
            let (directory, name) = url.as_str().split_at(name);
            export::sarif(parsed, &feedback()?, directory, name)
        }
        ExportFormat::Jsonl => export::jsonl(parsed, &feedback()?),
        ExportFormat::Html => {
            // A short document could name one large image a million times.
            let mut room = 2 * limits::FILE_BYTES as usize;
            export::html(parsed, &feedback()?, |target| {
                let image = (room > 0).then(|| image(transaction, target))??;
                room = room.saturating_sub(image.bytes.len());
                Some(image)
            })
        }
        ExportFormat::Final => export::clean(parsed, true)?,
        ExportFormat::Original => export::clean(parsed, false)?,
        ExportFormat::Prompt => shared::feedback_text::prompt(&feedback()?),
    })
}

fn image(transaction: &Transaction, target: &str) -> Option<Image> {
    let document = transaction.document;
    let path = local_target(&document.path, target)?.path;
    read_image(&document.admitted(&path).ok()?).ok()
}
