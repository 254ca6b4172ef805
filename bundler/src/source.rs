//! Reads source files, and remembers which: to watch them, and to say where a token came from.

use anyhow::{anyhow, ensure, Context, Result};
use cargo_metadata::Edition;
use proc_macro2::{Span, TokenStream};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_FILE_MIB: u64 = 8;
/// Every bundle has this line. Removing code and shortening names leave much to warn of, and none of
/// it is the user's to mend.
pub const LINTS_OFF: &str = "#![allow(warnings)]";

/// An edit that keeps the meaning of an old edition's code.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

#[derive(Default)]
pub struct Sources {
    /// Every file that a bundle was made from, or that it looked for, as it was before the reading.
    stamps: BTreeMap<PathBuf, Stamp>,
    /// By the name that `Span::file` gives each parsed text.
    origins: BTreeMap<String, Origin>,
}

pub struct Origin {
    pub path: PathBuf,
    pub edition: Edition,
    code: String,
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Sources {
    pub fn contains(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.stamps.keys().any(|source| source.canonicalize().is_ok_and(|source| source == path))
    }

    pub fn have_changed(&self) -> bool {
        self.stamps.iter().any(|(path, then)| stamp(path) != *then)
    }

    /// Starts another run, which watches the same files even if it fails before it reads them.
    pub fn renew(&mut self) {
        self.origins.clear();
        for (path, then) in &mut self.stamps {
            *then = stamp(path);
        }
    }

    /// Watches the files in which a fault may stop Cargo before any is read.
    pub fn watch_package(&mut self, package: &cargo_metadata::Package) {
        self.exists(package.manifest_path.as_ref());
        for target in &package.targets {
            self.exists(target.src_path.as_ref());
        }
        for entry in walkdir::WalkDir::new(package.manifest_path.with_file_name("src")) {
            let Ok(entry) = entry else { continue };
            // A folder's time changes when a file appears in it.
            if entry.file_type().is_dir() || !is_bundle(entry.path()) {
                self.exists(entry.path());
            }
        }
    }

    /// Stops watching for changes that writing `output` has made.
    pub fn excuse(&mut self, output: &Path) {
        let Ok(output) = output.canonicalize() else { return };
        if let Some((folder, then)) =
            self.stamps.iter_mut().find(|it| Some(&**it.0) == output.parent())
        {
            *then = stamp(folder);
        }
    }

    pub fn exists(&mut self, path: &Path) -> bool {
        self.stamps.entry(path.into()).or_insert_with(|| stamp(path));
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

    pub fn tokens(
        &mut self,
        path: &Path,
        edition: Edition,
        fixes: Option<&BTreeSet<Fix>>,
    ) -> Result<TokenStream> {
        let mut code = self.text(path)?;
        if let Some(fixes) = fixes {
            apply(fixes, &mut code);
        }
        // The compiler turns CRLF into LF even inside literals.
        let code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        // Blanks a shebang line, which is no Rust, and keeps the line numbers.
        let code = if code.starts_with("#!/") { format!("//{code}") } else { code };
        let tokens: TokenStream = code.parse().map_err(|error: proc_macro2::LexError| {
            anyhow!("{}:{}: syntax error: {error}", path.display(), error.span().start().line)
        })?;
        if let Some(first) = tokens.clone().into_iter().next() {
            let origin = Origin { path: path.into(), edition, code };
            self.origins.insert(first.span().file(), origin);
        }
        Ok(tokens)
    }

    /// `None` for a token that the bundler made.
    pub fn origin(&self, span: Span) -> Option<&Origin> {
        self.origins.get(&span.file())
    }

    /// The `///` lines right above a token, without their slashes.
    pub fn doc_above(&self, span: Span) -> Vec<&str> {
        let code = self.origin(span).map_or("", |origin| &origin.code);
        let above: Vec<&str> = code.lines().take(span.start().line.saturating_sub(1)).collect();
        let mut lines: Vec<&str> =
            above.iter().rev().map_while(|line| line.trim().strip_prefix("///")).collect();
        lines.reverse();
        lines
    }

    /// The file and line of a token.
    pub fn place(&self, span: Span) -> String {
        match self.origin(span) {
            Some(origin) => format!("{}:{}", origin.path.display(), span.start().line),
            None => "the bundle".into(),
        }
    }

    pub fn error_at(&self, span: Span, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {cause:#}", self.place(span))
    }
}

/// Whether a file is an earlier output, which may lie among the sources without being one.
fn is_bundle(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| text.contains(LINTS_OFF))
}

/// From the end, so that the offsets hold. Of two edits that overlap, the later one is made.
fn apply(fixes: &BTreeSet<Fix>, code: &mut String) {
    let mut untouched = code.len();
    for Fix { start, end, text } in fixes.iter().rev() {
        if *end <= untouched && code.get(*start..*end).is_some() {
            code.replace_range(start..end, text);
            untouched = *start;
        }
    }
}
