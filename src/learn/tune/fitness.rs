//! How good a candidate's weights are: its blocks per loss at the cases' real heights, by splitting.

use crate::arena::{Case, Simulator};
use crate::bot::evaluator::heuristic::Weights;
use crate::bot::settings::Settings;
use crate::monitor::Monitor;
use crate::random::random_stream;
use crate::risk::{Danger, Splitting};

/// The blocks per loss of a candidate none of whose walkers lost.
pub const UNBEATEN: f64 = 1e140;

pub struct Fitness<'a> {
    simulators: Vec<Simulator>,
    player: Settings,
    walkers: u32,
    danger: Danger,
    /// Every candidate of a generation gets the same random numbers.
    seed: u64,
    monitor: &'a dyn Monitor,
}

impl<'a> Fitness<'a> {
    pub fn new(cases: &[Case], player: Settings, monitor: &'a dyn Monitor) -> Self {
        let simulators = cases.iter().map(Simulator::new).collect();
        Self { simulators, player, walkers: 1, danger: Danger::Shape, seed: 0, monitor }
    }

    pub fn prepare(&mut self, generation: u64, walkers: u32, seed: u64) {
        // With only one measure, the search would find the weights whose losses it overlooks.
        self.danger = [Danger::Shape, Danger::Volume][generation as usize % 2];
        self.walkers = walkers;
        self.seed = seed;
    }

    /// In each case.
    pub fn blocks_per_loss(&self, weights: &Weights) -> Vec<f64> {
        let mut player = self.player.clone();
        let mut results = Vec::new();
        for simulator in &self.simulators {
            let Case { size, set, .. } = &simulator.case;
            player.weights.set_weights(*size, set, *weights);
            let evaluator = &mut *player.evaluator(*size, Some(set));
            let mut guide = player.network(*size, Some(set));
            let random = &mut random_stream(self.seed, 0);
            let replica = Splitting::brief(*size, self.walkers, self.danger).greedy_replica(
                simulator,
                evaluator,
                guide.as_mut(),
                random,
                self.monitor,
                &mut |_| {},
            );
            results.push(replica.map_or(1.0, |replica| replica.loss_rate.recip().min(UNBEATEN)));
        }
        results
    }
}
