//! Reviews the turns of one game.

use super::set_guess::SetGuess;
use super::turn::TurnReview;
use crate::bot::moves::Moves;
use crate::game::{Block, BlockSet, Pit, Placement};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::count;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Case, StartPosition};
use crate::lab::measure::judge::{Judge, JudgeSource};
use crate::lab::study::replay::{Replay, Step};
use anyhow::Result;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Only this many of a game's last turns get their luck measured, and their details in a page.
pub const THOROUGH_TURNS: usize = 5000;
const TURNS_PER_TASK: usize = 20;

pub struct Review {
    pub has_network: bool,
    /// The log odds of a loss in a game that has just begun.
    pub calm: f64,
    pub set: Option<BlockSet>,
    /// The sets that the blocks fit too, if the file names none.
    pub rival_sets: Vec<BlockSet>,
    pub turns: Vec<TurnReview>,
}

/// One judge and one set of blocks for a whole game, so that its turns can be compared.
pub struct Reviewer<'a> {
    replay: &'a Replay,
    source: &'a JudgeSource,
    guess: SetGuess,
    /// The moves of each of the replay's blocks.
    moves: Vec<Moves>,
}

impl<'a> Reviewer<'a> {
    pub fn new(replay: &'a Replay, source: &'a JudgeSource) -> Self {
        let moves_of = |block: &Block| Moves::new(source.player.isa, replay.size().floor, block);
        let moves = replay.blocks.iter().map(moves_of).collect();
        Self { replay, source, guess: SetGuess::of(replay, &source.player), moves }
    }

    pub fn set(&self) -> Option<&BlockSet> {
        self.guess.set.as_ref()
    }

    /// The set, unless only some of its blocks come.
    pub fn whole_set(&self) -> Option<BlockSet> {
        let is_whole =
            |set: &BlockSet| set.blocks(self.replay.size()).len() == self.guess.blocks.len();
        self.guess.set.clone().filter(is_whole)
    }

    /// The case of the game, and a turn of it as a start for others.
    pub fn position(&self, turn: usize) -> Result<(Case, StartPosition)> {
        self.replay.position(turn, self.whole_set())
    }

    pub fn judge(&self) -> Judge {
        self.source.judge(self.replay.size(), self.set(), self.guess.blocks.clone())
    }

    /// `None` if the file lacks the turn's block.
    pub fn moves(&self, index: usize) -> Option<&Moves> {
        self.replay.turn(index)?;
        Some(&self.moves[self.replay.steps[index].block])
    }

    pub fn turn(&self, index: usize) -> TurnReview {
        let step = &self.replay.steps[index];
        TurnReview::with_luck(&mut self.judge(), step, self.moves(index))
    }

    /// The review of another answer to a turn.
    pub fn other_answer(&self, index: usize, placement: Result<Placement, Loss>) -> TurnReview {
        let mut step = self.replay.steps[index].clone();
        step.placement = placement.ok();
        step.is_doubtful = false;
        step.loss = match (placement, step.result()) {
            (Err(cause), _) => Some(cause),
            (Ok(_), None) => Some(Loss::Overflow),
            (Ok(_), Some(_)) => None,
        };
        TurnReview::new(&mut self.judge(), &step, self.moves(index))
    }

    pub fn game(&self, monitor: &dyn Monitor) -> Review {
        let all = self.replay.steps.len();
        let done = AtomicUsize::new(0);
        let review_turn = |judge: &mut Judge, (index, step): (usize, &Step)| {
            let done = done.fetch_add(1, Relaxed);
            if done.is_multiple_of(TURNS_PER_TASK) {
                let status = format!("reviewing {} turns", count(all as u64));
                monitor.progress(done as f64 / all as f64, status);
            }
            if all - index <= THOROUGH_TURNS {
                TurnReview::with_luck(judge, step, self.moves(index))
            } else {
                TurnReview::new(judge, step, self.moves(index))
            }
        };
        let steps = self.replay.steps.par_iter().enumerate().with_min_len(TURNS_PER_TASK);
        self.review_of(steps.map_init(|| self.judge(), review_turn).collect())
    }

    /// The review that some turns make. With none, it still says how the game is judged.
    pub fn review_of(&self, turns: Vec<TurnReview>) -> Review {
        let mut judge = self.judge();
        let costs = judge.outlook(&Pit::empty(self.replay.size()));
        let mean = costs.iter().flatten().sum::<f64>() / costs.len().max(1) as f64;
        Review {
            has_network: judge.has_network(),
            calm: judge.log_odds(mean.max(f64::MIN_POSITIVE)),
            set: self.guess.set.clone(),
            rival_sets: self.guess.rivals.clone(),
            turns,
        }
    }
}
