//! CodinGame's versions of the crates that a bundle imports, built for the check.

use crate::package::{Crate, CrateId, Package};
use crate::toolchain::{write_empty_package, CODINGAME_RUSTC};
use anyhow::{ensure, Result};
use cargo_metadata::{Artifact, Message};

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
        // With these two settings Cargo picks indirect dependencies that suit CodinGame's rustc.
        let mut manifest_end =
            format!("rust-version = '{CODINGAME_RUSTC}'\nresolver = '3'\n[dependencies]\n");
        for library in &libraries {
            let name = library.package_name();
            let version = library.codingame_version().unwrap_or("*");
            let release = format!("{name} {version}");
            // A package may have two versions of one crate.
            if !crates.releases.contains(&release) {
                manifest_end += &format!("{name} = '={version}'\n");
                crates.releases.push(release);
            }
        }
        for artifact in crates.run_cargo(package, &manifest_end)? {
            crates.add(&artifact, &libraries);
        }
        Ok(crates)
    }

    fn run_cargo(&self, package: &Package, manifest_end: &str) -> Result<Vec<Artifact>> {
        // Under the target folder, so that the crates stay built from one run to the next.
        let folder = package.target_dir.join("bundler/codingame");
        write_empty_package(&folder, manifest_end)?;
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
        replaced.retain(|library| library.package_name() == name);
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
    let name = library.package_name();
    if let Some(theirs) = library.incompatible_codingame_version() {
        let ours = &library.package.version;
        return Some(format!(
            "the package uses {name} {ours}, but CodinGame has {theirs}; \
             depend on {name} = \"{theirs}\""
        ));
    }
    let mut missing: Vec<String> = library.build.features.iter().cloned().collect();
    missing.retain(|feature| !codingame.features.contains(feature));
    if missing.is_empty() {
        return None;
    }
    Some(format!(
        "the package uses features of {name} that are off by default, and so in this check: {}",
        missing.join(", ")
    ))
}
