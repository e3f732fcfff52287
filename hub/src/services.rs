//! What every part of the hub may lean on.

use std::sync::Arc;

use shared::Fault;
use shared::paths::StatePaths;

use crate::notices::Notices;
use crate::presence::Presence;
use crate::settings::LiveSettings;
use crate::watch::{Watch, Watcher};

pub struct Services {
    pub paths: StatePaths,
    pub settings: Arc<LiveSettings>,
    pub notices: Notices,
    pub presence: Presence,
    pub watcher: Watcher,
    _settings_watch: Watch,
}

impl Services {
    pub fn start(paths: StatePaths) -> Result<Arc<Self>, Fault> {
        let notices = Notices::default();
        let watcher = Watcher::start(notices.clone())?;
        let settings = Arc::new(LiveSettings::load(&paths, notices.clone()));
        let _settings_watch = watcher.watch(&paths.settings(), {
            let settings = Arc::clone(&settings);
            move || settings.reload()
        });
        let presence = Presence::default();
        Ok(Arc::new(Self { paths, settings, notices, presence, watcher, _settings_watch }))
    }
}
