//! The compiler that the package's folder selects, and Cargo with it.

use anyhow::{ensure, Context, Result};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const CODINGAME_RUSTC: &str = "1.90";
const CODINGAME_TARGET: &str = "x86_64-unknown-linux-gnu";

pub struct Toolchain {
    /// The compiler itself. rustup's proxy would choose another one in another folder.
    rustc: PathBuf,
    package_folder: PathBuf,
    version: String,
    /// The target triple of this machine.
    pub host: String,
    /// The lines of `rustc --print=cfg`.
    default_cfgs: BTreeSet<String>,
}

impl Toolchain {
    pub fn of(package_folder: &Path) -> Result<Self> {
        let chosen = chosen_rustc()?;
        let mut query = Command::new(&chosen);
        query.args(["--print=sysroot", "--print=cfg"]).current_dir(package_folder);
        let answer = stdout_of(&mut query)?;
        let mut lines = answer.lines();
        let sysroot = Path::new(lines.next().unwrap_or_default());
        let default_cfgs = lines.map(String::from).collect();

        let in_sysroot = sysroot.join("bin/rustc").with_extension(std::env::consts::EXE_EXTENSION);
        let rustc = if in_sysroot.is_file() { in_sysroot } else { chosen };
        let description = stdout_of(Command::new(&rustc).arg("-vV"))?;
        Ok(Self {
            rustc,
            package_folder: package_folder.into(),
            version: field(&description, "release: ")?,
            host: field(&description, "host: ")?,
            default_cfgs,
        })
    }

    pub fn rustc(&self) -> Command {
        Command::new(&self.rustc)
    }

    /// Cargo in the package's folder, where it reads the same configuration as the user's builds.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.package_folder);
        cargo.env("RUSTC", &self.rustc).env("CARGO_TERM_COLOR", "never");
        cargo
    }

    pub fn metadata(&self, manifest: &Path, flags: &[String]) -> Result<cargo_metadata::Metadata> {
        let mut cargo = self.cargo();
        cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest).args(flags);
        Ok(cargo_metadata::MetadataCommand::parse(stdout_of(&mut cargo)?)?)
    }

    /// What `--cfg` sets in `RUSTFLAGS` or in Cargo's configuration. Cargo has many rules for
    /// those, so it is asked to compile an empty package. In `target_dir` it keeps what it learns
    /// about the compiler, which saves it several calls of rustc.
    pub fn configured_cfgs(&self, target_dir: &Path) -> Result<BTreeSet<String>> {
        let folder = tempfile::tempdir()?;
        write_empty_package(folder.path(), "")?;
        let mut cargo = self.cargo();
        cargo.args(["rustc", "-q", "--manifest-path"]).arg(folder.path().join("Cargo.toml"));
        cargo.arg("--target-dir").arg(target_dir).args(["--", "--print=cfg"]);

        let mut configured = BTreeSet::new();
        for cfg in stdout_of(&mut cargo)?.lines() {
            let name = cfg.split('=').next().unwrap_or(cfg);
            if !self.default_cfgs.contains(cfg) && !is_decided_by_codingame(name) {
                configured.insert(cfg.into());
            }
        }
        Ok(configured)
    }

    /// Whether it compiles the same conditional code as CodinGame's compiler.
    pub fn has_codingame_target(&self) -> bool {
        self.host == CODINGAME_TARGET
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "rustc {}", self.version)?;
        if !self.version.starts_with(CODINGAME_RUSTC) {
            write!(f, " (CodinGame has {CODINGAME_RUSTC}; RUSTC picks another)")?;
        }
        Ok(())
    }
}

/// Whether a `cfg` of this name is left for CodinGame's compiler.
pub fn is_decided_by_codingame(name: &str) -> bool {
    name.starts_with("target_") || ["unix", "windows", "debug_assertions", "panic"].contains(&name)
}

/// Writes a library with no code. `manifest_end` continues its manifest's `[package]` table.
pub fn write_empty_package(folder: &Path, manifest_end: &str) -> Result<()> {
    let manifest_start =
        "[workspace]\n[lib]\npath = 'lib.rs'\n[package]\nname = 'empty'\nedition = '2021'\n";
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("Cargo.toml"), format!("{manifest_start}{manifest_end}"))?;
    std::fs::write(folder.join("lib.rs"), "")?;
    Ok(())
}

/// Like Cargo, takes the compiler from `RUSTC` if that is set.
fn chosen_rustc() -> Result<PathBuf> {
    let rustc = PathBuf::from(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let is_sought_in_path = rustc.components().count() <= 1;
    if is_sought_in_path {
        return Ok(rustc);
    }
    // It will be run from other folders.
    Ok(std::path::absolute(rustc)?)
}

/// The rest of the line of `rustc -vV` that starts with `label`.
fn field(description: &str, label: &str) -> Result<String> {
    let value = description.lines().find_map(|line| line.strip_prefix(label));
    Ok(value.context("rustc does not tell its version")?.into())
}

fn stdout_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed: {}", stderr.trim_end());
    Ok(String::from_utf8(output.stdout)?)
}
