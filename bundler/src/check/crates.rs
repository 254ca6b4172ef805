//! CodinGame's versions of the crates that a bundle imports, built for the check.

use crate::package::{Crate, CrateId, Package};
use anyhow::{ensure, Result};
use cargo_metadata::{Artifact, Message};

const MANIFEST_START: &str = "\
[package]
name = 'codingame'
edition = '2021'
rust-version = '1.90'
resolver = '3'
[lib]
path = 'lib.rs'
[workspace]
[dependencies]
";

#[derive(Default)]
pub struct CodingameCrates {
    /// The name and version of each, such as `rand 0.9.2`.
    pub releases: Vec<String>,
    /// The flags with which rustc links them.
    pub flags: Vec<String>,
    /// A sentence for each crate that the package has in another version or with more features.
    pub differences: Vec<String>,
}

impl CodingameCrates {
    pub fn build(package: &Package, ids: &[CrateId]) -> Result<Self> {
        let mut crates = Self::default();
        if ids.is_empty() {
            return Ok(crates);
        }
        let libraries: Vec<&Crate> = ids.iter().map(|&id| &package.crates[id]).collect();
        let mut manifest = String::from(MANIFEST_START);
        for library in &libraries {
            let name = &library.package.name;
            let version = library.codingame_version().unwrap_or("*");
            let release = format!("{name} {version}");
            // A package may have two versions of one crate.
            if !crates.releases.contains(&release) {
                manifest += &format!("{name} = '={version}'\n");
                crates.releases.push(release);
            }
        }
        for artifact in crates.run_cargo(package, &manifest)? {
            crates.add(&artifact, &libraries);
        }
        Ok(crates)
    }

    fn run_cargo(&self, package: &Package, manifest: &str) -> Result<Vec<Artifact>> {
        // Under the target folder, so that the crates stay built from one run to the next.
        let folder = package.target_dir.join("bundler/codingame");
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("Cargo.toml"), manifest)?;
        std::fs::write(folder.join("lib.rs"), "")?;
        let mut cargo = package.toolchain.cargo();
        let output = cargo.args(["build", "--message-format=json"]).current_dir(folder).output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cannot build {}:\n{stderr}", self.releases.join(", "));
        let mut artifacts = Vec::new();
        for message in Message::parse_stream(&output.stdout[..]) {
            if let Message::CompilerArtifact(artifact) = message? {
                artifacts.push(artifact);
            }
        }
        Ok(artifacts)
    }

    /// Takes a built crate, if it stands in for any of the package's `libraries`.
    fn add(&mut self, artifact: &Artifact, libraries: &[&Crate]) {
        let name = &artifact.target.name;
        let mut replaced = libraries.to_vec();
        replaced.retain(|library| library.package.name.as_str() == name);
        if replaced.is_empty() {
            return;
        }
        let file = &artifact.filenames[0];
        self.flags.push(format!("--extern={name}={file}"));
        if let Some(folder) = file.parent() {
            self.flags.push(format!("-Ldependency={folder}"));
        }
        for library in replaced {
            self.differences.extend(difference(library, artifact));
        }
    }
}

/// How the package's crate differs from CodinGame's, in a way that can keep code from compiling.
fn difference(library: &Crate, codingame: &Artifact) -> Option<String> {
    let name = &library.package.name;
    if library.differs_from_codingame() {
        let ours = &library.package.version;
        let theirs = library.codingame_version()?;
        return Some(format!(
            "the package uses {name} {ours}, but CodinGame has {theirs}; \
             depend on {name} = \"{theirs}\""
        ));
    }
    let mut missing: Vec<String> = library.compiled.features.iter().cloned().collect();
    missing.retain(|feature| !codingame.features.contains(feature));
    if missing.is_empty() {
        return None;
    }
    Some(format!(
        "the package uses features of {name} that are off by default, and so in this check: {}",
        missing.join(", ")
    ))
}
