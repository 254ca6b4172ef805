//! A package in a folder of its own, and the bundler run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// The exit code for a package or a bundle that fails a check.
pub const CHECK_FAILED: i32 = 1;
/// The exit code for a package that cannot be read or bundled.
pub const BAD_INPUT: i32 = 2;

/// A package named `demo`.
pub struct Demo {
    folder: TempDir,
}

/// The longest and the shortest form of a bundle.
pub struct Forms {
    pub readable: String,
    pub short: String,
}

impl Demo {
    /// A package with the files of a listing, as `write_all` reads it. It need not have a manifest.
    pub fn of(listing: &str) -> Self {
        let demo = Self { folder: tempfile::tempdir().unwrap() };
        demo.write_all("--- Cargo.toml");
        demo.write_all(listing);
        demo
    }

    /// Writes the files of a listing, in which a line `--- NAME` starts each. The text of a
    /// manifest continues a `[package]` table that has the name of its folder, and edition 2021.
    pub fn write_all(&self, listing: &str) {
        for file in listing.split("--- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap_or((file, ""));
            match name.strip_suffix("Cargo.toml") {
                Some(folder) => self.write(name, &manifest(folder, text)),
                None => self.write(name, text),
            }
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command that bundles this package into `out.rs`.
    pub fn bundler(&self, flags: &[&str]) -> Command {
        let mut command = bundler();
        command.arg(self.folder()).arg("-o").arg(self.path("out.rs")).args(flags);
        command
    }

    pub fn bundle(&self, flags: &[&str]) -> String {
        succeed(&mut self.bundler(flags));
        self.read("out.rs")
    }

    /// Checks that the bundle, in each of its three forms, prints these lines.
    pub fn assert_prints(&self, lines: &[&str]) -> Forms {
        let readable = self.bundle(&[]);
        let minified = self.bundle(&["--minify"]);
        let short = self.bundle(&["--short-names"]);
        for bundle in [&readable, &minified, &short] {
            assert_bundle_prints(bundle, lines);
        }
        Forms { readable, short }
    }

    /// Checks that the bundler fails with these phrases, and leaves its output alone.
    pub fn assert_fails(&self, exit_code: i32, phrases: &[&str]) -> String {
        self.write("out.rs", "previous");
        let message = fail(&mut self.bundler(&[]), exit_code);
        assert_contains(&message, phrases);
        assert_eq!(self.read("out.rs"), "previous");
        message
    }
}

fn manifest(folder: &str, rest: &str) -> String {
    let name = folder.strip_suffix('/').unwrap_or("demo");
    let mut manifest = format!("[package]\nname = '{name}'\nversion = '1.2.3'\n");
    if !rest.contains("edition =") {
        manifest += "edition = '2021'\n";
    }
    manifest += rest;
    // Cargo would otherwise look for a workspace in the folders above.
    if folder.is_empty() && !rest.contains("[workspace]") {
        manifest += "\n[workspace]\n";
    }
    manifest
}

pub fn bundler() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bundler"));
    command.env("RUSTC", rustc());
    // Packages of one name must not share a target folder, and none is ever debugged.
    command.env_remove("CARGO_TARGET_DIR");
    command.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    command
}

/// The compiler beside this build's Cargo starts faster than rustup's proxy for it.
fn rustc() -> PathBuf {
    if let Some(chosen) = std::env::var_os("RUSTC") {
        return chosen.into();
    }
    let beside_cargo = Path::new(env!("CARGO")).with_file_name("rustc");
    if beside_cargo.is_file() {
        beside_cargo
    } else {
        "rustc".into()
    }
}

/// Checks that a bundle compiles alone with no warning, and prints these lines.
pub fn assert_bundle_prints(bundle: &str, lines: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.rs"), bundle).unwrap();
    let mut rustc = Command::new(rustc());
    succeed(rustc.args(["--edition", "2021", "-Dwarnings", "main.rs"]).current_dir(&folder));
    let printed = succeed(&mut Command::new(folder.path().join("main"))).stdout;
    assert_eq!(Vec::from_iter(printed.lines()), lines, "{bundle}");
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

pub fn succeed(command: &mut Command) -> Printed {
    run_expecting(command, 0)
}

/// Returns the command's stderr.
pub fn fail(command: &mut Command, exit_code: i32) -> String {
    run_expecting(command, exit_code).stderr
}

fn run_expecting(command: &mut Command, exit_code: i32) -> Printed {
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{stderr}");
    Printed { stdout: String::from_utf8(output.stdout).unwrap(), stderr }
}

#[track_caller]
pub fn assert_contains(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!text.contains(phrase), "`{phrase}` is in:\n{text}");
    }
}
