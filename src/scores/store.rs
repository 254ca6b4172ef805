//! The file of scores: a redb database, whose transactions outlive a kill. Its values are JSON.

use crate::arena::Case;
use crate::files::{parse_json, Format};
use crate::stats::GameRow;
use anyhow::{anyhow, Context, Result};
use redb::{Database, ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition};
use serde::{Deserialize, Serialize};
use std::path::Path;

const CONDITIONS: TableDefinition<(), &str> = TableDefinition::new("conditions");
/// By the order in which they were named.
const VERSIONS: TableDefinition<u64, &str> = TableDefinition::new("versions");
/// By version, the case's place and the game's number.
const GAMES: TableDefinition<(&str, u64, u32), &str> = TableDefinition::new("games");

/// What all versions in a file play.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub cases: Vec<String>,
    pub turns: u64,
    pub seed: i64,
}

impl Format for Conditions {
    const NAME: &'static str = "blockout-scores";
    const VERSION: u64 = 1;
}

#[derive(Serialize, Deserialize)]
pub struct Version {
    pub name: String,
    pub player: String,
    /// A checksum of what it is made of.
    pub source: u64,
    /// A hash of its first answers in each case, if it gives the same ones each time.
    pub moves: Option<Vec<u32>>,
}

pub struct Store {
    database: Database,
    pub conditions: Conditions,
}

impl Store {
    /// The file gets its name only once it is whole.
    pub fn create(path: &Path, conditions: &Conditions) -> Result<()> {
        let draft = crate::files::draft(path, &[])?;
        let database = Database::create(draft.path())?;
        let transaction = database.begin_write()?;
        transaction.open_table(CONDITIONS)?.insert((), &*conditions.to_json())?;
        transaction.open_table(VERSIONS)?;
        transaction.open_table(GAMES)?;
        transaction.commit()?;
        drop(database);
        draft.persist_noclobber(path)?;
        Ok(())
    }

    pub fn open(path: &Path) -> Result<Self> {
        let database = Database::open(path).map_err(|error| match error {
            redb::DatabaseError::DatabaseAlreadyOpen => anyhow!("another run is using it"),
            error => anyhow!("this is no file of scores ({error})"),
        })?;
        let text =
            database.begin_read()?.open_table(CONDITIONS)?.get(())?.context("it is empty")?;
        Ok(Self { conditions: Conditions::from_json(text.value())?, database })
    }

    /// Their games all follow the file's seed.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let case = |text: &String| {
            text.parse().map(|case| Case { seed: None, ..case }).map_err(|cause| anyhow!("{cause}"))
        };
        self.conditions.cases.iter().map(case).collect()
    }

    pub fn versions(&self) -> Result<Vec<Version>> {
        let table = self.database.begin_read()?.open_table(VERSIONS)?;
        table.iter()?.map(|entry| parse_json(entry?.1.value())).collect()
    }

    pub fn add_version(&self, version: Version) -> Result<()> {
        let transaction = self.database.begin_write()?;
        let mut table = transaction.open_table(VERSIONS)?;
        table.insert(table.len()?, &*serde_json::to_string(&version)?)?;
        drop(table);
        Ok(transaction.commit()?)
    }

    /// A version's games in each case.
    pub fn games(&self, name: &str) -> Result<Vec<Vec<GameRow>>> {
        let table = self.database.begin_read()?.open_table(GAMES)?;
        let mut cases = Vec::new();
        for case in 0..self.conditions.cases.len() as u64 {
            let rows = table.range((name, case, 0)..=(name, case, u32::MAX))?;
            cases.push(rows.map(|entry| parse_json(entry?.1.value())).collect::<Result<_>>()?);
        }
        Ok(cases)
    }

    pub fn add_game(&self, name: &str, case: usize, game: &GameRow) -> Result<()> {
        let transaction = self.database.begin_write()?;
        transaction
            .open_table(GAMES)?
            .insert((name, case as u64, game.number), &*serde_json::to_string(game)?)?;
        Ok(transaction.commit()?)
    }
}
