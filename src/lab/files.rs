//! Reading users' files within a size limit, and writing files whole or not at all.

use crate::bot::heuristic::{WeightsFile, FEATURE_NAMES, UNKNOWN_FEATURE};
use crate::bot::network::NetworkFile;
use crate::game::InputError;
use anyhow::{anyhow, bail, ensure, Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const MAX_WEIGHTS_MIB: u64 = 16;
const MAX_CHECKPOINT_MIB: u64 = 64;

/// Reads UTF-8 text, or the UTF-16 that Windows tools write. `-` is standard input.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    let read = || {
        let (max_bytes, mut bytes) = (max_mib << 20, Vec::new());
        let too_large = || format!("the file is larger than the limit of {max_mib} MiB");
        ensure!(fs::metadata(path).map_or(0, |metadata| metadata.len()) <= max_bytes, too_large());
        open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= max_bytes, too_large());
        decode(bytes)
    };
    read().with_context(|| name(path))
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

fn decode(mut bytes: Vec<u8>) -> Result<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16(&units).context("the text is not valid UTF-16")
    };
    match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        anyhow!("line {}: the text is not UTF-8", valid.split(|&byte| byte == b'\n').count())
    })
}

/// Replaces a file in one step, so that a kill leaves the old contents or the new.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            // A device or a pipe must be written to, not replaced.
            return fs::write(path, contents);
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let create = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(".blockout-").make_in(folder, create)?;
        file.write_all(contents.as_ref())?;
        if let Some(metadata) = existing {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.as_file().sync_data()?;
        file.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A file that accompanies `path`: `tuned.txt` has `tuned.txt.svg`.
pub fn companion(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

pub fn read_weights(path: &Path) -> Result<WeightsFile> {
    let text = read_text(path, MAX_WEIGHTS_MIB)?;
    text.parse().map_err(|error: InputError| match error.cause.strip_prefix(UNKNOWN_FEATURE) {
        Some(typed) => {
            let typed = typed.trim_matches([' ', '"']).to_lowercase();
            let nearest =
                FEATURE_NAMES.into_iter().min_by_key(|known| strsim::levenshtein(known, &typed));
            anyhow!("{}: {error}; did you mean `{}`?", name(path), nearest.unwrap_or_default())
        }
        None => anyhow!("{}: {error}", name(path)),
    })
}

pub fn read_network(path: &Path) -> Result<NetworkFile> {
    read_text(path, MAX_WEIGHTS_MIB)?.parse().with_context(|| name(path))
}

/// A kind of JSON file, which says what it is and its version.
pub trait Format: Serialize + DeserializeOwned {
    const NAME: &'static str;
    const VERSION: u64;

    fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Tagged<'a, T> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            content: &'a T,
        }
        let tagged = Tagged { format: Self::NAME, version: Self::VERSION, content: self };
        serde_json::to_string(&tagged).expect("every key is a string") + "\n"
    }

    fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Tag {
            format: String,
            version: u64,
        }
        match parse_json(text)? {
            Tag { format, .. } if !format.eq_ignore_ascii_case(Self::NAME) => {
                bail!("this is not a {} file", Self::NAME)
            }
            Tag { version, .. } if !(1..=Self::VERSION).contains(&version) => {
                bail!("this program reads up to version {}, not {version}", Self::VERSION)
            }
            _ => parse_json(text),
        }
    }
}

pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => anyhow!("the file is cut off: {error}"),
        false => error.into(),
    })
}

/// The checkpoint that an interrupted run left beside its output, if any.
pub fn read_checkpoint<T: Format>(path: &Path) -> Result<Option<T>> {
    let read = || T::from_json(&read_text(path, MAX_CHECKPOINT_MIB)?).with_context(|| name(path));
    path.exists().then(read).transpose()
}
