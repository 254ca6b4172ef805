//! The files that a bot's command names, by which an edit shows even if the bot plays at random.

use crate::lab::common::random::checksum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A larger file is data, and not the bot.
const MAX_BYTES: u64 = 256 << 20;

/// The words of a command that are files, here or in a folder that it changes to.
pub fn files_in(command: &str) -> Vec<PathBuf> {
    let is_separator = |letter: char| letter.is_whitespace() || "'\";&|()<>=".contains(letter);
    let mut words: Vec<&str> =
        command.split(is_separator).filter(|word| !word.is_empty()).collect();
    // A name in quotes may have spaces.
    words.extend(command.split(['\'', '"']));
    let mut folder = PathBuf::new();
    let mut files = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let path = folder.join(expanded(word));
        if index > 0 && words[index - 1] == "cd" {
            folder = path;
        } else if path.is_file() && !files.contains(&path) {
            files.push(path);
        }
    }
    files
}

fn expanded(word: &str) -> PathBuf {
    match word.split_once('/') {
        Some(("~" | "$HOME" | "${HOME}", rest)) => {
            std::env::home_dir().unwrap_or_default().join(rest)
        }
        Some(("$PWD" | "${PWD}", rest)) => rest.into(),
        _ => word.into(),
    }
}

/// A checksum of each file, by its name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sources(BTreeMap<String, u64>);

impl Sources {
    pub fn of(command: &str) -> Self {
        Self(files_in(command).iter().filter_map(|path| name_and_checksum(path)).collect())
    }

    /// With a checksum of the command too, which is stored under the empty name.
    pub fn with_command(mut self, command: &str) -> Self {
        self.0.insert(String::new(), checksum(command.as_bytes()));
        self
    }

    /// Whether the command is the same, or was not stored.
    pub fn has_same_command(&self, now: &Self) -> bool {
        self.0.get("").is_none_or(|command| now.0.get("") == Some(command))
    }

    /// Without the files that changed while the bot played, such as its log.
    pub fn steady(mut self, later: &Self) -> Self {
        self.0.retain(|name, sum| later.0.get(name) == Some(sum));
        self
    }

    pub fn are_unchanged(&self, now: &Self) -> bool {
        self.clone().steady(now) == *self
    }
}

fn name_and_checksum(path: &Path) -> Option<(String, u64)> {
    if path.metadata().ok()?.len() > MAX_BYTES {
        return None;
    }
    let name = path.file_name()?.to_string_lossy().into();
    Some((name, checksum(&std::fs::read(path).ok()?)))
}
