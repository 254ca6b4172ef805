//! What a run of the arena is asked to play.

use super::{Case, Entrant, LosingTurn, StartPosition};
use crate::bot::settings::Settings;
use crate::lab::common::stats::{GameRow, Sprt};
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;

/// The most games of one run, which keeps a row of 32 bytes for each.
pub const MAX_GAMES: u64 = 20_000_000;

#[derive(Clone, Default)]
pub struct Arena<'a> {
    pub cases: Vec<Case>,
    /// All get the same seeds, and the others are compared with the first.
    pub entrants: Vec<Entrant<'a>>,
    /// The most games for each case and entrant.
    pub games: Option<u64>,
    /// The number of blocks that wins a game.
    pub turns: Option<u64>,
    /// The most blocks for each case and entrant.
    pub blocks: Option<u64>,
    /// The most time for the whole run.
    pub time: Option<Duration>,
    /// Ends the run once it has decided between the first two entrants.
    pub sprt: Option<Sprt>,
    pub seed: i64,
    pub save: Option<Saving>,
    /// Whether each tally keeps some whole lost games.
    pub keeps_games: bool,
    /// The judge that measures the luck of each draw, if that is wanted.
    pub luck_source: Option<Settings>,
    /// The position that the games of the one case start from, instead of an empty pit.
    pub start: Option<StartPosition>,
    pub store: Option<&'a dyn GameStore>,
}

/// Keeps the one entrant's games from run to run. Cases are given by their places.
pub trait GameStore: Sync {
    /// Whether a game need not be played again.
    fn has(&self, case: usize, number: u32) -> bool;

    /// Takes a game that has ended.
    fn add(&self, case: usize, game: &GameRow, losing_turn: Option<&LosingTurn>) -> Result<()>;
}

#[derive(Clone)]
pub struct Saving {
    pub folder: PathBuf,
    pub losses_only: bool,
}

impl Arena<'_> {
    /// The number of cases times the number of entrants.
    pub fn tally_count(&self) -> u64 {
        (self.cases.len() * self.entrants.len()) as u64
    }
}
