//! The one loader of our player: what the bundler would upload from the working folder.

use super::input::{decode, is_same_file, name, read_text};
use super::weights_text::WeightsText;
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::{SHIPPED_NETWORK, SHIPPED_WEIGHTS};
use crate::game::words::trim;
use crate::lab::common::monitor::Monitor;
use anyhow::{bail, Context, Result};
use std::io::Read;
use std::path::Path;
use std::sync::Once;

pub const MAX_MIB: u64 = 16;
/// How much of a file shows whose it is.
const OPENING_BYTES: u64 = 1 << 16;
/// A folder that has this file is a clone of the project.
const UPLOAD_SOURCE: &str = "src/bin/upload.rs";

/// One of the two files that go into the upload.
pub struct UploadFile {
    pub path: &'static str,
    /// The copy inside this program.
    pub shipped: &'static str,
    announced: Once,
}

pub static WEIGHTS: UploadFile =
    UploadFile { path: "weights/heuristic.txt", shipped: SHIPPED_WEIGHTS, announced: Once::new() };
pub static NETWORK: UploadFile =
    UploadFile { path: "weights/network.txt", shipped: SHIPPED_NETWORK, announced: Once::new() };

impl UploadFile {
    /// The text of the `chosen` file, which may be the word `shipped`. With none, it is the
    /// folder's, which is named if it differs from the shipped one.
    pub fn text(&self, chosen: Option<&Path>, monitor: &dyn Monitor) -> Result<String> {
        if let Some(path) = chosen {
            if path.as_os_str().eq_ignore_ascii_case("shipped") && !path.exists() {
                return Ok(self.shipped.into());
            }
            return read_text(path, MAX_MIB);
        }
        if !self.is_in_folder() {
            self.refuse_misnamed()?;
            return Ok(self.shipped.into());
        }
        let text = read_text(Path::new(self.path), MAX_MIB)?;
        if !text.lines().eq(self.shipped.lines()) {
            let note = format!("Using {}, which differs from the shipped one.", self.path);
            self.announced.call_once(|| monitor.note(note));
        }
        Ok(text)
    }

    /// The file of the upload that a path names, if any.
    pub fn at(path: &Path) -> Option<&'static Self> {
        [&WEIGHTS, &NETWORK].into_iter().find(|file| is_same_file(Path::new(file.path), path))
    }

    /// Whether the working folder has this file. Someone's own bot may have a file of that name
    /// too, which does not count. One that cannot be read counts as ours, so that it is reported.
    pub fn is_in_folder(&self) -> bool {
        let path = Path::new(self.path);
        let is_there = path.is_file() || path.is_symlink() && !path.exists();
        is_there && (is_in_clone() || is_meant_for_us(path).unwrap_or(true))
    }

    /// Refuses a file of ours that was saved under nearly the right name, such as
    /// `Heuristic.txt.txt`.
    fn refuse_misnamed(&self) -> Result<()> {
        let path = Path::new(self.path);
        let wanted = path.file_stem().unwrap_or_default().to_string_lossy();
        let Ok(entries) = path.with_file_name("").read_dir() else { return Ok(()) };
        for other in entries.flatten().map(|entry| entry.path()) {
            let name = other.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let stem = name.trim_end_matches(".txt").trim_end_matches(" (1)");
            // With a digit, as in `heuristic2`, it is a version that the user keeps on purpose.
            let is_near =
                strsim::damerau_levenshtein(stem, &wanted) <= 1 && !stem.contains(char::is_numeric);
            if is_near && other.is_file() && is_meant_for_us(&other).unwrap_or(false) {
                bail!("{} would not be used; name it {}", other.display(), self.path);
            }
        }
        Ok(())
    }

    fn name(&self, chosen: Option<&Path>) -> String {
        chosen.map_or(self.path.into(), name)
    }
}

/// Whether a file opens like one of ours, even with a slip in its first line or without that line.
fn is_meant_for_us(path: &Path) -> std::io::Result<bool> {
    let mut opening = Vec::new();
    std::fs::File::open(path)?.take(OPENING_BYTES).read_to_end(&mut opening)?;
    let text = decode(&opening).to_lowercase();
    if trim(text.trim_matches('\0')).is_empty() {
        // A full disk leaves such a file.
        return Ok(true);
    }
    let mut lines = text.split(['\n', '\r']).map(trim).filter(|line| !line.starts_with('#'));
    Ok(lines.any(is_line_of_ours))
}

/// The line that names a format, one that opens a section or a model, or one that gives a weight.
fn is_line_of_ours(line: &str) -> bool {
    let parts = line.split(|letter: char| !letter.is_alphanumeric());
    let mut words = parts.filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let second = words.next().unwrap_or_default();
    let is_floor = |word: &str| {
        let sides: Vec<&str> = word.split('x').collect();
        sides.len() > 1 && sides.iter().all(|side| side.parse::<u8>().is_ok())
    };
    first.starts_with("blockout")
        || strsim::damerau_levenshtein(first, "blockout") <= 2
        || line.starts_with('[') && is_floor(first)
        || first == "model" && is_floor(second)
        // Any bot may have `holes`, but the names of two words are ours.
        || line.split_once('=').is_some_and(|(name, _)| name.contains('_') && FEATURE_NAMES.contains(&trim(name)))
}

/// Whether the bundler can make the upload here.
pub fn is_in_clone() -> bool {
    Path::new(UPLOAD_SOURCE).is_file()
}

pub fn weights(chosen: Option<&Path>, monitor: &dyn Monitor) -> Result<WeightsText> {
    WeightsText::read(&WEIGHTS.text(chosen, monitor)?).with_context(|| WEIGHTS.name(chosen))
}

pub fn network(chosen: Option<&Path>, monitor: &dyn Monitor) -> Result<NetworkFile> {
    NETWORK.text(chosen, monitor)?.parse().with_context(|| NETWORK.name(chosen))
}
