//! A bot plays on from some pits, and the judge grades each move.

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

/// The turns that are played on from each start, in a search for better parameters. Short rollouts
/// share most of their luck, so that small steps show.
const SHORT_ROLLOUT: usize = 10;
/// The same in a comparison. Much of the trouble that a bot makes for itself grows slowly, and with
/// short rollouts a bot that builds towers is graded above one that outlasts it.
pub(super) const LONG_ROLLOUT: usize = 100;
/// A loss within this many turns of a start is put down to that pit, which may be hopeless.
const GRACE_TURNS: usize = 25;
/// The greatest error that a move can have, so that no single one decides.
const WORST_ERROR: f64 = 4.0;
/// After this many faults a bot is asked no more, and each further turn counts as the worst.
const MAX_FAULTS: usize = 3;

/// What one bot made of its turns.
#[derive(Default)]
pub struct GradedMoves {
    /// For each turn, in doublings of the odds of a loss.
    pub errors: Vec<f64>,
    /// The sum of the risks that the moves left.
    pub risk: f64,
    /// The rollouts that it lost, other than by their starts.
    pub losses: u64,
    /// Its crashes, timeouts and illegal answers.
    pub faults: Vec<Fault>,
}

impl GradedMoves {
    pub fn mean_error(&self) -> f64 {
        self.errors.iter().sum::<f64>() / self.errors.len().max(1) as f64
    }
}

pub struct GradedPlay<'a> {
    sampler: &'a Sampler<'a>,
    /// With none, the bot plays whole games from an empty pit.
    starts: &'a [Pit],
    /// The turns that are played on from each start.
    rollout: usize,
    judge: Judge,
    contestant: Box<dyn Contestant>,
    /// How many more turns the bot gets before it is started afresh.
    turns_left: u64,
    random: Random,
    /// `None` before the first turn, and after a loss.
    game: Option<Game>,
    /// How many turns that game has lasted.
    age: usize,
    pub moves: GradedMoves,
}

impl<'a> GradedPlay<'a> {
    /// The same seed gives the same starts and blocks.
    pub fn new(
        sampler: &'a Sampler,
        starts: &'a [Pit],
        rollout: usize,
        entrant: &Entrant,
        seed: u64,
    ) -> Self {
        Self {
            sampler,
            starts,
            rollout,
            judge: sampler.judge(),
            contestant: entrant.contestant(),
            turns_left: 0,
            random: random_stream(seed, 0),
            game: None,
            age: 0,
            moves: GradedMoves::default(),
        }
    }

    /// Plays some more turns, or fewer if the monitor stops it.
    pub fn play(&mut self, turns: usize, monitor: &dyn Monitor) -> Result<()> {
        for _ in 0..turns {
            if monitor.should_stop() {
                break;
            }
            if self.moves.faults.len() >= MAX_FAULTS {
                self.moves.errors.push(WORST_ERROR);
            } else {
                self.play_turn(monitor)?;
            }
        }
        Ok(())
    }

    fn play_turn(&mut self, monitor: &dyn Monitor) -> Result<()> {
        let case = self.sampler.case();
        // Both are drawn every turn, so that the blocks do not depend on the moves.
        let start = self.starts.choose(&mut self.random).copied();
        let block = self.random.random_range(0..case.blocks.len());
        let must_start = match start {
            Some(_) => self.moves.errors.len().is_multiple_of(self.rollout),
            None => self.turns_left == 0,
        };
        let mut game = match self.game.take() {
            Some(game) if !must_start => game,
            _ => {
                self.age = 0;
                Game::from_pit(start.unwrap_or(Pit::empty(case.size)))
            }
        };
        self.age += 1;
        if self.turns_left == 0 {
            self.contestant.start_game()?;
            self.turns_left = TURNS_TO_WIN;
        }
        self.turns_left -= 1;
        let pit = *game.pit();
        let turn = Turn { pit: &pit, block: &case.blocks[block] };
        let Some(reply) = self.contestant.answer(turn, monitor)? else { return Ok(()) };
        self.grade(turn, block, &reply);
        if reply.play(&mut game, turn.block).is_ok() {
            self.game = Some(game);
            return Ok(());
        }
        self.moves.losses += u64::from(self.age > GRACE_TURNS);
        if start.is_none() {
            self.turns_left = 0;
        }
        Ok(())
    }

    fn grade(&mut self, turn: Turn, block: usize, reply: &Reply) {
        let numbers = reply.numbers(turn.block);
        let placement = match numbers.and_then(|numbers| referee::placement(turn, numbers)) {
            Ok(placement) => placement,
            Err(cause) => {
                let number = self.moves.errors.len() as u64 + 1;
                let stderr = self.contestant.fault_stderr();
                self.moves.faults.push(Fault::new(number, cause, reply, turn, stderr));
                self.moves.errors.push(WORST_ERROR);
                self.turns_left = 0;
                return;
            }
        };
        let moves = &self.sampler.simulator.blocks[block];
        let ranking = self.judge.rank(turn.pit, moves, moves.index_of(&placement));
        let played = ranking.of(placement.mv);
        self.moves.risk += played.and_then(|played| played.risk).unwrap_or(1.0);
        self.moves.errors.push(match (ranking.grades.first(), played) {
            (Some(best), Some(played)) => (played.log_odds - best.log_odds).min(WORST_ERROR),
            (Some(_), None) => WORST_ERROR,
            (None, _) => 0.0,
        });
    }
}

/// Grades a number of turns, in short rollouts.
pub fn grade_briefly(
    sampler: &Sampler,
    starts: &[Pit],
    entrant: &Entrant,
    turns: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<GradedMoves> {
    let mut play = GradedPlay::new(sampler, starts, SHORT_ROLLOUT, entrant, seed);
    play.play(turns, monitor)?;
    Ok(play.moves)
}
