//! The pilot run: a few games that show how fast the players are, and about how long they last.

use crate::lab::measure::arena::{Case, Tally};
use std::time::Duration;

/// The most games of a pilot, for each case and player.
pub const PILOT_GAMES: u64 = 100;
/// From this many losses on, a count is a better guess than the height of the stack.
const SOME_LOSSES: u64 = 3;
/// The height of a usual stack, and how many turns that guess counts for.
const USUAL_STACK: f64 = 3.0;
const USUAL_TURNS: f64 = 20.0;
/// What the referee adds to each answer, and the time of a player that has not answered yet.
const OVERHEAD: Duration = Duration::from_micros(3);
const UNKNOWN_TIME: Duration = Duration::from_secs(1);

/// The pilot of one case.
pub struct Pilot {
    pub case: Case,
    /// Each player's games.
    pub tallies: Vec<Tally>,
}

impl Pilot {
    /// Takes each player's games of a later count, which are numbered from 1 again.
    pub fn add_games(&mut self, later: Vec<Tally>) {
        for (tally, mut later) in self.tallies.iter_mut().zip(later) {
            for row in &mut later.rows {
                row.number += PILOT_GAMES as u32;
            }
            tally.merge(later);
        }
    }

    /// The slowest player's mean time for a move.
    pub fn move_time(&self) -> Duration {
        let times = self.tallies.iter().map(|tally| tally.answers.mean().unwrap_or(UNKNOWN_TIME));
        times.max().unwrap_or(UNKNOWN_TIME) + OVERHEAD
    }

    /// Whether every player was seen to lose at least once in this many blocks.
    pub fn all_lose_within(&self, blocks: u64) -> bool {
        let loses =
            |tally: &Tally| tally.losses() >= SOME_LOSSES && tally.blocks < blocks * tally.losses();
        self.tallies.iter().all(loses)
    }

    pub fn has_faults(&self) -> bool {
        self.tallies.iter().any(|tally| !tally.faults.is_empty())
    }

    /// A rough guess at each player's blocks per loss. It steers the run, and is never reported.
    pub fn lengths(&self) -> Vec<f64> {
        self.tallies.iter().map(|tally| self.length(tally)).collect()
    }

    fn length(&self, tally: &Tally) -> f64 {
        let blocks = tally.blocks.max(1) as f64;
        if tally.losses() >= SOME_LOSSES {
            return blocks / tally.losses() as f64;
        }
        self.length_under_rim(tally, self.case.size.height)
            .max(blocks / (tally.losses() + 1) as f64)
    }

    /// The players' guessed losses per block, added up.
    pub fn risk(&self) -> f64 {
        self.lengths().iter().map(|length| length.recip()).sum()
    }

    /// A guess at the weakest player's blocks per loss under another rim.
    pub fn shortest_under_rim(&self, height: usize) -> f64 {
        let lengths = self.tallies.iter().map(|tally| self.length_under_rim(tally, height));
        lengths.fold(f64::INFINITY, f64::min)
    }

    /// The chance that a stack reaches a height falls exponentially: the faster, the lower the stack is
    /// on average, and the more room the floor has. The two numbers are fitted to counted games.
    fn length_under_rim(&self, tally: &Tally, height: usize) -> f64 {
        let turns = (tally.blocks + tally.losses()) as f64;
        let cells = self.case.size.floor.cells() as f64;
        let stacks = tally.solid_cells as f64 / cells;
        let mean_stack = (stacks + USUAL_STACK * USUAL_TURNS) / (turns + USUAL_TURNS);
        (1.8 + 0.55 * cells.ln() * height as f64 / mean_stack).min(60.0).exp()
    }
}
