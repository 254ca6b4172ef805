//! A package in a folder of its own, and the bundler run on it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

pub struct Demo(pub TempDir);

impl Demo {
    /// A package named `demo`. `manifest` follows its `[package]` table.
    pub fn new(manifest: &str, files: &[(&str, &str)]) -> Self {
        Self::of_edition(2021, manifest, files)
    }

    pub fn of_edition(edition: u32, manifest: &str, files: &[(&str, &str)]) -> Self {
        let demo = Self(tempfile::tempdir().unwrap());
        demo.write("Cargo.toml", &format!("[workspace]\n{}{manifest}", package("demo", edition)));
        files.iter().for_each(|(name, text)| demo.write(name, text));
        demo
    }

    /// A package from a listing of its files. See `write_all`.
    pub fn of(listing: &str) -> Self {
        let demo = Self::new("", &[]);
        demo.write_all(listing);
        demo
    }

    /// Writes the files of a listing, in which a line `--- NAME` starts each. A manifest gets a
    /// `[package]` table, with the name of its folder and by default with edition 2021.
    pub fn write_all(&self, listing: &str) {
        for file in listing.split("--- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap_or((file, ""));
            match name.strip_suffix("Cargo.toml") {
                Some(folder) => self.write(name, &manifest(folder, text)),
                None => self.write(name, text),
            }
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn bundler(&self, flags: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bundler"));
        command.arg(self.0.path()).arg("-o").arg(self.path("out.rs")).args(flags);
        command
    }

    pub fn bundle(&self, flags: &[&str]) -> String {
        succeed(&mut self.bundler(flags));
        fs::read_to_string(self.path("out.rs")).unwrap()
    }

    /// Checks that the package prints `expected`, and that each form compiles alone with no warning
    /// and prints the same. Returns the readable form and the shortest.
    pub fn prints(&self, flags: &[&str], expected: &str) -> [String; 2] {
        if flags.is_empty() && !self.read("Cargo.toml").contains("default-features") {
            let mut original = Command::new(env!("CARGO"));
            original.args(["run", "-q", "--bin", "demo"]).current_dir(&self.0);
            assert_eq!(succeed(&mut original).trim_end(), expected);
        }
        let [readable, _, short] = [&[][..], &["--minify"], &["--short-names"]].map(|form| {
            let text = self.bundle(&[flags, form].concat());
            let alone = tempfile::tempdir().unwrap();
            fs::write(alone.path().join("main.rs"), &text).unwrap();
            let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
            succeed(rustc.args(["--edition", "2021", "-Dwarnings", "main.rs"]).current_dir(&alone));
            let printed = succeed(&mut Command::new(alone.path().join("main")));
            assert_eq!(printed.trim_end(), expected, "{text}");
            text
        });
        [readable, short]
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn fails(&self, code: i32, phrases: &[&str]) -> String {
        self.write("out.rs", "previous");
        let Output { status, stderr, .. } = self.bundler(&[]).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert_eq!(status.code(), Some(code), "{stderr}");
        assert!(phrases.iter().all(|phrase| stderr.contains(phrase)), "{stderr}");
        assert_eq!(fs::read_to_string(self.path("out.rs")).unwrap(), "previous");
        stderr
    }
}

fn manifest(folder: &str, rest: &str) -> String {
    let name = folder.strip_suffix('/').unwrap_or("demo");
    let edition = if rest.contains("edition =") { "" } else { "edition = '2021'" };
    let workspace = if folder.is_empty() { "[workspace]" } else { "" };
    format!("{workspace}\n[package]\nname = '{name}'\nversion = '1.2.3'\n{edition}\n{rest}")
}

pub fn package(name: &str, edition: u32) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '{edition}'\n")
}

pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
