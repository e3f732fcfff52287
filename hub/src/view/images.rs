//! Tells a page when the file behind one of its images changes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use shared::Fault;
use shared::wire::HubMessage;
use tokio::sync::{Notify, watch};

use super::{OnScreen, Subscription, ended};
use crate::document::off_thread;
use crate::document::references::local_target;
use crate::watch::Watch;

/// Watches are a scarce resource of the system, and a document is untrusted.
const MOST_WATCHED: usize = 500;
/// Lets an image be written whole, and keeps this work out of the way of a paint.
const SETTLE: Duration = Duration::from_millis(40);

#[derive(Default)]
struct Changes {
    sources: Mutex<HashSet<String>>,
    any: Notify,
}

impl Subscription {
    pub(super) async fn send_image_changes(
        &self,
        mut on_screen: watch::Receiver<Option<OnScreen>>,
    ) -> Result<(), Fault> {
        let changes = Arc::new(Changes::default());
        let mut watches = HashMap::new();
        loop {
            tokio::select! {
                changed = on_screen.changed() => changed.map_err(ended)?,
                () = changes.any.notified() => {}
            }
            tokio::time::sleep(SETTLE).await;
            let Some(screen) = on_screen.borrow_and_update().clone() else { continue };
            let (this, listener) = (self.clone(), changes.clone());
            watches =
                off_thread(move || Ok(this.watch_images(&screen, watches, &listener))).await?;

            let changed = std::mem::take(&mut *changes.sources.lock());
            for src in changed {
                self.send(HubMessage::ImageChanged { src }).await?;
            }
        }
    }

    fn watch_images(
        &self,
        screen: &OnScreen,
        mut watches: HashMap<String, Watch>,
        changes: &Arc<Changes>,
    ) -> HashMap<String, Watch> {
        let sources: HashSet<&str> =
            screen.rendered.parsed.images().map(|image| image.target).collect();
        watches.retain(|src, _| sources.contains(src.as_str()));
        for src in sources {
            if watches.len() < MOST_WATCHED
                && !watches.contains_key(src)
                && let Some(target) = local_target(&self.document.path, src)
                && self.document.admitted(&target.path).is_ok()
            {
                let (changes, name) = (changes.clone(), src.to_owned());
                // The first call only says that the watch is in place.
                let in_place = AtomicBool::new(false);
                let watch = self.document.context.services.watcher.watch(&target.path, move || {
                    if in_place.swap(true, Ordering::Relaxed) {
                        changes.sources.lock().insert(name.clone());
                        changes.any.notify_one();
                    }
                });
                watches.insert(src.to_owned(), watch);
            }
        }
        watches
    }
}
