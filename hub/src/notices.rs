//! Troubles that the person should know of. Pages and `status` show them until they are dismissed.

use tokio::sync::watch;

const MOST_KEPT: usize = 20;

#[derive(Clone, Default)]
pub struct Notices(watch::Sender<Vec<String>>);

impl Notices {
    pub fn post(&self, notice: String) {
        self.0.send_if_modified(|notices| {
            if notices.contains(&notice) {
                return false;
            }
            tracing::warn!("{notice}");
            if notices.len() == MOST_KEPT {
                notices.remove(0);
            }
            notices.push(notice);
            true
        });
    }

    pub fn dismiss(&self, notice: &str) {
        self.0.send_modify(|notices| notices.retain(|kept| kept != notice));
    }

    pub fn current(&self) -> Vec<String> {
        self.0.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Vec<String>> {
        self.0.subscribe()
    }
}
