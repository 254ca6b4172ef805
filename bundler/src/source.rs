//! Reads source files, and remembers which: to watch them, and to say where a token came from.

use anyhow::{anyhow, ensure, Context, Result};
use cargo_metadata::Edition;
use proc_macro2::{Span, TokenStream};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_FILE_MIB: u64 = 8;

/// Every bundle has this line. Removing code and shortening names leave much to warn of, and none
/// of it is the user's to mend.
pub const LINTS_OFF: &str = "#![allow(warnings)]";

/// An edit to a file of an old edition, which keeps its meaning in edition 2021.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    pub start_byte: usize,
    pub end_byte: usize,
    pub replacement: String,
}

#[derive(Default)]
pub struct Sources {
    /// Every file that was read or looked for, as it was just before. `None` if it was not there.
    watched: BTreeMap<PathBuf, Option<Stamp>>,
    /// The files that were made into tokens, by the name that `Span::file` has for each.
    parsed: BTreeMap<String, ParsedFile>,
}

pub struct ParsedFile {
    pub path: PathBuf,
    pub edition: Edition,
    code: String,
}

/// What changes when a file is edited.
#[derive(PartialEq)]
struct Stamp {
    modified: SystemTime,
    bytes: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok()?, bytes: metadata.len() })
    }
}

/// Watching for changes.
impl Sources {
    pub fn watch(&mut self, path: &Path) {
        self.watched.entry(path.into()).or_insert_with(|| Stamp::of(path));
    }

    /// Watches the files in which a fault may stop Cargo before the bundler has read any.
    pub fn watch_package(&mut self, package: &cargo_metadata::Package) {
        self.watch(package.manifest_path.as_ref());
        for target in &package.targets {
            self.watch(target.src_path.as_ref());
        }
        let source_folder = package.manifest_path.with_file_name("src");
        for entry in walkdir::WalkDir::new(source_folder).into_iter().flatten() {
            // Folders are watched too, since a folder's time changes when a file appears in it.
            if entry.file_type().is_dir() || !is_bundle(entry.path()) {
                self.watch(entry.path());
            }
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.watched.keys().any(|file| file.canonicalize().is_ok_and(|file| file == path))
    }

    pub fn have_changed(&self) -> bool {
        self.watched.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Starts another run. The same files stay watched, as it may fail before it reads them.
    pub fn start_again(&mut self) {
        self.parsed.clear();
        for (path, stamp) in &mut self.watched {
            *stamp = Stamp::of(path);
        }
    }

    /// Writing the bundle changes the time of its folder, which must not start another run.
    pub fn ignore_own_write(&mut self, output: &Path) {
        let Ok(output) = output.canonicalize() else { return };
        let Some(folder) = output.parent() else { return };
        if let Some(stamp) = self.watched.get_mut(folder) {
            *stamp = Stamp::of(folder);
        }
    }
}

/// Reading files. Each of these also watches its file.
impl Sources {
    pub fn exists(&mut self, path: &Path) -> bool {
        self.watch(path);
        path.is_file()
    }

    pub fn read_bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let name = path.display();
        ensure!(self.exists(path), "there is no file {name}");
        let size = path.metadata()?.len();
        ensure!(size <= MAX_FILE_MIB * 1024 * 1024, "{name} is larger than {MAX_FILE_MIB} MiB");
        std::fs::read(path).with_context(|| name.to_string())
    }

    pub fn read_text(&mut self, path: &Path) -> Result<String> {
        let bytes = self.read_bytes(path)?;
        String::from_utf8(bytes).map_err(|_| anyhow!("{} is not UTF-8", path.display()))
    }

    pub fn read_tokens(
        &mut self,
        path: &Path,
        edition: Edition,
        fixes: Option<&BTreeSet<Fix>>,
    ) -> Result<TokenStream> {
        let mut code = self.read_text(path)?;
        if let Some(fixes) = fixes {
            apply_fixes(fixes, &mut code);
        }
        let code = as_rustc_reads(&code);
        let tokens: TokenStream = code.parse().map_err(|error: proc_macro2::LexError| {
            anyhow!("{}:{}: syntax error: {error}", path.display(), error.span().start().line)
        })?;
        if let Some(first) = tokens.clone().into_iter().next() {
            let file = ParsedFile { path: path.into(), edition, code };
            self.parsed.insert(first.span().file(), file);
        }
        Ok(tokens)
    }
}

/// Finding a token's place.
impl Sources {
    /// The file that a token is from. `None` for a token that the bundler made.
    pub fn file_of(&self, span: Span) -> Option<&ParsedFile> {
        self.parsed.get(&span.file())
    }

    /// The `///` lines right above a token, without their slashes.
    pub fn doc_comment_above(&self, span: Span) -> Vec<&str> {
        let Some(file) = self.file_of(span) else { return Vec::new() };
        let mut comment = Vec::new();
        for line in file.code.lines().take(span.start().line.saturating_sub(1)) {
            match line.trim().strip_prefix("///") {
                Some(text) => comment.push(text),
                None => comment.clear(),
            }
        }
        comment
    }

    /// The file and line of a token, for a message.
    pub fn place(&self, span: Span) -> String {
        match self.file_of(span) {
            Some(file) => format!("{}:{}", file.path.display(), span.start().line),
            None => "the bundle".into(),
        }
    }

    pub fn error_at(&self, span: Span, cause: &str) -> anyhow::Error {
        anyhow!("{}: {cause}", self.place(span))
    }
}

/// Whether a file is an earlier output, which may lie among the sources without being one.
fn is_bundle(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| text.contains(LINTS_OFF))
}

/// Works from the end, so that the offsets hold. Of two fixes that overlap, the later is made.
fn apply_fixes(fixes: &BTreeSet<Fix>, code: &mut String) {
    let mut unedited_bytes = code.len();
    for fix in fixes.iter().rev() {
        let range = fix.start_byte..fix.end_byte;
        if fix.end_byte <= unedited_bytes && code.get(range.clone()).is_some() {
            code.replace_range(range, &fix.replacement);
            unedited_bytes = fix.start_byte;
        }
    }
}

/// rustc skips a byte order mark and a shebang line, and reads CRLF as LF even inside literals.
fn as_rustc_reads(code: &str) -> String {
    let code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if code.starts_with("#!/") {
        // As a comment, the line still counts for the line numbers.
        return format!("//{code}");
    }
    code
}
