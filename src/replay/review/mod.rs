//! Reviews a game: was each turn lucky, and was its move sound?

mod analyst;
mod conclusion;
mod verdict;

pub use analyst::TurnReview;
pub use conclusion::{Blame, Conclusion, Totals};
pub use verdict::{Kind, Verdict};

use super::Replay;
use crate::bot::moves::Moves;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::game::BlockSet;
use crate::monitor::Monitor;
use crate::text::{count, figure};
use analyst::Analyst;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Arc;

/// So many of a game's last turns get a thorough review.
pub const THOROUGH_TURNS: usize = 5000;
const TURNS_PER_TASK: usize = 50;
/// A block that multiplies the risk by 2 to this power is bad luck.
const BAD_LUCK: f64 = 1.5;

pub struct Review {
    pub has_network: bool,
    pub turns: Vec<TurnReview>,
}

/// One evaluator and one set of blocks for a whole game, so that its turns can be compared.
pub struct Reviewer<'a> {
    replay: &'a Replay,
    settings: &'a Settings,
    set: Option<BlockSet>,
    blocks: Vec<Arc<Moves>>,
}

impl<'a> Reviewer<'a> {
    /// If the file names no set, it is the one that our bot would believe in at the end.
    pub fn new(replay: &'a Replay, settings: &'a Settings) -> Self {
        let size = replay.steps[0].pit.size();
        if let Some(set) = &replay.set {
            let blocks = set
                .blocks(size)
                .iter()
                .map(|block| Moves::new(Isa::detect(), size.floor, block).into())
                .collect();
            return Self { replay, settings, set: Some(set.clone()), blocks };
        }
        let mut agent = settings.clone().into_agent();
        for turn in (0..replay.steps.len()).filter_map(|index| replay.turn(index)) {
            agent.observe(turn);
        }
        Self { replay, settings, set: agent.believed_set().cloned(), blocks: agent.next_blocks() }
    }

    pub fn turn(&self, index: usize) -> TurnReview {
        self.review(&mut self.analyst(), index, true)
    }

    pub fn game(&self, monitor: &dyn Monitor) -> Review {
        let all = self.replay.steps.len();
        let done = AtomicUsize::new(0);
        let indices = (0..all).into_par_iter().with_min_len(TURNS_PER_TASK);
        let turns = indices.map_init(
            || self.analyst(),
            |analyst, index| {
                let done = done.fetch_add(1, Relaxed);
                if done.is_multiple_of(TURNS_PER_TASK) {
                    monitor.progress(
                        done as f64 / all as f64,
                        format!("reviewing {} turns", count(all as u64)),
                    );
                }
                self.review(analyst, index, all - index <= THOROUGH_TURNS)
            },
        );
        let has_network =
            self.settings.network(self.replay.steps[0].pit.size(), self.set.as_ref()).is_some();
        Review { has_network, turns: turns.collect() }
    }

    fn analyst(&self) -> Analyst<'_> {
        Analyst::new(
            self.settings,
            self.replay.steps[0].pit.size(),
            self.set.as_ref(),
            &self.blocks,
        )
    }

    fn review(&self, analyst: &mut Analyst, index: usize, thorough: bool) -> TurnReview {
        analyst.review(
            &self.replay.steps[index],
            self.replay.turn(index).map(|turn| turn.block),
            thorough,
        )
    }
}

impl TurnReview {
    pub fn is_unlucky(&self) -> bool {
        self.luck.is_some_and(|luck| luck <= -BAD_LUCK)
    }

    /// The turn in a sentence or two.
    pub fn comment(&self) -> String {
        let best = self
            .alternatives
            .first()
            .map_or(String::new(), |best| format!(" Best is {}.", best.placement.mv));
        let mut text = match (self.verdict, self.kind) {
            (verdict, Some(kind @ Kind::Loss(_))) => format!("A {verdict}: it {kind}.{best}"),
            (verdict, Some(kind)) => {
                let article = if verdict == Verdict::Inaccuracy { "An" } else { "A" };
                format!("{article} {verdict}: it {kind}{}.{best}", self.times(self.error))
            }
            (Verdict::Unknown, _) => format!("The move is not known.{best}"),
            (Verdict::Forced, _) => "Every move overflows.".into(),
            (Verdict::Best, _) => "The best move.".into(),
            _ => "A good move.".into(),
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
