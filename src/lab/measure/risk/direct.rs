//! Moves walkers by an evaluator alone.

use super::splitting::{Policy, Replica, Splitting, Walker};
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::Network;
use crate::bot::evaluator::{Candidate, Evaluator};
use crate::bot::ranking::best_move;
use crate::bot::search::{Buffers, Search};
use crate::game::Pit;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::Random;
use crate::lab::measure::arena::Simulator;
use anyhow::Result;
use std::time::Instant;

/// Plays by an evaluator, with no referee and a known set. It is the fast way, for learning.
pub struct Direct<'a> {
    simulator: &'a Simulator,
    evaluator: &'a mut dyn Evaluator,
    depth: usize,
    buffers: Buffers,
    candidates: Vec<Candidate>,
}

impl<'a> Direct<'a> {
    pub fn new(simulator: &'a Simulator, evaluator: &'a mut dyn Evaluator, depth: usize) -> Self {
        Self { simulator, evaluator, depth, buffers: Buffers::default(), candidates: Vec::new() }
    }

    /// Runs [`Splitting::replica`] with this policy.
    pub fn replica(
        &mut self,
        splitting: Splitting,
        network: Option<&mut Network>,
        random: &mut Random,
        monitor: &dyn Monitor,
        visit: &mut dyn FnMut(&Pit),
    ) -> Option<Replica> {
        let replica =
            splitting.replica(&self.simulator.case, self, network, random, monitor, visit);
        replica.expect("an evaluator cannot fail")
    }
}

impl Policy for Direct<'_> {
    type Past = ();

    fn play(&mut self, walker: &mut Walker<()>, block: usize) -> Result<bool> {
        let Self { simulator, evaluator, depth, buffers, candidates } = self;
        let pit = walker.game.pit();
        let moves = &simulator.blocks[block];
        let best = if *depth == 0 {
            best_move(*evaluator, pit, moves, candidates)
        } else {
            let clock = Instant::now();
            let limit = Limit::Depth(*depth);
            Search::new(*evaluator, &simulator.blocks, limit, &clock, buffers).run(pit, moves).best
        };
        let Some(best) = best else { return Ok(false) };
        Ok(walker.game.place(&moves.placements[best.placement]).is_some())
    }
}
