//! The compiler that the package's folder selects, and Cargo with it.

use anyhow::{ensure, Context, Result};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

const CODINGAME_RUSTC: &str = "1.90";
const CODINGAME_TARGET: &str = "x86_64-unknown-linux-gnu";

/// The package could be read, but its bundle is no good.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failed(pub String);

pub struct Toolchain {
    /// The compiler itself, and no proxy that would choose another in another folder.
    rustc: PathBuf,
    folder: PathBuf,
    release: String,
    pub host: String,
}

impl Toolchain {
    /// Like Cargo, takes the compiler from `RUSTC` if that is set.
    pub fn of(folder: &Path) -> Result<Self> {
        let named = PathBuf::from(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        let named =
            if named.components().count() > 1 { std::path::absolute(named)? } else { named };
        let sysroot =
            output(Command::new(&named).args(["--print", "sysroot"]).current_dir(folder))?;
        let real = Path::new(sysroot.trim())
            .join("bin/rustc")
            .with_extension(std::env::consts::EXE_EXTENSION);
        let rustc = if real.is_file() { real } else { named };
        let text = output(Command::new(&rustc).arg("-vV"))?;
        let field = |name| {
            let value = text.lines().find_map(|line| line.strip_prefix(name));
            value.map(String::from).context("rustc does not tell its version")
        };
        Ok(Self {
            release: field("release: ")?,
            host: field("host: ")?,
            rustc,
            folder: folder.into(),
        })
    }

    pub fn rustc(&self) -> Command {
        Command::new(&self.rustc)
    }

    /// In the package's folder, so that it reads the same configuration as the user's builds.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.folder).env("RUSTC", &self.rustc).env("CARGO_TERM_COLOR", "never");
        cargo
    }

    pub fn metadata(&self, manifest: &Path, flags: &[String]) -> Result<cargo_metadata::Metadata> {
        let text = output(
            self.cargo()
                .args(["metadata", "--format-version=1", "--manifest-path"])
                .arg(manifest)
                .args(flags),
        )?;
        Ok(cargo_metadata::MetadataCommand::parse(text)?)
    }

    /// What `--cfg` sets in `RUSTFLAGS` or in Cargo's configuration. Cargo has many rules for those,
    /// so it is asked about an empty crate.
    pub fn configured_cfgs(&self) -> Result<BTreeSet<String>> {
        let scratch = tempfile::tempdir()?;
        let manifest = scratch.path().join("Cargo.toml");
        std::fs::write(
            &manifest,
            "[package]\nname = 'empty'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[workspace]\n",
        )?;
        std::fs::write(scratch.path().join("lib.rs"), "")?;
        let mut cargo = self.cargo();
        cargo
            .args(["rustc", "-q", "--manifest-path"])
            .arg(manifest)
            .arg("--target-dir")
            .arg(scratch.path());
        let all = output(cargo.args(["--", "--print=cfg"]))?;
        let usual = output(self.rustc().arg("--print=cfg"))?;
        let is_own = |cfg: &&str| {
            !usual.lines().any(|it| it == *cfg)
                && !is_decided_by_codingame(cfg.split('=').next().unwrap_or(cfg))
        };
        Ok(all.lines().filter(is_own).map(String::from).collect())
    }

    /// Whether it compiles the same conditional code as CodinGame's.
    pub fn has_codingame_target(&self) -> bool {
        self.host == CODINGAME_TARGET
    }
}

/// Whether a `cfg` of this name is left for CodinGame's compiler.
pub fn is_decided_by_codingame(name: &str) -> bool {
    name.starts_with("target_") || ["unix", "windows", "debug_assertions", "panic"].contains(&name)
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(
        output.status.success(),
        "{name} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(String::from_utf8(output.stdout)?)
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
