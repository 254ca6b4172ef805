//! The compiler that checks a bundle, and CodinGame's crates built with it.

use crate::package::{CrateId, Package};
use anyhow::{ensure, Context, Result};
use cargo_metadata::Message;
use std::fmt;
use std::process::Command;

const CODINGAME_RUSTC: &str = "1.90";
const CODINGAME_TARGET: &str = "x86_64-unknown-linux-gnu";

/// Like Cargo, takes the compiler from `RUSTC` if that is set.
pub fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
}

pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub struct Toolchain {
    release: String,
    pub host: String,
}

impl Toolchain {
    pub fn find() -> Result<Self> {
        let output = rustc().arg("-vV").output().context("cannot run rustc")?;
        let text = String::from_utf8_lossy(&output.stdout);
        let field = |name| {
            let value = text.lines().find_map(|line| line.strip_prefix(name));
            value.map(String::from).context("rustc does not tell its version")
        };
        Ok(Self { release: field("release: ")?, host: field("host: ")? })
    }

    /// Whether it compiles the same conditional code as CodinGame's.
    pub fn has_codingame_target(&self) -> bool {
        self.host == CODINGAME_TARGET
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "rustc {}", self.release)?;
        if !self.release.starts_with(CODINGAME_RUSTC) {
            write!(f, " (CodinGame has {CODINGAME_RUSTC}; RUSTC picks another)")?;
        }
        Ok(())
    }
}

/// Builds CodinGame's versions of some crates. Returns their names, and the flags that link them.
pub fn build_crates(package: &Package, crates: &[CrateId]) -> Result<(Vec<String>, Vec<String>)> {
    let mut manifest = String::from(
        "[package]\nname = 'codingame'\nedition = '2021'\nrust-version = '1.90'\nresolver = '3'\n\
         [lib]\npath = 'lib.rs'\n[workspace]\n[dependencies]\n",
    );
    let mut names = Vec::new();
    for library in crates.iter().map(|&id| &package.crates[id]) {
        let (name, version) = (&library.package.name, library.codingame_version().unwrap_or("*"));
        if !names.contains(&format!("{name} {version}")) {
            manifest += &format!("{name} = '={version}'\n");
            names.push(format!("{name} {version}"));
        }
    }
    if names.is_empty() {
        return Ok(Default::default());
    }
    // Under the target folder, so that the crates stay built from one run to the next.
    let folder = package.target_dir.join("bundler/codingame");
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("Cargo.toml"), manifest)?;
    std::fs::write(folder.join("lib.rs"), "")?;
    let output = cargo().args(["build", "--message-format=json"]).current_dir(&folder).output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "cannot build {}:\n{stderr}", names.join(", "));

    let mut flags = Vec::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        let (name, file) = (&artifact.target.name, &artifact.filenames[0]);
        if names.iter().any(|wanted| wanted.split(' ').next() == Some(name)) {
            flags.push(format!("--extern={name}={file}"));
            flags.extend(file.parent().map(|folder| format!("-Ldependency={folder}")));
        }
    }
    Ok((names, flags))
}
