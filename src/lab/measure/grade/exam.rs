//! One bot plays some turns, and the judge marks each move.

use super::sampler::Sampler;
use crate::game::{Game, Pit, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::{random_stream, Random};
use crate::lab::measure::arena::referee::{self, TURNS_TO_WIN};
use crate::lab::measure::arena::{Contestant, Entrant, Fault, Reply};
use crate::lab::measure::judge::Judge;
use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::Rng;

/// A bot plays so many turns on from each start. Single moves would not show the trouble that it
/// makes for itself, and in whole games two bots soon have nothing in common.
pub const ROLLOUT: usize = 10;
/// No move counts as more doublings of the odds of a loss than this, so that no single one decides.
const WORST_ERROR: f64 = 4.0;
/// After so many faults the bot is asked no more, and each further turn counts as the worst.
const MAX_FAULTS: usize = 3;

/// What a bot made of its turns.
#[derive(Default)]
pub struct Marks {
    /// For each turn, in doublings of the odds of a loss.
    pub errors: Vec<f64>,
    /// The sum of the risks that the moves left.
    pub risk: f64,
    /// Its crashes, timeouts and illegal answers.
    pub faults: Vec<Fault>,
}

impl Marks {
    pub fn mean_error(&self) -> f64 {
        self.errors.iter().sum::<f64>() / self.errors.len().max(1) as f64
    }
}

pub struct Exam<'a> {
    sampler: &'a Sampler<'a>,
    /// With none, it plays whole games from an empty pit.
    starts: &'a [Pit],
    judge: Judge,
    contestant: Box<dyn Contestant>,
    random: Random,
    /// `None` before the first turn, and after a loss.
    game: Option<Game>,
    /// How many more turns the bot gets before it is started afresh.
    turns_left: u64,
    pub marks: Marks,
}

impl<'a> Exam<'a> {
    /// The same seed gives every bot the same starts and blocks.
    pub fn new(sampler: &'a Sampler, starts: &'a [Pit], entrant: &Entrant, seed: u64) -> Self {
        Self {
            sampler,
            starts,
            judge: sampler.judge(),
            contestant: entrant.contestant(),
            random: random_stream(seed, 0),
            game: None,
            turns_left: 0,
            marks: Marks::default(),
        }
    }

    /// Plays so many more turns, or fewer if the monitor stops it.
    pub fn play(&mut self, turns: usize, monitor: &dyn Monitor) -> Result<&Marks> {
        let end = self.marks.errors.len() + turns;
        while self.marks.errors.len() < end && !monitor.should_stop() {
            match self.marks.faults.len() {
                MAX_FAULTS => self.marks.errors.push(WORST_ERROR),
                _ => self.play_turn(monitor)?,
            }
        }
        Ok(&self.marks)
    }

    fn play_turn(&mut self, monitor: &dyn Monitor) -> Result<()> {
        let case = self.sampler.case();
        // Drawn every turn, so that all bots get the same blocks.
        let start = self.starts.choose(&mut self.random).copied();
        let block = self.random.random_range(0..case.blocks.len());
        if self.turns_left == 0 {
            self.contestant.start_game()?;
            self.turns_left = TURNS_TO_WIN;
            self.game = None;
        }
        let goes_on = start.is_none() || !self.marks.errors.len().is_multiple_of(ROLLOUT);
        let fresh = Game::from_pit(start.unwrap_or(Pit::empty(case.size)));
        let mut game = self.game.take().filter(|_| goes_on).unwrap_or(fresh);
        let pit = *game.pit();
        let turn = Turn { pit: &pit, block: &case.blocks[block] };
        let Some(reply) = self.contestant.answer(turn, monitor)? else { return Ok(()) };
        let is_legal = self.mark(turn, block, &reply);
        self.game = reply.play(&mut game, turn.block).is_ok().then_some(game);
        let must_restart = !is_legal || self.game.is_none() && start.is_none();
        self.turns_left = if must_restart { 0 } else { self.turns_left - 1 };
        Ok(())
    }

    /// Returns whether the answer was a legal move.
    fn mark(&mut self, turn: Turn, block: usize, reply: &Reply) -> bool {
        let Self { marks, judge, contestant, .. } = self;
        let placement = match reply.numbers(turn.block).and_then(|it| referee::placement(turn, it))
        {
            Ok(placement) => placement,
            Err(cause) => {
                let number = marks.errors.len() as u64 + 1;
                marks.faults.push(Fault::new(
                    number,
                    cause,
                    reply,
                    turn,
                    contestant.fault_stderr(),
                ));
                marks.errors.push(WORST_ERROR);
                return false;
            }
        };
        let moves = &self.sampler.simulator.blocks[block];
        let ranking = judge.rank(turn.pit, moves, moves.index_of(&placement));
        let played = ranking.of(placement.mv);
        marks.risk += played.and_then(|played| played.risk).unwrap_or(1.0);
        marks.errors.push(match (ranking.grades.first(), played) {
            (Some(best), Some(played)) => (played.log_odds - best.log_odds).min(WORST_ERROR),
            (Some(_), None) => WORST_ERROR,
            (None, _) => 0.0,
        });
        true
    }
}
