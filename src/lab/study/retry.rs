//! Plays on from a turn of a recorded game.

use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::{Arena, Case, StartPosition, Tallies};
use anyhow::{ensure, Result};

/// An arena as it was set up, and its results.
pub struct Played<'a> {
    pub arena: Arena<'a>,
    pub tallies: Tallies,
}

pub struct Retry<'a> {
    /// One game with the blocks that really came.
    pub real: Played<'a>,
    /// More games that share only the turn's own block, if more than one was asked for. The real
    /// blocks are known to be hard, so the chance to survive comes from these alone.
    pub fresh: Option<Played<'a>>,
}

impl<'a> Retry<'a> {
    /// The arena's `turns` count from the real game's first turn.
    pub fn run(
        arena: Arena<'a>,
        case: Case,
        mut start: StartPosition,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let turn = start.turns_before + 1;
        ensure!(
            arena.turns.is_none_or(|last| last >= turn),
            "a game is won before turn {turn}; give more --turns"
        );
        let turns = arena.turns.map(|last| last - start.turns_before);
        let from_there = Arena { turns, cases: vec![case], start: Some(start.clone()), ..arena };
        let real = Arena { games: Some(1), sprt: None, ..from_there.clone() };
        let real = Played { tallies: real.run(monitor)?, arena: real };
        if from_there.games == Some(1) {
            return Ok(Self { real, fresh: None });
        }
        start.blocks.truncate(1);
        let mut fresh = Arena { start: Some(start), ..from_there };
        fresh.cases[0].seed = None;
        Ok(Self { real, fresh: Some(Played { tallies: fresh.run(monitor)?, arena: fresh }) })
    }
}
