//! Finds, names and reads users' files.

use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Reads UTF-8 text, or the UTF-16 that Windows tools write. A stray byte becomes U+FFFD. `-` is standard input.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    let bytes = read_bytes(path, max_mib).with_context(|| name(path))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

pub fn read_bytes(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    let max_bytes = max_mib << 20;
    let too_large = format!("the file is larger than the limit of {max_mib} MiB");
    ensure!(fs::metadata(path).map_or(0, |metadata| metadata.len()) <= max_bytes, too_large);
    let mut bytes = Vec::new();
    open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= max_bytes, too_large);
    Ok(bytes)
}

pub fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path)?)
    })
}

/// How a message calls an input.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// A file that accompanies `path`: `tuned.txt` has `tuned.txt.svg`.
pub fn companion(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

/// Through any links, and also for a file that is not there yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok());
    a.is_some() && a == b
}
