//! One case of a tuning run, with what both of its stages need: the opening, and the search.

use super::tuning::{ReplicaSpec, Tuning};
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use crate::lab::common::monitor::Monitor;
use crate::lab::learn::fit::Limits;
use crate::lab::measure::arena::{Case, Simulator};
use crate::lab::measure::grade::Sampler;
use nalgebra::DMatrix;

/// Without a fit, a new weight is noise while it is under this share of the largest.
const NOISE: f64 = 0.03;

pub struct CaseTuner<'a> {
    pub tuning: &'a Tuning,
    simulator: Simulator,
    /// `None` where no network covers the case.
    pub sampler: Option<Sampler<'a>>,
    /// The weights that the run began with.
    pub start: Weights,
    /// What the user allows.
    pub limits: Limits,
}

impl<'a> CaseTuner<'a> {
    pub fn new(tuning: &'a Tuning, case: &Case) -> Self {
        Self {
            tuning,
            simulator: Simulator::new(case),
            sampler: Sampler::new(&tuning.judge, case).ok(),
            start: tuning.start_of(case),
            limits: tuning.limits_of(case),
        }
    }

    pub fn case(&self) -> &Case {
        &self.simulator.case
    }

    /// Losses per block. `None` if it was stopped.
    pub fn loss_rate(
        &self,
        weights: &Weights,
        replica: ReplicaSpec,
        monitor: &dyn Monitor,
    ) -> Option<f64> {
        self.tuning.loss_rate(&self.simulator, weights, replica, monitor)
    }

    /// The weights as they are written to the file: each that was changed has three digits, and a
    /// new one that is only noise is left out.
    pub fn tidy(&self, weights: &Weights) -> Weights {
        let largest = weights.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
        let mut tidied = *weights;
        for (feature, weight) in tidied.iter_mut().enumerate() {
            if *weight == self.start[feature] {
                continue;
            }
            let is_new = self.start[feature] == 0.0;
            let is_noise = self.sampler.is_none() && is_new && weight.abs() < NOISE * largest;
            let rounded = if is_noise { 0.0 } else { three_digits(*weight) };
            // Adding 0 turns -0 into 0.
            *weight = self.limits[feature].clamp(rounded) + 0.0;
        }
        tidied
    }
}

/// Rounds to significant digits, so that no small value becomes 0.
fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// Directions of search that each vary one of the `free` features.
pub fn plain_axes(free: &[usize]) -> DMatrix<f64> {
    DMatrix::identity(FEATURE_COUNT, FEATURE_COUNT).select_columns(free)
}
