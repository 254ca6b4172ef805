//! Reviews the turns of one game.

use super::mark::{self, Kind, Mark};
use super::turn::{self, TurnReview};
use crate::bot::moves::Moves;
use crate::bot::settings::Settings;
use crate::game::{Block, BlockSet, Pit, Placement};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::{count, figure, rarity};
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Case, StartPosition};
use crate::lab::measure::judge::Judge;
use crate::lab::study::replay::{Replay, Step};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Arc;

/// So many of a game's last turns get their luck measured, and their details in a page.
pub const THOROUGH_TURNS: usize = 5000;
const TURNS_PER_TASK: usize = 50;
/// A block that multiplies the risk by 2 to this power is bad luck.
const BAD_LUCK: f64 = 1.5;

pub struct Review {
    pub has_network: bool,
    /// The log odds of a game that has just begun.
    pub calm: f64,
    pub turns: Vec<TurnReview>,
}

/// One judge and one set of blocks for a whole game, so that its turns can be compared.
pub struct Reviewer<'a> {
    replay: &'a Replay,
    settings: &'a Settings,
    pub set: Option<BlockSet>,
    /// The moves of each block that may come, and of each of the replay's blocks.
    blocks: Vec<Arc<Moves>>,
    moves: Vec<Moves>,
}

impl<'a> Reviewer<'a> {
    /// If the file names no set, it is the one that our bot would believe in at the end.
    pub fn new(replay: &'a Replay, settings: &'a Settings) -> Self {
        let size = replay.size();
        let prepare = |block: &Block| Moves::new(settings.isa, size.floor, block);
        let moves = replay.blocks.iter().map(prepare).collect();
        if let Some(set) = &replay.set {
            let blocks = set.blocks(size).iter().map(prepare).map(Arc::new).collect();
            return Self { replay, settings, set: Some(set.clone()), blocks, moves };
        }
        let mut agent = settings.clone().into_agent();
        for turn in (0..replay.steps.len()).filter_map(|index| replay.turn(index)) {
            agent.observe(turn);
        }
        let set = agent.believed_set().cloned();
        Self { replay, settings, set, blocks: agent.next_blocks(), moves }
    }

    /// The set, unless only some of its blocks come.
    pub fn whole_set(&self) -> Option<BlockSet> {
        self.set.clone().filter(|set| set.blocks(self.replay.size()).len() == self.blocks.len())
    }

    /// The case of the game, and a turn of it as a start for others.
    pub fn position(&self, turn: usize) -> anyhow::Result<(Case, StartPosition)> {
        self.replay.position(turn, self.whole_set())
    }

    pub fn judge(&self) -> Judge {
        Judge::new(self.settings, self.replay.size(), self.set.as_ref(), self.blocks.clone())
    }

    /// `None` if the file lacks the turn's block.
    pub fn moves(&self, index: usize) -> Option<&Moves> {
        self.replay.turn(index).map(|_| &self.moves[self.replay.steps[index].block])
    }

    pub fn turn(&self, index: usize) -> TurnReview {
        turn::review(&mut self.judge(), &self.replay.steps[index], self.moves(index), true)
    }

    /// The review of another answer to a turn.
    pub fn other_answer(&self, index: usize, placement: Result<Placement, Loss>) -> TurnReview {
        let step = Step {
            placement: placement.ok(),
            is_doubtful: false,
            ..self.replay.steps[index].clone()
        };
        let loss = placement.err().or(step.result().is_none().then_some(Loss::Overflow));
        turn::review(&mut self.judge(), &Step { loss, ..step }, self.moves(index), false)
    }

    pub fn game(&self, monitor: &dyn Monitor) -> Review {
        let all = self.replay.steps.len();
        let done = AtomicUsize::new(0);
        let steps = self.replay.steps.par_iter().enumerate().with_min_len(TURNS_PER_TASK);
        let turns = steps.map_init(
            || self.judge(),
            |judge, (index, step)| {
                let done = done.fetch_add(1, Relaxed);
                if done.is_multiple_of(TURNS_PER_TASK) {
                    let status = format!("reviewing {} turns", count(all as u64));
                    monitor.progress(done as f64 / all as f64, status);
                }
                turn::review(judge, step, self.moves(index), all - index <= THOROUGH_TURNS)
            },
        );
        self.review_of(turns.collect())
    }

    pub fn review_of(&self, turns: Vec<TurnReview>) -> Review {
        let mut judge = self.judge();
        let first =
            self.moves(0).map(|moves| judge.rank(&Pit::empty(self.replay.size()), moves, None));
        let calm = first.and_then(|ranking| Some(ranking.grades.first()?.log_odds)).unwrap_or(0.0);
        Review { has_network: judge.has_network(), calm, turns }
    }
}

impl TurnReview {
    pub fn is_unlucky(&self) -> bool {
        let matters = self.risk.is_none_or(|risk| risk >= mark::STAKES[0]);
        matters && self.luck.is_some_and(|luck| luck <= -BAD_LUCK)
    }

    /// The turn in a sentence or two.
    pub fn comment(&self) -> String {
        let best = match (self.alternatives.first().map(|it| it.placement.mv), self.best_ahead) {
            (Some(first), Some(ahead)) => {
                format!(" Best is {first} at first sight, and {ahead} one block further ahead.")
            }
            (Some(first), None) => format!(" Best is {first}."),
            (None, _) => String::new(),
        };
        let mut text = match (self.mark, self.kind) {
            (verdict, Some(kind @ Kind::Loss(_))) => format!("A {verdict}: it {kind}.{best}"),
            (verdict, Some(kind)) => {
                let article = if verdict == Mark::Inaccuracy { "An" } else { "A" };
                format!("{article} {verdict}: it {kind}{}.{best}", self.times(self.error))
            }
            (Mark::Unknown, _) => {
                format!("The move is not known, or may have been meant for another turn.{best}")
            }
            (Mark::Forced, _) => "Every move overflows.".into(),
            (Mark::Best, _) if self.best_ahead.is_none() => "The best move.".into(),
            (Mark::Best, _) => "The best move, as one block of look-ahead shows.".into(),
            _ if self.error < 1.0 => format!("A good move.{best}"),
            _ => {
                let reason = self.risk.map_or("the stack stays low".into(), |risk| {
                    format!("the risk is only {}", rarity(risk))
                });
                format!("Not the best move, but that matters little here: {reason}.{best}")
            }
        };
        if let Some(luck) = self.luck.filter(|_| self.is_unlucky()) {
            text += &format!(" The block is bad luck{}.", self.times(-luck));
        }
        text
    }

    fn times(&self, doublings: f64) -> String {
        let factor = doublings.exp2();
        match self.risk {
            Some(_) if factor < 1000.0 => {
                format!(" (odds of a loss × {factor:.*})", usize::from(factor < 10.0))
            }
            Some(_) => format!(" (odds of a loss × {})", figure(factor)),
            None => String::new(),
        }
    }
}
