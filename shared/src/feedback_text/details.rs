use std::time::Duration;

use super::quoting::{excerpt, field, name};
use super::{Standing, standing};
use crate::wire::{
    AnchorState, DecisionKind, DecisionReport, Feedback, Problem, ProblemKind, RoundReport,
    RoundStatus, SectionStatus, Suggestion, Tag, ThreadReport, ThreadStatus,
};

/// All that the headline leaves out; empty if there is nothing to tell.
pub fn details(feedback: &Feedback) -> String {
    let open = feedback.threads.iter().filter(|thread| thread.status == ThreadStatus::Open);
    let rejected =
        feedback.sections.iter().filter(|section| section.status == SectionStatus::Rejected);
    let rejected =
        rejected.map(|section| format!("- {}, line {}\n", name(&section.heading), section.line));
    let unheard = feedback.unheard_rounds.iter().filter_map(|round| {
        Some(field(&format!("round {}, {}", round.number, outcome(round)?), round.note.as_deref()?))
    });
    let parts = [
        verdict(feedback),
        list("Notes with other verdicts that you have not seen", unheard, ""),
        list("Rejected sections", rejected, ""),
        list("Open threads", open.map(thread), "\n"),
        list(
            "Edits that the person decided; keep them",
            feedback.decisions.iter().map(decision),
            "",
        ),
        list("Broken on the page", feedback.problems.iter().map(problem), ""),
        (feedback.unchecked_figures > 0).then(|| {
            format!("Diagrams and formulas not checked by a page: {}\n", feedback.unchecked_figures)
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn list(title: &str, items: impl Iterator<Item = String>, gap: &str) -> Option<String> {
    let items: Vec<String> = items.collect();
    (!items.is_empty()).then(|| format!("{title} ({}):\n{}", items.len(), items.join(gap)))
}

/// The note on the standing verdict, or else the last verdict that there was.
fn verdict(feedback: &Feedback) -> Option<String> {
    let (round, outcome) = [&feedback.round, &feedback.earlier_round]
        .into_iter()
        .flatten()
        .find_map(|round| Some((round, outcome(round)?)))?;
    let note = round.note.as_deref().filter(|note| !note.trim().is_empty());
    let note = note.map(|note| field("note", note));
    if standing(feedback) != Standing::Pending {
        return note.map(|note| format!("With the verdict:\n{note}"));
    }
    let age = round.decided_at.as_ref().and_then(|at| at.age());
    let age = age.map(|age| format!(", {} ago", duration(age))).unwrap_or_default();
    let subject = if round.stale { ", on an earlier text" } else { "" };
    Some(format!(
        "Earlier verdict (round {}{age}{subject}) was {outcome}.\n{}",
        round.number,
        note.unwrap_or_default()
    ))
}

fn outcome(round: &RoundReport) -> Option<&'static str> {
    match round.status {
        RoundStatus::Approved => Some("approved"),
        RoundStatus::ChangesRequested => Some("changes_requested"),
        RoundStatus::Pending | RoundStatus::Dismissed => None,
    }
}

fn thread(thread: &ThreadReport) -> String {
    let mut text = format!("[{}] {}\n", super::one_line(&thread.id), facts(thread).join(", "));
    if let Some(quote) = &thread.quote {
        text += &field("quote", &excerpt(quote));
    }
    if let (AnchorState::Changed, Some(current)) = (thread.anchor, &thread.current) {
        text += &field("now reads", &excerpt(current));
    }
    if !thread.comment.is_empty() {
        text += &field(&speaker(&thread.author, thread.by_agent), &thread.comment);
    }
    text += &match &thread.suggestion {
        Some(Suggestion::Insert { text }) => field("suggests adding after the quote", text),
        Some(Suggestion::Replace { text }) => field("suggests instead", text),
        Some(Suggestion::Delete) => "  suggests deleting the quote\n".to_owned(),
        None => String::new(),
    };
    for reply in &thread.replies {
        text +=
            &field(&format!("reply by {}", speaker(&reply.author, reply.by_agent)), &reply.comment);
    }
    text
}

fn facts(thread: &ThreadReport) -> Vec<String> {
    let tag = match thread.tag {
        Tag::Bug => "bug",
        Tag::Question => "question",
        Tag::Suggestion => "suggestion",
        Tag::Nitpick => "nitpick",
    };
    let place = match (&thread.quote, thread.line) {
        (None, _) => "on the whole document".to_owned(),
        (_, Some(line)) if thread.anchor != AnchorState::Outdated => format!("line {line}"),
        _ => "outdated (its text is gone)".to_owned(),
    };
    let facts = [
        Some(tag.to_owned()),
        Some(place),
        thread.heading.as_deref().map(|heading| format!("under {}", name(heading))),
        thread.created_at.age().map(|age| format!("{} ago", duration(age))),
        thread.applied.then(|| "applied by the person".to_owned()),
        thread.addressed.then(|| "claimed addressed".to_owned()),
    ];
    facts.into_iter().flatten().collect()
}

fn speaker(author: &str, by_agent: bool) -> String {
    if by_agent { "agent".to_owned() } else { name(author) }
}

fn decision(decision: &DecisionReport) -> String {
    let kind = match decision.kind {
        DecisionKind::Applied => "applied their suggestion",
        DecisionKind::Accepted => "accepted a tracked change",
        DecisionKind::Rejected => "rejected a tracked change",
    };
    let line = decision.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let undone = if decision.undone { ", UNDONE since: restore it or say why" } else { "" };
    let sides = [("from", &decision.old), ("to", &decision.new)].into_iter();
    let sides = sides.filter(|(_, text)| !text.is_empty());
    let sides: String = sides.map(|(label, text)| field(label, &excerpt(text))).collect();
    format!("- {kind}{line}{undone}\n{sides}")
}

fn problem(problem: &Problem) -> String {
    let kind = match problem.kind {
        ProblemKind::InvalidDiagram => "invalid diagram",
        ProblemKind::InvalidMaths => "invalid maths",
        ProblemKind::MissingImage => "missing image",
        ProblemKind::DeadLink => "dead link",
        ProblemKind::UnclosedFence => "unclosed fence",
        ProblemKind::Sidecar => "sidecar",
    };
    field(&format!("line {}, {kind}", problem.line), &excerpt(&problem.detail))
}

fn duration(age: Duration) -> String {
    match age.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..7_200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3_600),
        seconds => format!("{} days", seconds / 86_400),
    }
}
