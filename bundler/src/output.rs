//! Writes the bundle: whole or not at all, and never over a user's own work.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// If the file holds anything but the last bundle, such as an edited one, that is first copied to a
/// backup, whose path is returned. `hash_folder` holds the hash of each output's last bundle.
pub fn write(path: &Path, bundle: &str, hash_folder: &Path) -> io::Result<Option<PathBuf>> {
    let is_device = path.starts_with("/dev/stdout") || (path.exists() && !path.is_file());
    if is_device {
        File::options().append(true).open(path)?.write_all(bundle.as_bytes())?;
        return Ok(None);
    }
    let path = real_path(path)?;
    let hash_file = hash_folder.join(hash(&path));
    let old = if path.exists() { fs::read(&path)? } else { Vec::new() };
    let is_last_bundle = fs::read_to_string(&hash_file).is_ok_and(|last| last == hash(&old[..]));

    let mut backup = None;
    if !old.is_empty() && old != bundle.as_bytes() && !is_last_bundle {
        backup = Some(write_backup(&path, &old)?);
    }
    write_atomically(&path, bundle)?;
    // If this fails, the next run only makes a backup that nobody needs.
    let _ = write_atomically(&hash_file, &hash(bundle.as_bytes()));
    Ok(backup)
}

/// The absolute path of a file, or of the file that a link leads to.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    if !path.is_symlink() {
        return std::path::absolute(path);
    }
    // A link can be resolved only once its file is there.
    File::options().append(true).create(true).open(path)?;
    path.canonicalize()
}

fn hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Takes the first free name of `bot.rs.old1`, `bot.rs.old2`, …. Cargo ignores such files.
fn write_backup(path: &Path, contents: &[u8]) -> io::Result<PathBuf> {
    let mut file = write_temporary_beside(path, contents)?;
    let mut number = 1;
    loop {
        let backup = PathBuf::from(format!("{}.old{number}", path.display()));
        match file.persist_noclobber(&backup) {
            Ok(_) => return Ok(backup),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => file = failure.file,
            Err(failure) => return Err(failure.error),
        }
        number += 1;
    }
}

fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    write_temporary_beside(path, text.as_bytes())?.persist(path)?;
    Ok(())
}

/// The temporary file gets the permissions of the file at `path`, if there is one.
fn write_temporary_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // By default a temporary file would be private, unlike any other new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(metadata) = fs::metadata(path) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_data()?;
    Ok(file)
}
