//! Writing users' files: whole or not at all, and never over their earlier work.

use crate::lab::common::monitor::Monitor;
use anyhow::{ensure, Context, Result};
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Paths that lead to what the shell has opened, which may be a log that is being added to.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// A place for a result, which is checked before the work starts.
pub struct Output {
    /// As the user typed it.
    pub path: PathBuf,
    target: Target,
    /// What this run last put there, and so may replace.
    own_text: Option<String>,
    /// The permissions to give the file. With `None` it keeps its own.
    pub permissions: Option<Permissions>,
}

enum Target {
    Stdout,
    /// A device or a pipe, which is written to and not replaced.
    Stream,
    File(PathBuf),
}

impl Output {
    /// `-` is standard output.
    pub fn open(path: &Path) -> Result<Self> {
        let target = Target::of(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), target, own_text: None, permissions: None })
    }

    /// Only a file can be written more than once.
    pub fn is_file(&self) -> bool {
        self.file().is_some()
    }

    /// The file that is written, at the end of any link.
    pub(super) fn file(&self) -> Option<&Path> {
        match &self.target {
            Target::File(file) => Some(file),
            Target::Stdout | Target::Stream => None,
        }
    }

    /// Allows `write` to replace the file with no copy, if `is_ours` says that its text is only
    /// what a run can make again.
    pub fn adopt_if(&mut self, is_ours: impl Fn(&str) -> bool) {
        if self.is_file() {
            self.own_text = fs::read_to_string(&self.path).ok().filter(|text| is_ours(text));
        }
    }

    /// Anything else that the file holds is first kept under another name, and `monitor` is told.
    pub fn write(&mut self, text: String, monitor: &dyn Monitor) -> Result<()> {
        let written = match &self.target {
            Target::Stdout => {
                // With no context, so that a closed pipe is still known as one.
                io::stdout().write_all(text.as_bytes())?;
                return Ok(io::stdout().flush()?);
            }
            Target::Stream => File::options()
                .append(true)
                .open(&self.path)
                .and_then(|mut stream| stream.write_all(text.as_bytes())),
            Target::File(file) => self.write_file(&file.clone(), text, monitor),
        };
        written.with_context(|| cannot_write(&self.path))
    }

    fn write_file(&mut self, file: &Path, text: String, monitor: &dyn Monitor) -> io::Result<()> {
        let old = fs::read(file).ok();
        if old.as_deref() == Some(text.as_bytes()) {
            // The file does not become this run's own: it may be an earlier run's only result.
            if let Some(permissions) = self.permissions.clone() {
                fs::set_permissions(file, permissions)?;
            }
            return Ok(());
        }
        let own = self.own_text.as_deref().unwrap_or_default().as_bytes();
        let is_replaceable = old.is_some_and(|old| old.is_empty() || old == own);
        if file.exists() && !is_replaceable {
            let kept = keep_copy(file)?;
            let path = self.path.display();
            monitor.note(format!("The earlier {path} is kept as {}.", kept.display()));
        }
        let permissions = self.permissions.clone().or(permissions_of(file));
        draft(file, text.as_bytes(), permissions)?.persist(file)?;
        self.own_text = Some(text);
        Ok(())
    }
}

fn permissions_of(file: &Path) -> Option<Permissions> {
    Some(fs::metadata(file).ok()?.permissions())
}

/// The original's permissions, except that its owner may always write the copy again.
pub fn permissions_for_copy(original: &Path) -> Option<Permissions> {
    if !original.is_file() {
        return None;
    }
    writable(permissions_of(original)?)
}

#[cfg(unix)]
fn writable(permissions: Permissions) -> Option<Permissions> {
    use std::os::unix::fs::PermissionsExt;
    const ACCESS_BITS: u32 = 0o777;
    const OWNER_WRITES: u32 = 0o200;
    Some(Permissions::from_mode(permissions.mode() & ACCESS_BITS | OWNER_WRITES))
}

#[cfg(not(unix))]
fn writable(permissions: Permissions) -> Option<Permissions> {
    if permissions.readonly() {
        return None;
    }
    Some(permissions)
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Target {
    fn of(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        ensure!(!path.is_dir() && !path.to_string_lossy().ends_with('/'), "it is a folder");
        let is_descriptor = DESCRIPTORS.iter().any(|name| path.starts_with(name));
        if is_descriptor || path.exists() && !path.is_file() {
            return Ok(Self::Stream);
        }
        let file = if path.is_symlink() {
            // A link can be resolved only once its file is there.
            File::options().append(true).create(true).open(path)?;
            path.canonicalize()?
        } else {
            path.into()
        };
        check_folder(folder_of(&file))?;
        let is_read_only = permissions_of(&file).is_some_and(|permissions| permissions.readonly());
        ensure!(!is_read_only, "it is read-only");
        Ok(Self::File(file))
    }
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Makes a folder, and fails unless files can be made in it.
pub fn check_folder(folder: &Path) -> Result<()> {
    ensure!(folder != Path::new("-"), "several files cannot go to standard output; name a folder");
    fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .with_context(|| cannot_write(folder))?;
    Ok(())
}

/// Copies `tuned.txt` to the first free name of `tuned.old1.txt`, `tuned.old2.txt`, … The copy gets
/// its name only once it is whole.
pub fn keep_copy(file: &Path) -> io::Result<PathBuf> {
    let extension = match file.extension() {
        Some(extension) => format!(".{}", extension.display()),
        None => String::new(),
    };
    let mut copy = draft(file, &fs::read(file)?, permissions_of(file))?;
    let mut number = 1;
    loop {
        let name = file.with_extension(format!("old{number}{extension}"));
        match copy.persist_noclobber(&name) {
            Ok(_) => return Ok(name),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => copy = taken.file,
            Err(failure) => return Err(failure.error),
        }
        number += 1;
    }
}

/// Replaces a file in one step, so that a kill leaves the old contents or the new.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text.as_bytes(), permissions_of(path))?.persist(path)?;
    Ok(())
}

/// A temporary file beside `path`, which has its permissions from its first byte on.
fn draft(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    let mut file =
        builder.prefix(".blockout-").make_in(folder_of(path), |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}
