//! Compiles a bundle on its own, as CodinGame will.

mod crates;
mod fingerprint;
mod ir;
mod sample;

pub use fingerprint::Fingerprint;

use crate::bundle::Bundle;
use crate::link::limits;
use crate::minify::name_a_line;
use crate::package::{CrateId, Package};
use crate::source::Sources;
use crate::toolchain::Failed;
use anyhow::{bail, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::Edition;
use crates::CodingameCrates;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use tempfile::TempDir;

const EDITION: &str = "2021";
const FILE: &str = "bundle.rs";
const SHOWN_ERRORS: usize = 5;

/// Code that these lints flag compiles in editions 2021 and 2024, with different meanings.
const CHANGED_IN_2024: [(&str, &str); 5] = [
    ("if_let_rescope", "`else` runs after the condition's temporaries are dropped"),
    ("tail_expr_drop_order", "this temporary is dropped before the block's variables"),
    ("boxed_slice_into_iter", "`into_iter` of a boxed slice gives values"),
    ("dependency_on_unit_never_type_fallback", "this type falls back to `!`"),
    ("never_type_fallback_flowing_into_unsafe", "this type falls back to `!`"),
];

pub struct Compiler<'a> {
    pub package: &'a Package,
    crates: CodingameCrates,
    scratch: TempDir,
}

impl<'a> Compiler<'a> {
    pub fn new(package: &'a Package, crates: &[CrateId]) -> Result<Self> {
        let crates = CodingameCrates::build(package, crates)?;
        let scratch = tempfile::tempdir()?;
        Ok(Self { package, crates, scratch })
    }

    /// Says what the bundle was checked with.
    pub fn describe(&self) -> String {
        let mut text = format!("It compiles with {}.", self.package.toolchain);
        for name in &self.crates.releases {
            text += &format!("\nIt uses {name}.");
        }
        if self.package.options.sample_input.is_some() {
            text += "\nIt answers the sample input.";
        }
        text
    }

    /// Refuses a bundle that does not compile, or whose edition changes its meaning. The message
    /// has the place in the package's own files.
    pub fn check_meaning(
        &self,
        Bundle { syntax, loaded, .. }: &Bundle,
        sources: &Sources,
    ) -> Result<()> {
        let (text, spans) = name_a_line(syntax.to_token_stream());
        let mut flags = vec!["--emit=mir".to_owned()];
        flags.extend(CHANGED_IN_2024.map(|(lint, _)| format!("--force-warn={lint}")));
        // Another version of a crate is a far likelier cause of an error than the edition is.
        let blames_edition = self.crates.differences.is_empty();
        let mut faults = Vec::new();
        for diagnostic in self.compile(&text, &flags)? {
            let Some(span) = source_span(&diagnostic, &spans, sources) else {
                faults.extend(is_error(&diagnostic).then_some(diagnostic.message));
                continue;
            };
            let edition = sources.origin(span).map_or(Edition::E2021, |origin| origin.edition);
            if let Some(cause) = cause(&diagnostic, edition, blames_edition) {
                faults.push(format!("{}: {cause}", sources.place(span)));
            }
        }
        if faults.is_empty() {
            return Ok(());
        }
        let suspects = limits::suspects(self.package, loaded, sources);
        faults.truncate(SHOWN_ERRORS);
        bail!(Failed(format!(
            "the bundle does not compile to the same program with {}:\n{}{}",
            self.package.toolchain,
            faults.join("\n"),
            self.crates
                .differences
                .iter()
                .chain(&suspects)
                .map(|suspect| format!("\n{suspect}"))
                .collect::<String>(),
        )))
    }

    /// Builds the finished text, and has it answer the sample input. As far as is known, CodinGame
    /// builds with no debug assertions, and so with no overflow checks.
    pub fn check_text(&self, text: &str, sample_input: Option<&str>) -> Result<()> {
        if let Some(error) =
            self.compile(text, &["-Cdebug-assertions=off".into()])?.iter().find(|it| is_error(it))
        {
            bail!(Failed(format!("the bundle does not compile: {}", error.message)));
        }
        let program =
            self.scratch.path().join(FILE).with_extension(std::env::consts::EXE_EXTENSION);
        sample_input.map_or(Ok(()), |input| sample::check(&program, input))
    }

    /// What the tokens compile to, or else the compiler's errors.
    pub fn fingerprint(&self, tokens: TokenStream) -> Result<Result<Fingerprint, Vec<String>>> {
        let (text, _) = name_a_line(tokens);
        let mut fingerprint = Fingerprint::default();
        // It is not known whether CodinGame optimises, so code that depends on that counts both ways.
        let settings = if text.contains("debug_assertions") { &["on", "off"][..] } else { &["on"] };
        for setting in settings {
            let flags = [
                "--emit=llvm-ir",
                "-Cno-prepopulate-passes",
                &format!("-Cdebug-assertions={setting}"),
            ];
            let errors =
                self.compile(&text, &flags.map(String::from))?.into_iter().filter(is_error);
            let errors: Vec<String> = errors.map(|error| error.message).collect();
            if !errors.is_empty() {
                return Ok(Err(errors));
            }
            fingerprint.add(&std::fs::read_to_string(
                self.scratch.path().join(FILE).with_extension("ll"),
            )?);
        }
        Ok(Ok(fingerprint))
    }

    fn compile(&self, text: &str, flags: &[String]) -> Result<Vec<Diagnostic>> {
        std::fs::write(self.scratch.path().join(FILE), text)?;
        let output = self
            .package
            .toolchain
            .rustc()
            .args(["--edition", EDITION, "--error-format=json", "-Awarnings", FILE])
            .args(flags)
            .args(&self.crates.flags)
            .current_dir(self.scratch.path())
            .output()
            .context("cannot run rustc")?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics: Vec<Diagnostic> =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if !output.status.success() && !diagnostics.iter().any(is_error) {
            bail!("rustc failed: {stderr}");
        }
        Ok(diagnostics)
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == DiagnosticLevel::Error && !diagnostic.message.starts_with("aborting due to")
}

/// The first token that a diagnostic points at and that comes from a file.
fn source_span(diagnostic: &Diagnostic, lines: &[Span], sources: &Sources) -> Option<Span> {
    let mut place = diagnostic.spans.iter().find(|span| span.is_primary)?;
    while place.file_name != FILE {
        place = &place.expansion.as_ref()?.span;
    }
    lines.get(place.line_start - 1..)?.iter().copied().find(|&span| sources.origin(span).is_some())
}

/// What is wrong, if a diagnostic about code of this edition matters.
fn cause(diagnostic: &Diagnostic, edition: Edition, blames_edition: bool) -> Option<String> {
    let editions = format!("this is edition {edition}, and CodinGame compiles edition {EDITION}");
    if is_error(diagnostic) {
        let message = &diagnostic.message;
        return Some(if edition == Edition::E2021 || !blames_edition {
            message.clone()
        } else {
            format!("{message} ({editions})")
        });
    }
    let code = &diagnostic.code.as_ref()?.code;
    // This lint also suspects every `impl Trait`, but then has no destructor to show.
    let shows_destructor =
        diagnostic.children.iter().any(|note| note.message.contains("destructor"));
    if code == "tail_expr_drop_order" && !shows_destructor {
        return None;
    }
    let (_, change) = CHANGED_IN_2024.iter().find(|(lint, _)| lint == code)?;
    (edition > Edition::E2021).then(|| format!("{change} only from edition 2024 on ({editions})"))
}
