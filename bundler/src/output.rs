//! Writes the bundle: whole or not at all, and never over a user's own work.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// If the file holds anything but the last bundle, such as one that was edited, that is first copied
/// to a fresh name, which is returned. `notes` is a folder in which to remember the last bundle.
pub fn write(path: &Path, text: &str, notes: &Path) -> io::Result<Option<PathBuf>> {
    if path.starts_with("/dev/stdout") || path.exists() && !path.is_file() {
        return File::options().append(true).open(path)?.write_all(text.as_bytes()).map(|()| None);
    }
    let path = if path.is_symlink() {
        // A link can be resolved only once its file is there.
        File::options().append(true).create(true).open(path)?;
        path.canonicalize()?
    } else {
        std::path::absolute(path)?
    };
    let note = notes.join(hash(&path));
    let old = if path.exists() { fs::read(&path)? } else { Vec::new() };
    let is_expendable = old.is_empty()
        || old == text.as_bytes()
        || fs::read_to_string(&note).is_ok_and(|last| last == hash(&old[..]));
    let kept = if is_expendable { None } else { Some(keep(&path, &old)?) };
    replace(&path, text)?;
    // Without the note, the next run only keeps a copy that nobody needs.
    let _ = replace(&note, &hash(text.as_bytes()));
    Ok(kept)
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// As the first free name of `bot.rs.old1`, `bot.rs.old2`, …, which Cargo takes for no source.
fn keep(path: &Path, contents: &[u8]) -> io::Result<PathBuf> {
    let mut copy = draft(path, contents)?;
    let mut number = 1;
    loop {
        let name = PathBuf::from(format!("{}.old{number}", path.display()));
        match copy.persist_noclobber(&name) {
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => copy = taken.file,
            result => return Ok(result.map(|_| name)?),
        }
        number += 1;
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text.as_bytes())?.persist(path)?;
    Ok(())
}

/// A temporary file beside `path`, with the permissions of that file.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(metadata) = fs::metadata(path) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}
