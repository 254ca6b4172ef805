//! What a file of scores says.

use crate::lab::common::files::Format;
use crate::lab::common::stats::GameRow;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Case, Sources};
use anyhow::{anyhow, ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What all versions in a file play.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub cases: Vec<String>,
    pub turns: u64,
    pub seed: i64,
}

impl Format for Conditions {
    const NAME: &'static str = "blockout-scores";
    const VERSION: u64 = 2;
}

impl Conditions {
    /// Their games all follow the file's seed.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for text in &self.cases {
            let case: Case = text.parse().map_err(|cause: String| anyhow!(cause))?;
            cases.push(Case { seed: None, ..case });
        }
        Ok(cases)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Version {
    pub name: String,
    /// A name for its command that holds nothing private.
    pub player: String,
    /// Whether it makes the same moves each time. `None` until that was tried.
    pub repeats: Option<bool>,
    pub sources: Sources,
    /// A checksum of its parameters and flags. A version from an earlier release has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<u64>,
    /// The flags that choose it, if they hold nothing private.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flags: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredGame {
    #[serde(flatten)]
    pub row: GameRow,
    /// The cause and the details, if it was lost by a crash, a timeout or an illegal answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<(Loss, String)>,
}

/// Names one game of a version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Its case's place among the file's cases.
    pub case: usize,
    /// From 1.
    pub number: u32,
}

pub type StoredGames = BTreeMap<Key, StoredGame>;

/// A line of the file. A later one replaces an earlier one about the same thing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Version(Version),
    Game { of: String, case: usize, game: StoredGame },
}

pub struct VersionGames {
    pub version: Version,
    pub games: StoredGames,
}

pub struct Book {
    pub conditions: Conditions,
    /// In the order in which they were named.
    pub versions: Vec<VersionGames>,
}

impl Book {
    pub fn new(conditions: Conditions) -> Self {
        Self { conditions, versions: Vec::new() }
    }

    /// A version's place.
    pub fn find(&self, name: &str) -> Result<usize> {
        let place = self.versions.iter().position(|stored| stored.version.name == name);
        place.with_context(|| format!("no version is named {name:?}"))
    }

    /// The highest number of any version's game.
    pub fn most_games(&self) -> u32 {
        let keys = self.versions.iter().flat_map(|stored| stored.games.keys());
        keys.map(|key| key.number).max().unwrap_or(0)
    }

    pub fn enter(&mut self, entry: Entry) -> Result<()> {
        match entry {
            Entry::Version(version) => match self.find(&version.name) {
                Ok(place) => self.versions[place].version = version,
                Err(_) => self.versions.push(VersionGames { version, games: StoredGames::new() }),
            },
            Entry::Game { of, case, game } => {
                let Conditions { cases, turns, .. } = &self.conditions;
                ensure!(case < cases.len() && game.row.blocks <= *turns, "a value is out of range");
                let place = self.find(&of)?;
                self.versions[place].games.insert(Key { case, number: game.row.number }, game);
            }
        }
        Ok(())
    }

    pub fn to_text(&self) -> String {
        let mut text = self.conditions.to_json();
        for VersionGames { version, games } in &self.versions {
            text += &Entry::Version(version.clone()).to_line();
            for (key, game) in games {
                let of = version.name.clone();
                text += &Entry::Game { of, case: key.case, game: game.clone() }.to_line();
            }
        }
        text
    }
}

impl Entry {
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("every key is a string") + "\n"
    }
}
