//! What a file of scores says.

use crate::arena::referee::Loss;
use crate::arena::{Case, Sources};
use crate::files::Format;
use crate::stats::GameRow;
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
        let cases =
            self.cases.iter().map(|text| text.parse().map(|case| Case { seed: None, ..case }));
        cases.collect::<Result<_, String>>().map_err(|cause| anyhow!(cause))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Version {
    pub name: String,
    /// A name for its command that holds nothing private.
    pub player: String,
    /// Whether it makes the same moves each time. `None` until that was tried.
    pub repeats: Option<bool>,
    /// All that it is known by, if it does not.
    pub sources: Sources,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Game {
    #[serde(flatten)]
    pub row: GameRow,
    /// The cause and the details, if it was lost by a crash, a timeout or an illegal answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<(Loss, String)>,
}

/// A case's place, and a game's number.
pub type Key = (usize, u32);
pub type Games = BTreeMap<Key, Game>;

/// A line of the file. A later one replaces an earlier one about the same thing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Version(Version),
    Game { of: String, case: usize, game: Game },
}

pub struct Book {
    pub conditions: Conditions,
    /// In the order in which they were named.
    pub versions: Vec<(Version, Games)>,
}

impl Book {
    pub fn find(&self, name: &str) -> Result<usize> {
        let place = self.versions.iter().position(|(version, _)| version.name == name);
        place.with_context(|| format!("no version is named {name:?}"))
    }

    /// The highest number of any version's game.
    pub fn most_games(&self) -> u32 {
        self.versions
            .iter()
            .flat_map(|(_, games)| games.keys())
            .map(|&(_, number)| number)
            .max()
            .unwrap_or(0)
    }

    pub fn enter(&mut self, entry: Entry) -> Result<()> {
        match entry {
            Entry::Version(version) => match self.find(&version.name) {
                Ok(place) => self.versions[place].0 = version,
                Err(_) => self.versions.push((version, Games::new())),
            },
            Entry::Game { of, case, game } => {
                ensure!(
                    case < self.conditions.cases.len() && game.row.blocks <= self.conditions.turns,
                    "a value is out of range"
                );
                let place = self.find(&of)?;
                self.versions[place].1.insert((case, game.row.number), game);
            }
        }
        Ok(())
    }

    pub fn to_text(&self) -> String {
        let mut text = self.conditions.to_json();
        for (version, games) in &self.versions {
            text += &Entry::Version(version.clone()).to_line();
            for (&(case, _), game) in games {
                text +=
                    &Entry::Game { of: version.name.clone(), case, game: game.clone() }.to_line();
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
