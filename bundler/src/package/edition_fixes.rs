//! The edits that `cargo fix --edition` would make to a crate of edition 2015 or 2018.

use crate::source::Fix;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// These turn on the lints that suggest the edits.
pub const RUSTFLAGS: [&str; 3] = [
    "--cap-lints=warn",
    "--force-warn=rust-2018-compatibility",
    "--force-warn=rust-2021-compatibility",
];

/// Code that these lints flag compiles in edition 2021 too, with another meaning.
const SILENT_CHANGES: [&str; 4] = [
    "array_into_iter",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
];

#[derive(Default)]
pub struct EditionFixes {
    by_file: BTreeMap<PathBuf, BTreeSet<Fix>>,
    /// The first lint about a change of meaning that has no fix, with its place.
    pub unfixable: Option<String>,
}

impl EditionFixes {
    pub fn of_file(&self, path: &Path) -> Option<&BTreeSet<Fix>> {
        self.by_file.get(&path.canonicalize().ok()?)
    }

    /// Takes the suggestions of a lint, if it is about editions.
    pub fn add(&mut self, lint: &Diagnostic, workspace_root: &Path) {
        let (Some(code), Some(place)) = (&lint.code, lint.spans.first()) else { return };
        let changes_meaning = SILENT_CHANGES.contains(&code.code.as_str());
        if !changes_meaning && !mentions_edition(lint) {
            return;
        }
        let mut is_fixed = false;
        for suggestion in lint.children.iter().flat_map(|note| &note.spans) {
            let Some(fix) = automatic_fix(suggestion) else { continue };
            let file = workspace_root.join(&suggestion.file_name);
            let file = file.canonicalize().unwrap_or(file);
            self.by_file.entry(file).or_default().insert(fix);
            is_fixed = true;
        }
        if changes_meaning && !is_fixed && self.unfixable.is_none() {
            let DiagnosticSpan { file_name, line_start, .. } = place;
            self.unfixable = Some(format!("{file_name}:{line_start}: {}", lint.message));
        }
    }
}

fn mentions_edition(lint: &Diagnostic) -> bool {
    let mut notes = lint.children.iter().map(|note| &note.message);
    notes.any(|note| note.contains("edition") || note.contains("Edition"))
}

/// The suggested edit, if rustc is sure of it.
fn automatic_fix(suggestion: &DiagnosticSpan) -> Option<Fix> {
    if suggestion.suggestion_applicability != Some(Applicability::MachineApplicable) {
        return None;
    }
    Some(Fix {
        start_byte: suggestion.byte_start as usize,
        end_byte: suggestion.byte_end as usize,
        // On one line, so that the lines after it keep their numbers.
        replacement: suggestion.suggested_replacement.as_ref()?.replace('\n', " "),
    })
}
