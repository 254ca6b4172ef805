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

/// Returns the compiler's version. Like Cargo, it takes the compiler from `RUSTC` if that is set.
pub fn compiles(text: &str, package: &Package, crates: &BTreeSet<String>) -> Result<String> {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let scratch = tempfile::tempdir()?;
    std::fs::write(scratch.path().join("bundle.rs"), text)?;
    let mut command = if crates.is_empty() {
        let mut command = Command::new(&rustc);
        command.args(["--edition", EDITION, "bundle.rs"]);
        command
    } else {
        std::fs::write(scratch.path().join("Cargo.toml"), scratch_manifest(package, crates))?;
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        // The crates stay built from one run to the next.
        command.args(["build", "--quiet", "--target-dir"]).arg(package.target_dir.join("bundler"));
        command
    };
    let output = command.current_dir(scratch.path()).output();
    let output = output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        let lines = messages.lines().skip_while(|line| !line.starts_with("error")).take(SHOWN_LINES);
        let lines: Vec<String> = lines.map(|line| line.chars().take(SHOWN_COLUMNS).collect()).collect();
        bail!(Failed(format!(
            "the bundle of {} does not compile (`cargo check` may give the place in your own files):\n{}",
            package.binary.display(),
            lines.join("\n")
        )));
    }
    let version = Command::new(rustc).arg("--version").output()?.stdout;
    Ok(String::from_utf8_lossy(&version).split_whitespace().take(2).collect::<Vec<_>>().join(" "))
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
        manifest += &format!("{name} = {{ version = {version:?}, features = {:?} }}\n", dependency.features);
    }
    manifest
}
