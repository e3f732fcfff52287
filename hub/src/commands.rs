//! Carries out every command, by whichever channel it came.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use shared::Fault;
use shared::settings::Settings;
use shared::wire::{Answer, Channel, Command, Opening, Preview, Request, Response};

use crate::browser::{Desktop, Occasion};
use crate::files;
use crate::hub::{Exit, Hub};
use crate::library::{Caller, Scoped};
use crate::web::Landing;

#[derive(Clone)]
pub enum Client {
    Bridge(Arc<Desktop>),
    /// An HTTP request with the token.
    Script {
        author: Option<String>,
    },
    /// A script may act as a page, with the token in place of a page's key.
    Page {
        has_token: bool,
    },
}

pub async fn respond(hub: &Arc<Hub>, client: &Client, request: Request) -> Response {
    let id = request.id.clone();
    match run(hub, client, request).await {
        Ok(answer) => Response::Answered { id, answer },
        Err(fault) => Response::Refused { id, fault },
    }
}

pub async fn run(hub: &Arc<Hub>, client: &Client, request: Request) -> Result<Answer, Fault> {
    permit(hub, client, &request.command)?;
    let mut caller = Caller::new(client.channel(), request.id);
    if let Client::Script { author } = client {
        caller.author.clone_from(author);
    }
    let library = &hub.library;
    match request.command {
        Command::Status => return Ok(Answer::Status { status: hub.status()? }),
        Command::Stop => hub.end(Exit::Stopped),
        Command::Restart => {
            let site = hub.server.move_to_saved_address(hub).await?;
            return Ok(Answer::Moved { url: site.link(&Landing::Anywhere) });
        }
        Command::SaveSettings { settings } => hub.services.settings.update(|saved| {
            let preferred_port = settings.preferred_port.or(saved.preferred_port);
            *saved = Settings { preferred_port, ..settings };
        })?,
        Command::DismissNotice { notice } => hub.services.notices.dismiss(&notice),
        Command::Scope { path, open } => {
            let preview = scope(hub, client, path, open).await?;
            return Ok(Answer::Preview { preview });
        }
        Command::OpenFolder { path, open } => {
            let landing = Landing::Folder(hub.folders.add(&path)?);
            let occasion = (open == Opening::Now).then_some(Occasion::Asked);
            return Ok(Answer::Preview { preview: present(hub, client, landing, true, occasion)? });
        }
        Command::CloseFolder { path } => hub.folders.remove(&path),
        Command::ListFolder { path } => {
            return Ok(Answer::Folder { entries: hub.folders.list(path).await? });
        }
        Command::FollowLink { from, href } => {
            let Scoped { path, exists, .. } = library.follow_link(from, href).await?;
            let preview = present(hub, client, Landing::File(path), exists, None)?;
            return Ok(Answer::Preview { preview });
        }
        Command::CloseTab { path } => library.close_tab(path).await?,
        Command::Search { query } => {
            let mut hits = library.search(query.clone()).await?;
            let mut in_folders = hub.folders.find(query).await?;
            in_folders.retain(|new| {
                !hits.iter().any(|old| (&old.path, old.kind) == (&new.path, new.kind))
            });
            hits.append(&mut in_folders);
            return Ok(Answer::Hits { hits });
        }
        Command::Forget { path } => library.forget(path).await?,
        Command::Apply { batch, root, dry_run } => {
            return library.apply(caller, batch, root, dry_run).await;
        }
        Command::Review { path, note, wait_ms, open, opens } => {
            let wait = library.open_review(caller, path, note, opens).await?;
            let occasion = (open == Opening::Now && !wait.is_decided())
                .then(|| if wait.is_new_round() { Occasion::Asked } else { Occasion::Rejoined });
            let path = wait.path().to_owned();
            present(hub, client, Landing::File(path.clone()), true, occasion)?;
            let (end, feedback) = wait.finish(Duration::from_millis(wait_ms)).await?;
            // The wait may have outlasted an entry code.
            let preview = present(hub, client, Landing::File(path), true, None)?;
            return Ok(Answer::Review { end, feedback: Box::new(feedback), preview });
        }
        Command::Document { path, action } => return library.act(caller, path, action).await,
    }
    Ok(Answer::Done)
}

impl Client {
    /// A page may be on another device. It works with what was opened on this one.
    pub fn reach(&self, hub: &Hub, path: &Path) -> Result<(), Fault> {
        if !matches!(self, Self::Page { has_token: false }) {
            return Ok(());
        }
        let resolved = files::resolve(path)?;
        if hub.library.knows(&resolved) || hub.folders.holds(&resolved) {
            return Ok(());
        }
        let path = path.display();
        Err(Fault::denied(format!("{path} is in no open folder. Run `markdown-mcp` on it first.")))
    }

    fn channel(&self) -> Channel {
        match self {
            Self::Bridge(_) => Channel::Socket,
            Self::Script { .. } => Channel::Http,
            Self::Page { .. } => Channel::Page,
        }
    }
}

fn permit(hub: &Hub, client: &Client, command: &Command) -> Result<(), Fault> {
    match (client, command) {
        (Client::Page { .. }, Command::Stop) => {
            Err(Fault::denied("A page cannot stop the hub. Run `markdown-mcp stop`."))
        }
        (
            Client::Page { has_token: false },
            Command::OpenFolder { .. } | Command::Apply { .. } | Command::Review { .. },
        ) => Err(Fault::denied("A page cannot do that. Use the `markdown-mcp` command.")),
        (_, Command::Scope { path, .. } | Command::Document { path, .. }) => {
            client.reach(hub, path)
        }
        _ => Ok(()),
    }
}

async fn scope(
    hub: &Arc<Hub>,
    client: &Client,
    path: PathBuf,
    open: Opening,
) -> Result<Preview, Fault> {
    let Scoped { path, exists, is_new, recently_written } = hub.library.scope(path, open).await?;
    let occasion = match open {
        Opening::Now => Some(Occasion::Asked),
        Opening::OnWrite => is_new.then_some(Occasion::NewFile { recently_written }),
        Opening::Resume => Some(Occasion::Resumed),
        Opening::Never => None,
    };
    if open == Opening::Now {
        let _no_page_listens = hub.attention.send(path.clone());
    }
    present(hub, client, Landing::File(path), exists, occasion)
}

/// Makes the link, and lets the browser open if the occasion calls for it.
fn present(
    hub: &Arc<Hub>,
    client: &Client,
    landing: Landing,
    exists: bool,
    occasion: Option<Occasion>,
) -> Result<Preview, Fault> {
    let site = hub.server.site()?;
    let (url, path) = (site.link(&landing), landing.path().to_owned());
    let mut advice = None;
    if let Client::Bridge(desktop) = client {
        advice = hub.browser.advice(desktop, site.reachable_address());
        if let Some(occasion) = occasion {
            hub.browser.consider(landing, occasion, desktop);
        }
    }
    Ok(Preview { path, url, exists, advice })
}
