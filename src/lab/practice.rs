//! Greedy games with no referee and a known set, for the tuner and the trainer.
//!
//! Blocks come from another generator than the referee's, so no arena seed is ever practised on.

use super::case::Case;
use super::interrupt;
use super::stats::Survival;
use crate::bot::heuristic::Moves;
use crate::bot::judge::{Judge, Scratch};
use crate::bot::vector::Isa;
use crate::game::{Pit, Size};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use smallvec::SmallVec;
use std::time::{Duration, Instant};

/// An independent generator for each `stream` of a seed.
pub fn random_stream(seed: u64, stream: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(seed).random::<u64>().wrapping_add(stream))
}

pub struct Practice {
    /// May be lowered or raised: the blocks stay those of the case.
    pub size: Size,
    pub blocks: Vec<Moves>,
}

impl Practice {
    pub fn new(case: &Case) -> Self {
        let moves = |block| Moves::new(Isa::detect(), case.size.floor, block);
        Self { size: case.size, blocks: case.blocks.iter().map(moves).collect() }
    }

    /// For each block, the cost of its best reply in a pit.
    pub fn best_replies(
        &self,
        judge: &Judge,
        pit: &Pit,
        scratch: &mut Scratch,
    ) -> SmallVec<[f64; 64]> {
        let best = |moves| {
            judge.replies(pit, moves, scratch).first().map_or(judge.loss(), |best| best.cost)
        };
        self.blocks.iter().map(best).collect()
    }

    /// Plays game after game, until `is_over` says so for the number of turns played.
    pub fn play(
        &self,
        judge: &Judge,
        mut random: Pcg64Mcg,
        is_over: impl Fn(u64) -> bool,
    ) -> Survival {
        let (mut total, mut scratch) = (Survival::default(), Scratch::default());
        let (mut pit, mut blocks) = (Pit::empty(self.size), 0);
        for _ in (0..).take_while(|&turn| !is_over(turn) && !interrupt::requested()) {
            let moves = self.blocks.choose(&mut random).expect("a case has blocks");
            if let Some(best) = judge.greedy(&pit, moves, &mut scratch) {
                pit.place(&moves.placements[best.placement]);
                blocks += 1;
            } else {
                total += Survival::of_game(blocks, true);
                (pit, blocks) = (Pit::empty(self.size), 0);
            }
        }
        total += Survival::of_game(blocks, false);
        total
    }

    /// Plays on all cores for some time.
    pub fn measure(&self, judge: &Judge, seed: u64, time: Duration) -> Survival {
        let streams = (0..rayon::current_num_threads() as u64).into_par_iter();
        let play = |stream| {
            let start = Instant::now();
            self.play(judge, random_stream(seed, stream), |turn| {
                turn % 64 == 63 && start.elapsed() >= time
            })
        };
        streams.map(play).sum()
    }
}
