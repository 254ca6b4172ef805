//! Bots answer the same turns, and the judge grades each move.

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

/// The turns that are played on from each start. Single moves would not show the trouble that a bot
/// makes for itself.
pub const ROLLOUT: usize = 10;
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
    /// Its crashes, timeouts and illegal answers.
    pub faults: Vec<Fault>,
}

impl GradedMoves {
    pub fn mean_error(&self) -> f64 {
        self.errors.iter().sum::<f64>() / self.errors.len().max(1) as f64
    }
}

struct GradedBot {
    contestant: Box<dyn Contestant>,
    /// How many more turns it gets before it is started afresh.
    turns_left: u64,
    moves: GradedMoves,
}

/// Every bot answers every turn, and they take turns at making the move that counts. So all are
/// graded in the same pits, and where they agree they do not differ by chance.
pub struct GradedPlay<'a> {
    sampler: &'a Sampler<'a>,
    /// With none, one bot plays whole games from an empty pit.
    starts: &'a [Pit],
    judge: Judge,
    bots: Vec<GradedBot>,
    random: Random,
    /// `None` before the first turn, and after a loss.
    game: Option<Game>,
    turns: usize,
}

impl<'a> GradedPlay<'a> {
    /// The same seed gives the same starts and blocks.
    pub fn new(sampler: &'a Sampler, starts: &'a [Pit], entrants: &[Entrant], seed: u64) -> Self {
        let mut bots = Vec::new();
        for entrant in entrants {
            let contestant = entrant.contestant();
            bots.push(GradedBot { contestant, turns_left: 0, moves: GradedMoves::default() });
        }
        let random = random_stream(seed, 0);
        Self { sampler, starts, judge: sampler.judge(), bots, random, game: None, turns: 0 }
    }

    /// Plays some more turns, or fewer if the monitor stops it.
    pub fn play(&mut self, turns: usize, monitor: &dyn Monitor) -> Result<()> {
        for _ in 0..turns {
            if monitor.should_stop() {
                break;
            }
            self.play_turn(monitor)?;
            self.turns += 1;
        }
        Ok(())
    }

    /// Each bot's.
    pub fn into_moves(self) -> Vec<GradedMoves> {
        self.bots.into_iter().map(|bot| bot.moves).collect()
    }

    fn play_turn(&mut self, monitor: &dyn Monitor) -> Result<()> {
        let case = self.sampler.case();
        // Both are drawn every turn, so that the blocks do not depend on the moves.
        let start = self.starts.choose(&mut self.random).copied();
        let block = self.random.random_range(0..case.blocks.len());
        let must_start = match start {
            Some(_) => self.turns.is_multiple_of(ROLLOUT),
            None => self.bots[0].turns_left == 0,
        };
        let mut game = match self.game.take() {
            Some(game) if !must_start => game,
            _ => Game::from_pit(start.unwrap_or(Pit::empty(case.size))),
        };
        let pit = *game.pit();
        let turn = Turn { pit: &pit, block: &case.blocks[block] };
        let mover = self.turns % self.bots.len();
        let mut goes_on = false;
        for index in 0..self.bots.len() {
            let Some(reply) = self.bots[index].answer(turn, monitor)? else { continue };
            self.grade(index, turn, block, &reply);
            if index == mover {
                goes_on = reply.play(&mut game, turn.block).is_ok();
            }
        }
        if goes_on {
            self.game = Some(game);
        } else if start.is_none() {
            self.bots[0].turns_left = 0;
        }
        Ok(())
    }

    fn grade(&mut self, bot: usize, turn: Turn, block: usize, reply: &Reply) {
        let bot = &mut self.bots[bot];
        let numbers = reply.numbers(turn.block);
        let placement = match numbers.and_then(|numbers| referee::placement(turn, numbers)) {
            Ok(placement) => placement,
            Err(cause) => {
                let stderr = bot.contestant.fault_stderr();
                let fault = Fault::new(self.turns as u64 + 1, cause, reply, turn, stderr);
                bot.moves.faults.push(fault);
                bot.moves.errors.push(WORST_ERROR);
                bot.turns_left = 0;
                return;
            }
        };
        let moves = &self.sampler.simulator.blocks[block];
        let ranking = self.judge.rank(turn.pit, moves, moves.index_of(&placement));
        let played = ranking.of(placement.mv);
        bot.moves.risk += played.and_then(|played| played.risk).unwrap_or(1.0);
        bot.moves.errors.push(match (ranking.grades.first(), played) {
            (Some(best), Some(played)) => (played.log_odds - best.log_odds).min(WORST_ERROR),
            (Some(_), None) => WORST_ERROR,
            (None, _) => 0.0,
        });
    }
}

impl GradedBot {
    /// `None` if the monitor stopped it, or if it is asked no more.
    fn answer(&mut self, turn: Turn, monitor: &dyn Monitor) -> Result<Option<Reply>> {
        if self.moves.faults.len() >= MAX_FAULTS {
            self.moves.errors.push(WORST_ERROR);
            return Ok(None);
        }
        if self.turns_left == 0 {
            self.contestant.start_game()?;
            self.turns_left = TURNS_TO_WIN;
        }
        self.turns_left -= 1;
        self.contestant.answer(turn, monitor)
    }
}

/// Grades one bot on its own.
pub fn grade_alone(
    sampler: &Sampler,
    starts: &[Pit],
    entrant: &Entrant,
    turns: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<GradedMoves> {
    let mut play = GradedPlay::new(sampler, starts, std::slice::from_ref(entrant), seed);
    play.play(turns, monitor)?;
    Ok(play.into_moves().remove(0))
}
