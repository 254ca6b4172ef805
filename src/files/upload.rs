//! The one loader of our player: what the bundler would upload from the working folder.

use super::input::{name, read_text};
use super::weights_text::WeightsText;
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::{Settings, SHIPPED_NETWORK, SHIPPED_WEIGHTS};
use crate::bot::simd::Isa;
use crate::game::words::trim;
use crate::monitor::Monitor;
use anyhow::{Context, Result};
use std::io::Read;
use std::path::Path;
use std::sync::Once;

pub const MAX_MIB: u64 = 16;
/// How much of a file shows whose it is.
const OPENING_BYTES: u64 = 1 << 16;
/// Where this is, the folder is a clone of the project.
const UPLOAD_SOURCE: &str = "src/bin/upload.rs";
/// A set of its own, so that no edit and no tuning of the player's weights moves a grade.
const JUDGES_WEIGHTS: &str = include_str!("../../weights/judge.txt");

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
    /// The text of the `chosen` file, which may be the word `shipped`. With none, it is the folder's,
    /// which is named if it differs from the shipped one.
    pub fn text(&self, chosen: Option<&Path>, monitor: &dyn Monitor) -> Result<String> {
        match chosen {
            Some(word) if word.as_os_str().eq_ignore_ascii_case("shipped") && !word.exists() => {}
            Some(path) => return read_text(path, MAX_MIB),
            None if self.is_in_folder() => {
                let text = read_text(Path::new(self.path), MAX_MIB)?;
                if !text.lines().eq(self.shipped.lines()) {
                    let note = format!("Using {}, which differs from the shipped one.", self.path);
                    self.announced.call_once(|| monitor.note(note));
                }
                return Ok(text);
            }
            None => {}
        }
        Ok(self.shipped.into())
    }

    /// Someone's own bot may have a file of that name too. Ours says so in its first line.
    pub fn is_in_folder(&self) -> bool {
        if !Path::new(self.path).is_file() {
            return false;
        }
        let mut opening = Vec::new();
        let read = std::fs::File::open(self.path)
            .and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening));
        let text = encoding_rs::UTF_8.decode(&opening).0.to_lowercase();
        let first = text.lines().map(trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        is_in_clone() || read.is_ok() && first.is_some_and(|line| line.starts_with("blockout-"))
    }

    fn name(&self, chosen: Option<&Path>) -> String {
        chosen.map_or(self.path.into(), name)
    }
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

/// The bot that judges moves: the upload's network, with weights that only pick its candidates.
pub fn judge(chosen_network: Option<&Path>, monitor: &dyn Monitor) -> Result<Settings> {
    Ok(Settings {
        weights: JUDGES_WEIGHTS.parse().context("weights/judge.txt")?,
        network: network(chosen_network, monitor)?,
        limit: Limit::Depth(0),
        isa: Isa::detect(),
    })
}
