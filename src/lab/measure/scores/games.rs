//! Has the arena play chosen games of a file of scores.

use super::book::{Conditions, Entry, Key, StoredGame};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::stats::GameRow;
use crate::lab::common::text::without_folders;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Arena, Entrant, Fault, GameStore, LosingTurn};
use anyhow::Result;
use std::collections::BTreeSet;

pub struct PlayedGame {
    /// Its case's place among the file's cases.
    case: usize,
    pub row: GameRow,
    /// The crash, timeout or illegal answer that ended it.
    pub fault: Option<Fault>,
}

impl PlayedGame {
    pub fn is_late(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.cause == Loss::Timeout)
    }

    pub fn into_entry(self, version: &str) -> Entry {
        let fault = self.fault.map(|fault| (fault.cause, without_folders(&fault.detail)));
        Entry::Game {
            of: version.into(),
            case: self.case,
            game: StoredGame { row: self.row, fault },
        }
    }
}

/// Takes each game as it ends.
type Keep<'a> = &'a (dyn Fn(PlayedGame) -> Result<()> + Sync);

pub fn play_games(
    conditions: &Conditions,
    entrant: &Entrant,
    keys: &[Key],
    monitor: &dyn Monitor,
    keep: Keep,
) -> Result<()> {
    let Some(last) = keys.iter().map(|key| key.number).max() else { return Ok(()) };
    let selection = Selection { keys: keys.iter().copied().collect(), keep };
    let arena = Arena {
        cases: conditions.cases()?,
        entrants: vec![entrant.clone()],
        turns: Some(conditions.turns),
        seed: conditions.seed,
        games: Some(last.into()),
        store: Some(&selection),
        ..Arena::default()
    };
    arena.run(monitor)?;
    Ok(())
}

/// Tells the arena that it has all games but these.
struct Selection<'a> {
    keys: BTreeSet<Key>,
    keep: Keep<'a>,
}

impl GameStore for Selection<'_> {
    fn has(&self, case: usize, number: u32) -> bool {
        !self.keys.contains(&Key { case, number })
    }

    fn add(&self, case: usize, row: &GameRow, losing_turn: Option<&LosingTurn>) -> Result<()> {
        let fault = losing_turn.filter(|turn| turn.cause.is_fault()).cloned();
        (self.keep)(PlayedGame { case, row: *row, fault })
    }
}
