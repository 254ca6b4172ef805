//! The variables that a crate reads with `env!` and `option_env!`.

use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8Path;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Environment {
    /// The variables that the crate asked for, and that were set.
    values: BTreeMap<String, String>,
    /// The variables that the crate asked for, and that were not set.
    unset: BTreeSet<String>,
    /// The variables that the build script set, and those that the manifest allows.
    allowed: BTreeSet<String>,
}

impl Environment {
    /// Reads the `# env-dep:` lines of `NAME.d`, which rustc writes beside `libNAME.rmeta`.
    pub fn read_beside(metadata_file: &Utf8Path) -> Result<Self> {
        let stem = metadata_file.file_stem().unwrap_or_default();
        let name = stem.strip_prefix("lib").unwrap_or_default();
        let path = metadata_file.with_file_name(format!("{name}.d"));
        let text = std::fs::read_to_string(&path).with_context(|| path.to_string())?;
        let mut environment = Self::default();
        for line in text.lines() {
            let Some(variable) = line.strip_prefix("# env-dep:") else { continue };
            if let Some((name, value)) = variable.split_once('=') {
                environment.values.insert(name.into(), unescape(value));
            } else {
                environment.unset.insert(variable.into());
            }
        }
        Ok(environment)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// A variable that only code for another target reads has no value, and is not unset either.
    pub fn is_unset(&self, name: &str) -> bool {
        self.unset.contains(name)
    }

    pub fn allow(&mut self, name: &str) {
        self.allowed.insert(name.into());
    }

    /// Whether a variable's value is the package's own, and neither the user's nor their machine's.
    pub fn may_publish(&self, name: &str) -> bool {
        name.starts_with("CARGO_PKG_")
            || ["CARGO_CRATE_NAME", "CARGO_BIN_NAME"].contains(&name)
            || self.allowed.contains(name)
    }
}

/// rustc escapes backslashes and line ends.
fn unescape(value: &str) -> String {
    let mut between_backslashes = Vec::new();
    for part in value.split(r"\\") {
        between_backslashes.push(part.replace(r"\n", "\n").replace(r"\r", "\r"));
    }
    between_backslashes.join(r"\")
}
