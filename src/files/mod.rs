//! Users' files: reading them within a size limit, and the versioned JSON formats.

mod output;
mod weights_text;

pub use output::{check_folder, draft, replace, Lock, Output};
pub use weights_text::WeightsText;

use crate::bot::evaluator::heuristic::{WeightsFile, FEATURE_NAMES};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::{SHIPPED_NETWORK, SHIPPED_WEIGHTS};
use anyhow::{anyhow, bail, ensure, Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_WEIGHTS_MIB: u64 = 16;

/// Reads UTF-8 text, or the UTF-16 that Windows tools write. A stray byte becomes U+FFFD. `-` is standard input.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    let bytes = read_bytes(path, max_mib).with_context(|| name(path))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

fn read_bytes(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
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

/// The text of a weights file, or else of the shipped one, and what it says.
pub fn read_weights_text(path: Option<&Path>) -> Result<WeightsText> {
    let text = path.map_or(Ok(SHIPPED_WEIGHTS.into()), |path| read_text(path, MAX_WEIGHTS_MIB))?;
    let name = path.map_or("weights/heuristic.txt".into(), name);
    WeightsText::new(text.clone()).map_err(|error| {
        let line = text.lines().nth(error.line - 1).unwrap_or_default();
        anyhow!("{name}: {error}{}", suggestion(line).unwrap_or_default())
    })
}

pub fn read_weights(path: Option<&Path>) -> Result<WeightsFile> {
    Ok(read_weights_text(path)?.weights)
}

/// For a line that gives a weight to no known feature.
fn suggestion(line: &str) -> Option<String> {
    let typed = line.split_once('=')?.0.trim().to_lowercase();
    let nearest = nearest_feature(&typed);
    let is_word = !typed.contains(['\r', '[']);
    (is_word && nearest != typed && typed != "shortlist")
        .then(|| format!("; did you mean `{nearest}`?"))
}

pub fn nearest_feature(typed: &str) -> &'static str {
    FEATURE_NAMES
        .into_iter()
        .min_by_key(|known| strsim::levenshtein(known, typed))
        .unwrap_or_default()
}

/// A network file, or else the shipped one.
pub fn read_network(path: Option<&Path>) -> Result<NetworkFile> {
    let text = path.map_or(Ok(SHIPPED_NETWORK.into()), |path| read_text(path, MAX_WEIGHTS_MIB))?;
    text.parse().with_context(|| path.map_or("weights/network.txt".into(), name))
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
