//! The WebSocket between the hub and a page: one JSON message a frame.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Block, BlockId, ChangeMark, Draft, Environment, Placement, Request, Response, RevisionId,
    Round, Section, Splice, Tab, Thread, TrackedChange,
};
use crate::Fault;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageMessage {
    /// Replaces the subscription. The hub answers with a patch from empty that starts `near` a block.
    /// Its patches and overlays carry `serial`, so that late ones of an earlier view can be dropped.
    Show {
        serial: u32,
        view: Option<View>,
        near: Option<BlockId>,
    },
    /// The first screen of a view is painted, so the rest of it may come.
    Painted,
    /// Sent on connecting, when visibility changes, and now and then while the person is active.
    Presence {
        visible: bool,
        idle_ms: u64,
    },
    Request {
        request: Request,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub path: PathBuf,
    /// `None` follows the file.
    pub revision: Option<RevisionId>,
    pub against: Against,
    pub tracked: TrackedView,
}

/// What change marks compare the view with.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Against {
    LastLook,
    Revision { revision: RevisionId },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TrackedView {
    Marked,
    Original,
    Final,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HubMessage {
    /// The first message. `proof` shows that the hub holds the page's key; `image_key` dies with this hub.
    Welcome {
        version: String,
        proof: String,
        image_key: String,
        /// The lasting key, for a page that came with an entry code.
        key: Option<String>,
    },
    Environment {
        environment: Environment,
    },
    /// From an empty list on each connection.
    Tabs {
        splices: Vec<Splice<Tab>>,
    },
    /// An agent asks for a review of this file, or the person opened it from the command line.
    Attention {
        path: PathBuf,
    },
    FolderChanged {
        path: PathBuf,
    },
    /// `src` is as the document on screen spells it.
    ImageChanged {
        src: String,
    },
    Patch {
        patch: Patch,
    },
    Overlay {
        overlay: Box<Overlay>,
    },
    /// The view cannot be shown.
    ViewFailed {
        serial: u32,
        fault: Fault,
    },
    Response {
        response: Response,
    },
}

/// The first patch of a serial applies to an empty list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Patch {
    pub serial: u32,
    pub revision: RevisionId,
    pub splices: Vec<Splice<Block>>,
    /// False while more of this revision is on its way.
    pub complete: bool,
}

/// What lies over the blocks. It follows their patch, so it never delays a paint. The first overlay
/// of a serial applies to empty lists.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overlay {
    pub serial: u32,
    pub revision: RevisionId,
    pub marks: Vec<Splice<ChangeMark>>,
    pub sections: Vec<Splice<Section>>,
    pub threads: Vec<Splice<Thread>>,
    pub drafts: Vec<Splice<Draft>>,
    /// Of the threads and drafts that have an anchor.
    pub placements: Vec<Splice<Placement>>,
    pub tracked: Vec<Splice<TrackedChange>>,
    /// Present when it changed.
    pub status: Option<ReviewStatus>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReviewStatus {
    pub round: Option<Round>,
    /// The last round with a verdict, which may be `round` itself.
    pub decided_round: Option<Round>,
    /// That verdict is about the text on screen.
    pub verdict_holds: bool,
    pub agent_waiting: bool,
    /// A thread is delivered when its `sequence` is at most this.
    pub delivered_through: u64,
    /// A sidecar that cannot be read, or that was written for another text.
    pub warnings: Vec<String>,
}
