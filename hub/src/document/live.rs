//! Follows the file on disk, judging by content alone.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use engine::source::{Decoded, FileEncoding, Lines, decode};
use shared::wire::FileState;
use shared::{Fault, FaultKind, limits};
use tokio::sync::Notify;

use super::{Document, Snapshot, off_thread};
use crate::files::{read_plain, resolve};
use crate::library::LibraryEvent;
use crate::services::Services;

/// A file that is written without pause is painted at most this often.
const THROTTLE: Duration = Duration::from_millis(4);
/// How long a state that may be the middle of a save is held back.
const HOLD_SHORTENED: Duration = Duration::from_millis(150);
const HOLD_EMPTY_OR_BROKEN: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Live {
    pub snapshot: Option<Arc<Snapshot>>,
    pub state: FileState,
    pub encoding: FileEncoding,
}

#[derive(Default)]
pub struct Reader {
    has_read: bool,
    held_since: Option<Instant>,
    /// Why the last reading gave no text.
    fault: Option<Fault>,
    /// The file's first text, until the keeper has made it the baseline.
    pub first: Option<Arc<Snapshot>>,
}

enum Look {
    Same,
    Changed,
    HeldUntil(Instant),
}

impl Default for Live {
    fn default() -> Self {
        Self { snapshot: None, state: FileState::Waiting, encoding: FileEncoding::default() }
    }
}

