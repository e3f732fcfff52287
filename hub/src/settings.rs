//! The settings in force, which follow `settings.json` as it is edited.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use parking_lot::Mutex;
use shared::Fault;
use shared::paths::StatePaths;
use shared::settings::Settings;
use tokio::sync::watch;

use crate::files;
use crate::notices::Notices;

pub struct LiveSettings {
    file: PathBuf,
    plans: PathBuf,
    notices: Notices,
    /// The last settings that could be read. A fault means that there have been none.
    in_force: watch::Sender<Result<Settings, Fault>>,
    /// The notice about an unreadable file. Its lock orders reading and saving.
    complaint: Mutex<Option<String>>,
}

impl LiveSettings {
    pub fn load(paths: &StatePaths, notices: Notices) -> Self {
        let loaded = Settings::load(&paths.settings()).map(Option::unwrap_or_default);
        let complaint = loaded.as_ref().err().map(ToString::to_string);
        complaint.iter().for_each(|notice| notices.post(notice.clone()));
        Self {
            file: paths.settings(),
            plans: paths.plans(),
            notices,
            in_force: watch::Sender::new(loaded),
            complaint: Mutex::new(complaint),
        }
    }

    pub fn current(&self) -> Settings {
        self.in_force.borrow().clone().unwrap_or_default()
    }

    pub fn subscribe(&self) -> watch::Receiver<Result<Settings, Fault>> {
        self.in_force.subscribe()
    }

    /// Checks a path from [`files::resolve`] against `allowedRoots`.
    pub fn admit(&self, resolved: &Path) -> Result<(), Fault> {
        if resolved.starts_with(&self.plans) {
            return Ok(());
        }
        let roots: Vec<PathBuf> = match &*self.in_force.borrow() {
            Ok(settings) => settings.roots().collect(),
            Err(_) if !self.file.exists() => Vec::new(),
            Err(fault) => {
                let advice = "No file is shown until that is fixed, since it may set allowedRoots.";
                return Err(Fault::denied(format!("{fault}. {advice}")));
            }
        };
        let holds = |root: &PathBuf| files::resolve(root).is_ok_and(|to| resolved.starts_with(to));
        if roots.is_empty() || roots.iter().any(holds) {
            return Ok(());
        }
        let (path, file) = (resolved.display(), self.file.display());
        Err(Fault::denied(format!("{path} is outside the allowedRoots set in {file}.")))
    }

    /// The name that signs the person's comments.
    pub fn author(&self) -> String {
        static USUAL_NAME: LazyLock<String> = LazyLock::new(usual_name);
        let chosen = self.current().author_name.filter(|name| !name.trim().is_empty());
        chosen.unwrap_or_else(|| USUAL_NAME.clone())
    }

    pub fn update(&self, change: impl FnOnce(&mut Settings)) -> Result<(), Fault> {
        let _in_order = self.complaint.lock();
        let mut settings = Settings::load(&self.file)?.unwrap_or_else(|| self.current());
        change(&mut settings);
        settings.save(&self.file)?;
        self.enforce(settings);
        Ok(())
    }

    /// A file that is missing or unreadable leaves the last good settings in force, so that no
    /// state on the way through an editor's save can widen `allowedRoots`.
    pub fn reload(&self) {
        let mut complaint = self.complaint.lock();
        let loaded = Settings::load(&self.file);
        let next = loaded.as_ref().err().map(ToString::to_string);
        if *complaint != next {
            complaint.iter().for_each(|notice| self.notices.dismiss(notice));
            next.iter().for_each(|notice| self.notices.post(notice.clone()));
            *complaint = next;
        }
        if let Ok(Some(settings)) = loaded {
            self.enforce(settings);
        }
    }

    fn enforce(&self, settings: Settings) {
        self.in_force.send_if_modified(|in_force| {
            let differs = in_force.as_ref() != Ok(&settings);
            *in_force = Ok(settings);
            differs
        });
    }
}

fn usual_name() -> String {
    let from_git = Command::new("git").args(["config", "user.name"]).stderr(Stdio::null()).output();
    let from_git = from_git.ok().and_then(|output| String::from_utf8(output.stdout).ok());
    from_git
        .into_iter()
        .chain(["USER", "USERNAME"].into_iter().flat_map(std::env::var))
        .map(|name| name.trim().to_owned())
        .find(|name| !name.is_empty())
        .unwrap_or_else(|| "Reviewer".to_owned())
}
