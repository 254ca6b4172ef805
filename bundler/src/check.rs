//! Compiles a bundle on its own, as CodinGame will.

use crate::package::Package;
use anyhow::{bail, Context, Result};
use std::collections::BTreeSet;
use std::fmt;
use std::process::Command;

const EDITION: &str = "2021";
const SHOWN_LINES: usize = 40;
const SHOWN_COLUMNS: usize = 200;

/// The package could be read, but its bundle is no good.
#[derive(Debug)]
pub struct Failed(pub String);

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failed {}

/// Like Cargo, takes the compiler from `RUSTC` if that is set.
fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
}

pub fn version() -> Result<String> {
    let version = rustc().arg("--version").output()?.stdout;
    Ok(String::from_utf8_lossy(&version).split_whitespace().take(2).collect::<Vec<_>>().join(" "))
}

pub struct Compiler<'a> {
    pub package: &'a Package,
    /// The dependencies that the bundle needs.
    pub crates: &'a BTreeSet<String>,
}

impl Compiler<'_> {
    pub fn accepts(&self, text: &str) -> Result<()> {
        let Some(messages) = self.errors(text)? else { return Ok(()) };
        let lines =
            messages.lines().skip_while(|line| !line.starts_with("error")).take(SHOWN_LINES);
        let lines: Vec<String> =
            lines.map(|line| line.chars().take(SHOWN_COLUMNS).collect()).collect();
        bail!(Failed(format!(
            "the bundle of {} does not compile (`cargo check` may give the place in your own files):\n{}",
            self.package.binary.display(),
            lines.join("\n")
        )))
    }

    /// The compiler's messages, if it fails.
    pub fn errors(&self, text: &str) -> Result<Option<String>> {
        let scratch = tempfile::tempdir()?;
        std::fs::write(scratch.path().join("bundle.rs"), text)?;
        let mut command = rustc();
        if self.crates.is_empty() {
            command.args(["--edition", EDITION, "bundle.rs"]);
        } else {
            std::fs::write(
                scratch.path().join("Cargo.toml"),
                scratch_manifest(self.package, self.crates),
            )?;
            command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
            // The crates stay built from one run to the next.
            command
                .args(["build", "--quiet", "--target-dir"])
                .arg(self.package.target_dir.join("bundler"));
        }
        let output = command.arg("--color=never").current_dir(scratch.path()).output();
        let output =
            output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into()))
    }
}

fn scratch_manifest(package: &Package, crates: &BTreeSet<String>) -> String {
    let mut manifest = format!(
        "[package]\nname = \"bundle\"\nedition = \"{EDITION}\"\n\
         [[bin]]\nname = \"bundle\"\npath = \"bundle.rs\"\n[workspace]\n[dependencies]\n"
    );
    for name in crates {
        let dependency = &package.dependencies[name];
        // Of CodinGame's versions, only this one is known.
        let version = if name == "rand" { "0.9".into() } else { dependency.req.to_string() };
        manifest += &format!(
            "{name} = {{ version = {version:?}, features = {:?} }}\n",
            dependency.features
        );
    }
    manifest
}