impl Document {
    /// The text on disk at this moment, once a save that is under way has ended.
    pub fn read_now(&self) -> Result<Arc<Snapshot>, Fault> {
        loop {
            let mut reader = self.reader.lock();
            if !matches!(self.look(&mut reader), Look::HeldUntil(_)) {
                return match &reader.fault {
                    Some(fault) => Err(fault.clone()),
                    None => self.snapshot().ok_or_else(|| missing(&self.path)),
                };
            }
            drop(reader);
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Shows the last stored text of a file that was deleted while no hub ran.
    pub fn recall_if_deleted(&self) -> Result<(), Fault> {
        if self.read_now().is_err_and(|fault| fault.kind == FaultKind::NotFound)
            && let Some(last) = self.context.store.history(&self.path)?.first()
        {
            let snapshot = Some(self.revision(&last.revision)?);
            let mut reader = self.reader.lock();
            if self.snapshot().is_none() {
                self.publish(
                    &mut reader,
                    Live { snapshot, state: FileState::Deleted, ..Live::default() },
                );
            }
        }
        Ok(())
    }

    /// Writes the file through `write`, and shows the result without reading it back.
    pub(super) fn show_own_write<T>(
        &self,
        snapshot: &Arc<Snapshot>,
        write: impl FnOnce(FileEncoding) -> Result<(), T>,
    ) -> Result<(), T> {
        let mut reader = self.reader.lock();
        let encoding = self.live.borrow().encoding;
        write(encoding)?;
        self.publish(
            &mut reader,
            Live { snapshot: Some(snapshot.clone()), state: FileState::Live, encoding },
        );
        Ok(())
    }

    fn look(&self, reader: &mut Reader) -> Look {
        let shown = self.live.borrow().clone();
        let shown_text = shown.snapshot.as_ref().map(|snapshot| snapshot.text().as_str());
        let reading = read_text(&self.context.services, &self.path);
        let same = match &reading {
            Ok(read) => {
                reader.fault.is_none()
                    && Some(&*read.text) == shown_text
                    && read.encoding == shown.encoding
            }
            Err(fault) => reader.fault.as_ref() == Some(fault),
        };
        if same {
            reader.held_since = None;
            return Look::Same;
        }
        if let Some(hold) = hold_for(&reading, shown_text).filter(|_| reader.has_read) {
            let until = *reader.held_since.get_or_insert_with(Instant::now) + hold;
            if Instant::now() < until {
                return Look::HeldUntil(until);
            }
        }

        let parsed = reading.and_then(|read| {
            Ok((Snapshot::new(Arc::new(read.text), shown.snapshot.as_deref())?, read.encoding))
        });
        reader.fault = parsed.as_ref().err().cloned();
        let live = match parsed {
            Ok((snapshot, encoding)) => {
                Live { snapshot: Some(snapshot), state: FileState::Live, encoding }
            }
            Err(fault) if fault.kind != FaultKind::NotFound => {
                Live { state: FileState::Unreadable { reason: fault.message }, ..shown }
            }
            Err(_) if shown.snapshot.is_some() => Live { state: FileState::Deleted, ..shown },
            Err(_) => Live::default(),
        };
        self.publish(reader, live);
        Look::Changed
    }

    fn publish(&self, reader: &mut Reader, live: Live) {
        let written = live.snapshot.clone().filter(|_| live.state == FileState::Live);
        if let Some(snapshot) = &written {
            self.revisions.lock().add_recent(snapshot.clone());
            if self.live.borrow().snapshot.as_ref().is_none_or(|shown| shown.text().is_empty()) {
                reader.first = Some(snapshot.clone());
            }
        }
        self.live.send_replace(live);
        if written.is_some()
            && reader.has_read
            && self.announces_write.swap(false, Ordering::Relaxed)
        {
            self.context.announce(LibraryEvent::FirstWrite(self.path.clone()));
        }
        (reader.has_read, reader.held_since) = (true, None);
        self.context.tabs.refresh(self);
        self.stir();
    }
}

/// Reads a Markdown file, if the settings and limits allow it.
pub fn read_text(services: &Services, path: &Path) -> Result<Decoded, Fault> {
    // A link may have taken the place of the file, or of a folder above it, since the last read.
    let target = resolve(path)?;
    services.settings.admit(&target)?;
    let refuse = |why: String| Err(Fault::invalid(format!("{} {why}.", target.display())));
    if !limits::is_markdown(&target) && !target.is_dir() {
        let endings = limits::MARKDOWN_EXTENSIONS.join(", .");
        return refuse(format!("is not a Markdown file: its name must end in .{endings}"));
    }
    let read = decode(read_plain(&target).map_err(|error| match error.kind() {
        ErrorKind::NotFound => missing(path),
        _ => Fault::invalid(format!("Cannot read {}: {error}.", path.display())),
    })?);
    if read.lossy || read.text.bytes().take(2).any(|byte| byte == 0) {
        let line = Lines::of(&read.text).number_at(read.text.find('\u{FFFD}').unwrap_or(0));
        return refuse(format!(
            "is not valid UTF-8 text (line {line}). Save it as UTF-8, or as UTF-16 with a byte order mark"
        ));
    }
    Ok(read)
}

pub(super) async fn follow(document: Weak<Document>, saved: Arc<Notify>) {
    let mut held_until: Option<Instant> = None;
    loop {
        match held_until.take() {
            Some(until) => drop(tokio::time::timeout_at(until.into(), saved.notified()).await),
            None => saved.notified().await,
        }
        // An event can come before the document is built; its first reading is still ahead then.
        let Some(document) = document.upgrade() else { continue };
        match off_thread(move || Ok(document.look(&mut document.reader.lock()))).await {
            Ok(Look::Same) => {}
            Ok(Look::Changed) => tokio::time::sleep(THROTTLE).await,
            Ok(Look::HeldUntil(until)) => held_until = Some(until),
            Err(fault) => tracing::error!("{fault}"),
        }
    }
}

/// Editors truncate or remove a file before they write it, and write it in buffers.
fn hold_for(reading: &Result<Decoded, Fault>, shown: Option<&str>) -> Option<Duration> {
    let (new, old) = match (reading, shown) {
        (Err(_), _) => return Some(HOLD_EMPTY_OR_BROKEN),
        (Ok(read), Some(old)) if read.text.len() < old.len() => (read.text.as_str(), old),
        _ => return None,
    };
    if new.trim_start_matches('\u{FEFF}').is_empty() {
        return Some(HOLD_EMPTY_OR_BROKEN);
    }
    let ending = &new[new.floor_char_boundary(new.len().saturating_sub(32))..];
    let stops_midway =
        || old.contains(ending) || (new.len() < old.len() / 4 * 3 && !new.ends_with('\n'));
    let cut_short = new.len() % 4096 == 0 || (!old.ends_with(ending) && stops_midway());
    (cut_short || old.starts_with(new)).then_some(HOLD_SHORTENED)
}

fn missing(path: &Path) -> Fault {
    Fault::not_found(format!("{} does not exist.", path.display()))
}
