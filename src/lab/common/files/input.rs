//! Finds, names and reads users' files.

use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Reads UTF-8 text, or the UTF-16 that Windows tools write. `-` is standard input.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    let bytes = read_bytes(path, max_mib).with_context(|| name(path))?;
    Ok(decode(&bytes))
}

/// Takes the bytes as UTF-8, unless a byte order mark says otherwise. A stray byte becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _encoding, _has_errors) = encoding_rs::UTF_8.decode(bytes);
    text.into()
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
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    Ok(Box::new(File::open(path)?))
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

/// Whether two paths lead to one file: through any links, and also if it is not there yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path));
    match (resolve(first), resolve(second)) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}
