//! What the person would see broken in a document, for the agent to hear.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::document::Document as Parsed;
use engine::source::Lines;
use shared::limits::is_markdown;
use shared::wire::{ByteRange, Figure, FigureKind, FigureResult, Problem, ProblemKind};

use super::references::local_target;
use super::{Document, Snapshot, read_text};

/// Only a page can run Mermaid and KaTeX. This holds its findings: the error, if any, of each figure.
pub type CheckedFigures = HashMap<Figure, Option<String>>;

/// Bounds the work that one document's links can cause.
const LINKED_FILES_READ: usize = 50;

impl Document {
    /// The problems by line, and the number of figures that no page has checked.
    pub fn problems(&self, snapshot: &Snapshot, lines: &Lines) -> (Vec<Problem>, usize) {
        let parsed = &snapshot.parsed;
        let mut problems = Vec::new();
        let mut report = |source: ByteRange, kind: ProblemKind, detail: String| {
            problems.push(Problem { line: lines.number_at(source.start), kind, detail });
        };

        if let Some(fence) = parsed.unclosed_fence() {
            report(
                fence,
                ProblemKind::UnclosedFence,
                "This code fence is never closed.".to_owned(),
            );
        }
        for image in parsed.images() {
            let found =
                local_target(&self.path, image.target).map(|target| self.admitted(&target.path));
            match found {
                Some(Ok(path)) if !path.is_file() => {
                    report(image.source, ProblemKind::MissingImage, image.target.into())
                }
                Some(Err(fault)) => report(image.source, ProblemKind::MissingImage, fault.message),
                _ => {}
            }
        }
        let mut places = Places { document: self, own: parsed, by_file: HashMap::new() };
        for link in parsed.links().filter(|link| !link.target.is_empty()) {
            if places.is_dead(link.target) {
                report(link.source, ProblemKind::DeadLink, link.target.into());
            }
        }
        let (checked, mut unchecked) = (self.figures.lock(), 0);
        for (figure, source) in parsed.figures() {
            let kind = if figure.kind == FigureKind::Diagram {
                ProblemKind::InvalidDiagram
            } else {
                ProblemKind::InvalidMaths
            };
            match checked.get(&figure) {
                Some(Some(error)) => report(source, kind, error.clone()),
                Some(None) => {}
                None => unchecked += 1,
            }
        }
        for warning in self.warnings.borrow().iter() {
            report(ByteRange::default(), ProblemKind::Sidecar, warning.clone());
        }
        problems.sort_by_key(|problem| problem.line);
        (problems, unchecked)
    }

    pub(super) fn unchecked_figures(&self) -> Vec<Figure> {
        let current = self.current_figures();
        let checked = self.figures.lock();
        current.into_iter().filter(|figure| !checked.contains_key(figure)).collect()
    }

    pub(super) fn note_figures(&self, results: Vec<FigureResult>) {
        let current = self.current_figures();
        let mut checked = self.figures.lock();
        checked.extend(results.into_iter().map(|result| (result.figure, result.error)));
        checked.retain(|figure, _| current.contains(figure));
    }

    fn current_figures(&self) -> HashSet<Figure> {
        self.snapshot()
            .map(|snapshot| snapshot.parsed.figures().map(|(figure, _)| figure).collect())
            .unwrap_or_default()
    }
}

/// The names that a link's fragment may have, for each file that is linked to.
struct Places<'a> {
    document: &'a Document,
    own: &'a Parsed,
    /// `None` where we cannot tell.
    by_file: HashMap<PathBuf, Option<HashSet<String>>>,
}

impl Places<'_> {
    fn is_dead(&mut self, href: &str) -> bool {
        let Some(target) = local_target(&self.document.path, href) else { return false };
        // What lies outside the allowed roots is not ours to look at.
        let Ok(path) = self.document.admitted(&target.path) else { return false };
        if !path.exists() {
            return true;
        }
        let fragment = target.fragment.map(|fragment| fragment.to_lowercase());
        let Some(fragment) =
            fragment.filter(|fragment| is_markdown(&path) && !["", "top"].contains(&&**fragment))
        else {
            return false;
        };
        if !self.by_file.contains_key(&path) {
            self.by_file.insert(path.clone(), self.names_in(&path));
        }
        self.by_file
            .get(&path)
            .and_then(Option::as_ref)
            .is_some_and(|names| !names.contains(&fragment))
    }

    fn names_in(&self, path: &Path) -> Option<HashSet<String>> {
        if path == self.document.path {
            return Some(link_names(self.own));
        }
        if self.by_file.len() > LINKED_FILES_READ {
            return None;
        }
        let read = read_text(&self.document.context.services, path).ok()?;
        Some(link_names(&Parsed::parse(Arc::new(read.text)).ok()?))
    }
}

fn link_names(parsed: &Parsed) -> HashSet<String> {
    let raw =
        parsed.blocks().iter().flat_map(|block| block.html().split(" data-anchor=\"").skip(1));
    let raw = raw.filter_map(|rest| rest.split('"').next());
    parsed
        .headings()
        .iter()
        .map(|heading| &*heading.slug)
        .chain(raw)
        .map(str::to_lowercase)
        .collect()
}
