//! One case of a training run, with the dangerous pits that the model gets into there.

use crate::bot::evaluator::heuristic::Heuristic;
use crate::bot::evaluator::network::model::Model;
use crate::bot::evaluator::network::Network;
use crate::bot::simd::Isa;
use crate::game::Pit;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::Random;
use crate::lab::measure::arena::{Case, Simulator};
use crate::lab::measure::risk::{Danger, Direct, Replica, Splitting};
use rand::seq::IndexedRandom;
use rand::Rng;
use std::ops::RangeInclusive;
use std::sync::Arc;

const WALKERS: u32 = 4;
/// The walkers of one replica are close kin, and show few of the ways to lose. So the starts are a
/// sample of each of the latest replicas.
const STARTS_PER_REPLICA: usize = 2000;
const MOST_STARTS: usize = 40 * STARTS_PER_REPLICA;

pub struct Task {
    pub simulator: Simulator,
    pub head: usize,
    pub heights: RangeInclusive<usize>,
    pub heuristic: Heuristic,
    /// Where episodes begin. Splitting spreads its walkers evenly over all degrees of danger, so
    /// these show the ways in which the model really comes to lose, however rare.
    pub starts: Vec<Pit>,
    /// Whether some episodes begin in a pit that a careless player left.
    pub has_sloppy_starts: bool,
}

impl Task {
    pub fn case(&self) -> &Case {
        &self.simulator.case
    }

    pub fn network(&self, model: &Arc<Model>) -> Network {
        Network::new(model.clone(), self.head, self.heuristic.clone(), Isa::detect())
    }

    /// Runs a small replica of the risk estimator. Some pits of its walkers join the starts.
    pub fn explore(
        &mut self,
        model: &Arc<Model>,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Option<Replica> {
        let mut pits = Vec::new();
        let mut player = self.network(model);
        let mut network = self.network(model);
        let keep = &mut |pit: &Pit| pits.push(*pit);
        let danger = if random.random() { Danger::Shape } else { Danger::Wells };
        let replica = Direct::new(&self.simulator, &mut player, 0).replica(
            Splitting::brief(self.case().size, WALKERS, danger),
            Some(&mut network),
            random,
            monitor,
            keep,
        )?;
        self.starts.extend(pits.choose_multiple(random, STARTS_PER_REPLICA));
        self.starts.drain(..self.starts.len().saturating_sub(MOST_STARTS));
        Some(replica)
    }
}
