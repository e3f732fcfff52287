//! Our hooks in Claude Code's `settings.json`. `None` means that the file has an unexpected shape.

use std::path::Path;

use jsonc_parser::cst::{CstArray, CstObject, CstRootNode};
use serde_json::{Value, json};

use super::jsonc;
use crate::SERVER_NAME;

struct Hook {
    event: &'static str,
    matcher: &'static str,
    timeout_seconds: u32,
}

const PLAN: Hook =
    Hook { event: "PermissionRequest", matcher: "ExitPlanMode", timeout_seconds: 86_400 };
const PLAN_NOTES: Hook =
    Hook { event: "PostToolUse", matcher: "ExitPlanMode", timeout_seconds: 60 };
const AUTO_PREVIEW: Hook =
    Hook { event: "PostToolUse", matcher: "Write|Edit", timeout_seconds: 60 };

/// An auto-preview hook that is there already stays, and follows the executable.
pub fn install(root: &CstRootNode, executable: &str, auto_preview: bool) -> Option<()> {
    let events = root.object_value_or_create()?.object_value_or_create("hooks")?;
    for (hook, wanted) in [(PLAN, true), (PLAN_NOTES, true), (AUTO_PREVIEW, auto_preview)] {
        let groups = events.array_value_or_create(hook.event)?;
        let mut present = our_handlers(&groups);
        present.retain(|(group, _)| field(group, "matcher") == hook.matcher);
        if wanted && present.is_empty() {
            let timeout = hook.timeout_seconds;
            let handler = json!({"type": "command", "command": executable, "args": ["hook"], "timeout": timeout});
            groups.append(jsonc::input(&json!({"matcher": hook.matcher, "hooks": [handler]})));
        }
        for (_, handler) in present {
            if field(&handler, "command") != executable {
                handler.get("command")?.set_value(executable.into());
            }
        }
    }
    Some(())
}

pub fn remove(root: &CstRootNode) -> Option<()> {
    let top = root.object_value()?;
    let events = top.object_value("hooks")?;
    let mut removed = false;
    for event in [PLAN.event, PLAN_NOTES.event] {
        let handlers = events.array_value(event).map(|groups| our_handlers(&groups));
        let Some(handlers) = handlers.filter(|handlers| !handlers.is_empty()) else { continue };
        for (group, handler) in handlers {
            handler.remove();
            if group.array_value("hooks")?.elements().is_empty() {
                group.remove();
            }
        }
        jsonc::remove_if_empty(&events, event);
        removed = true;
    }
    removed.then(|| jsonc::remove_if_empty(&top, "hooks"))?
}

/// The executable that reviews plans, if the hook is installed.
pub fn plan_command(root: &CstRootNode) -> Option<String> {
    let groups = root.object_value()?.object_value("hooks")?.array_value(PLAN.event)?;
    Some(field(&our_handlers(&groups).first()?.1, "command").as_str()?.to_owned())
}

/// Each with the group that holds it.
fn our_handlers(groups: &CstArray) -> Vec<(CstObject, CstObject)> {
    let objects =
        |array: &CstArray| array.elements().into_iter().filter_map(|node| node.as_object());
    let mut found = Vec::new();
    for group in objects(groups) {
        let handlers = group.array_value("hooks").into_iter().flat_map(|array| objects(&array));
        found.extend(handlers.filter(is_ours).map(|handler| (group.clone(), handler)));
    }
    found
}

fn is_ours(handler: &CstObject) -> bool {
    let command = field(handler, "command");
    let program = command.as_str().and_then(|command| Path::new(command).file_stem());
    program.is_some_and(|name| name == SERVER_NAME) && field(handler, "args") == json!(["hook"])
}

fn field(object: &CstObject, key: &str) -> Value {
    object.get(key).and_then(|property| property.value()?.to_serde_value()).unwrap_or_default()
}
