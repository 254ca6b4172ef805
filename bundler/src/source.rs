//! Reads source files, and remembers which.

use anyhow::{anyhow, ensure, Context, Result};
use proc_macro2::Span;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_FILE_MIB: u64 = 8;

/// Every file that a bundle was made from, or that it looked for, as it was before the reading.
#[derive(Default)]
pub struct Sources(BTreeMap<PathBuf, Stamp>);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Sources {
    pub fn contains(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.0.keys().any(|source| source.canonicalize().is_ok_and(|source| source == path))
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, then)| stamp(path) != *then)
    }

    pub fn exists(&mut self, path: &Path) -> bool {
        self.0.entry(path.into()).or_insert_with(|| stamp(path));
        path.is_file()
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        ensure!(self.exists(path), "there is no file {}", path.display());
        ensure!(
            path.metadata()?.len() <= MAX_FILE_MIB << 20,
            "{} is larger than {MAX_FILE_MIB} MiB",
            path.display()
        );
        std::fs::read(path).with_context(|| path.display().to_string())
    }

    pub fn text(&mut self, path: &Path) -> Result<String> {
        String::from_utf8(self.bytes(path)?).map_err(|_| anyhow!("{} is not UTF-8", path.display()))
    }

    /// Rust code as the compiler sees it, which turns CRLF into LF even inside literals.
    pub fn code(&mut self, path: &Path) -> Result<String> {
        Ok(self.text(path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    }
}

/// An error at a place in a file.
pub fn error_at(path: &Path, span: Span, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{}:{}: {cause:#}", path.display(), span.start().line)
}

pub fn syntax_error(path: &Path, error: &syn::Error) -> anyhow::Error {
    match error.to_string().as_str() {
        "cannot parse string into token stream" | "lex error" => error_at(
            path,
            error.span(),
            "syntax error: a bracket or quote is unmatched, or a character is stray",
        ),
        cause => error_at(path, error.span(), format!("syntax error: {cause}")),
    }
}
