//! Turns what the compiler says about a bundle into messages about the package's own files.

use super::{EDITION, FILE_NAME};
use crate::source::Sources;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::Edition;
use proc_macro2::Span;

/// Lints for code that compiles in editions 2021 and 2024, each with what it does only in 2024.
const CHANGED_IN_2024: [(&str, &str); 5] = [
    ("if_let_rescope", "`else` runs after the condition's temporaries are dropped"),
    ("tail_expr_drop_order", "this temporary is dropped before the block's variables"),
    ("boxed_slice_into_iter", "`into_iter` of a boxed slice gives values"),
    ("dependency_on_unit_never_type_fallback", "this type falls back to `!`"),
    ("never_type_fallback_flowing_into_unsafe", "this type falls back to `!`"),
];

/// The flags that make rustc report the code whose meaning is another in edition 2024.
pub fn lint_flags() -> impl Iterator<Item = String> {
    CHANGED_IN_2024.iter().map(|(lint, _)| format!("--force-warn={lint}"))
}

/// The line that counts the errors is not one itself.
pub fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == DiagnosticLevel::Error && !diagnostic.message.starts_with("aborting due to")
}

pub fn error_messages(diagnostics: &[Diagnostic]) -> Vec<String> {
    let errors = diagnostics.iter().filter(|diagnostic| is_error(diagnostic));
    errors.map(|error| error.message.clone()).collect()
}

pub struct Explainer<'a> {
    /// The token that each line of the compiled text starts with.
    pub line_starts: &'a [Span],
    pub sources: &'a Sources,
    /// Whether an error in code of another edition names that edition.
    pub blames_edition: bool,
}

impl Explainer<'_> {
    /// The place and the cause of a fault. `None` if the diagnostic is about something harmless.
    pub fn explain(&self, diagnostic: &Diagnostic) -> Option<String> {
        let message = &diagnostic.message;
        let Some(span) = self.source_span(diagnostic) else {
            return if is_error(diagnostic) { Some(message.clone()) } else { None };
        };
        let place = self.sources.place(span);
        let edition = self.sources.file_of(span)?.edition;
        let editions =
            format!("this is edition {edition}, and CodinGame compiles edition {EDITION}");
        if is_error(diagnostic) {
            if self.blames_edition && edition != Edition::E2021 {
                return Some(format!("{place}: {message} ({editions})"));
            }
            return Some(format!("{place}: {message}"));
        }
        if edition <= Edition::E2021 {
            return None;
        }
        let change = change_in_2024(diagnostic)?;
        Some(format!("{place}: {change} only from edition 2024 on ({editions})"))
    }

    /// The first token that comes from a file, from the line that a diagnostic points at onwards.
    fn source_span(&self, diagnostic: &Diagnostic) -> Option<Span> {
        let mut pointed_at = diagnostic.spans.iter().find(|span| span.is_primary)?;
        // From inside one of std's macros, go out to its call.
        while pointed_at.file_name != FILE_NAME {
            pointed_at = &pointed_at.expansion.as_ref()?.span;
        }
        let from_that_line = self.line_starts.get(pointed_at.line_start - 1..)?;
        from_that_line.iter().copied().find(|&span| self.sources.file_of(span).is_some())
    }
}

/// What the code that a lint flags does only in edition 2024.
fn change_in_2024(lint: &Diagnostic) -> Option<&'static str> {
    let code = &lint.code.as_ref()?.code;
    // This lint also flags every `impl Trait`, but then has no destructor to show.
    let shows_destructor = lint.children.iter().any(|note| note.message.contains("destructor"));
    if code == "tail_expr_drop_order" && !shows_destructor {
        return None;
    }
    let (_, change) = CHANGED_IN_2024.iter().find(|(name, _)| name == code)?;
    Some(change)
}
