//! Compiles a bundle on its own, as CodinGame will.

mod crates;
mod diagnostics;
mod fingerprint;
mod ir;
mod sample;

pub use fingerprint::Fingerprint;

use crate::bundle::Bundle;
use crate::error::CheckFailed;
use crate::link::limits;
use crate::package::{CrateId, Package};
use crate::print::one_name_per_line;
use crate::source::Sources;
use anyhow::{bail, Context, Result};
use cargo_metadata::diagnostic::Diagnostic;
use crates::CodingameCrates;
use diagnostics::{error_messages, is_error, Explainer};
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::path::PathBuf;
use tempfile::TempDir;

const EDITION: &str = "2021";
/// The name under which the compiler gets the bundle.
const FILE_NAME: &str = "bundle.rs";
const SHOWN_ERRORS: usize = 5;

/// What some code compiles to.
pub enum Compilation {
    Program(Fingerprint),
    Errors(Vec<String>),
}

pub struct Compiler<'a> {
    package: &'a Package,
    crates: CodingameCrates,
    /// Holds the bundle, and what the compiler makes of it.
    folder: TempDir,
}

impl<'a> Compiler<'a> {
    pub fn new(package: &'a Package, codingame_crates: &[CrateId]) -> Result<Self> {
        let crates = CodingameCrates::build(package, codingame_crates)?;
        Ok(Self { package, crates, folder: tempfile::tempdir()? })
    }

    /// Says what the bundle was checked with.
    pub fn describe_checks(&self) -> String {
        let mut text = format!("It compiles with {}.", self.package.toolchain);
        for release in &self.crates.releases {
            text += &format!("\nIt uses {release}.");
        }
        if self.package.options.sample_input.is_some() {
            text += "\nIt answers the sample input.";
        }
        text
    }

    /// Refuses a bundle that does not compile, or whose edition changes its meaning. The message
    /// has the places in the package's own files.
    pub fn check_meaning(&self, bundle: &Bundle, sources: &Sources) -> Result<()> {
        let printed = one_name_per_line(bundle.syntax.to_token_stream());
        // Some of the lints run only once the compiler has made its MIR.
        let mut flags = vec!["--emit=mir".to_owned()];
        flags.extend(diagnostics::lint_flags());
        let diagnostics = self.compile(&printed.text, &flags)?;

        let explainer = Explainer {
            line_starts: &printed.line_starts,
            sources,
            // Another version of a crate is a far likelier cause of an error than the edition is.
            blames_edition: self.crates.differences.is_empty(),
        };
        let faults: Vec<String> =
            diagnostics.iter().filter_map(|diagnostic| explainer.explain(diagnostic)).collect();
        if faults.is_empty() {
            return Ok(());
        }
        let toolchain = &self.package.toolchain;
        let mut lines =
            vec![format!("the bundle does not compile to the same program with {toolchain}:")];
        lines.extend(faults.into_iter().take(SHOWN_ERRORS));
        lines.extend(self.crates.differences.iter().cloned());
        lines.extend(limits::hints(self.package, &bundle.loaded, sources));
        bail!(CheckFailed(lines.join("\n")))
    }

    /// Builds the finished text, and has it answer the package's sample input, if there is one.
    pub fn build_and_run_sample(&self, text: &str) -> Result<()> {
        // As far as is known, CodinGame has no debug assertions, and so no overflow checks.
        let diagnostics = self.compile(text, &["-Cdebug-assertions=off".into()])?;
        if let Some(error) = error_messages(&diagnostics).first() {
            bail!(CheckFailed(format!("the bundle does not compile: {error}")));
        }
        if let Some(input) = &self.package.options.sample_input {
            sample::check(&self.output_file(std::env::consts::EXE_EXTENSION), input)?;
        }
        Ok(())
    }

    pub fn compile_to_ir(&self, code: TokenStream) -> Result<Compilation> {
        let text = one_name_per_line(code).text;
        let mut debug_assertions = vec!["on"];
        // It is not certain which CodinGame has, so code that depends on that is built both ways.
        if text.contains("debug_assertions") {
            debug_assertions.push("off");
        }
        let mut fingerprint = Fingerprint::default();
        for setting in debug_assertions {
            let flags = [
                "--emit=llvm-ir".into(),
                "-Cno-prepopulate-passes".into(),
                format!("-Cdebug-assertions={setting}"),
            ];
            let errors = error_messages(&self.compile(&text, &flags)?);
            if !errors.is_empty() {
                return Ok(Compilation::Errors(errors));
            }
            fingerprint.add(&std::fs::read_to_string(self.output_file("ll"))?);
        }
        Ok(Compilation::Program(fingerprint))
    }

    fn output_file(&self, extension: &str) -> PathBuf {
        self.folder.path().join(FILE_NAME).with_extension(extension)
    }

    /// Errors in the code are among the diagnostics. `Err` means that rustc itself failed.
    fn compile(&self, text: &str, flags: &[String]) -> Result<Vec<Diagnostic>> {
        std::fs::write(self.folder.path().join(FILE_NAME), text)?;
        let mut rustc = self.package.toolchain.rustc();
        rustc.args(["--edition", EDITION, "--error-format=json", "-Awarnings", FILE_NAME]);
        rustc.args(flags).args(&self.crates.flags).current_dir(self.folder.path());
        let output = rustc.output().context("cannot run rustc")?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics: Vec<Diagnostic> =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if !output.status.success() && !diagnostics.iter().any(is_error) {
            bail!("rustc failed: {stderr}");
        }
        Ok(diagnostics)
    }
}
