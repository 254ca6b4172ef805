//! The network in floating point, and one step of learning.
//!
//! Weights are laid out and scaled as in the quantised model, so quantising is just rounding.

mod gradient;
mod optimiser;

use super::actor::Sample;
use crate::bot::network::model::{sigmoid, Width, BIAS_STEP, OUTPUTS, OUTPUT_BIAS, TAIL_LEN};
use crate::bot::vector::{Isa, Job, Simd, NEURONS};
use crate::game::Floor;
use gradient::Gradient;
use optimiser::Optimiser;
use rand::Rng;

/// Limits the pull of a pit that is far riskier than predicted.
const STEEPEST_SLOPE: f32 = -4.0;

pub fn random_table(width: Width, random: &mut impl Rng) -> Vec<f32> {
    width.table().map(|_| random.random_range(-8.0..8.0)).collect()
}

pub fn random_head(width: Width, random: &mut impl Rng) -> Vec<f32> {
    let mut head: Vec<f32> =
        (0..NEURONS * width.units()).map(|_| random.random_range(-200.0..200.0)).collect();
    head.extend((0..TAIL_LEN).map(|i| match i {
        ..OUTPUTS => 16.0,
        OUTPUTS..OUTPUT_BIAS => random.random_range(-160.0..160.0),
        OUTPUT_BIAS => -3.0 / BIAS_STEP,
        _ => 0.0,
    }));
    head
}

pub struct Learner {
    pub weights: Vec<f32>,
    gradient: Gradient,
    optimiser: Optimiser,
}

impl Learner {
    pub fn new(floor: Floor, width: Width, weights: Vec<f32>) -> Self {
        let gradient = Gradient::new(floor, width, weights.len());
        Self { optimiser: Optimiser::new(width, weights.len()), weights, gradient }
    }

    /// One step of gradient descent. The `rate` is 1 at most.
    pub fn learn(&mut self, batch: &[&Sample], rate: f32) {
        Isa::detect().run(Step { learner: self, batch, rate });
    }

    /// How much each weight matters to the loss: the recent mean of its gradient's square.
    pub fn sensitivity(&self) -> &[f32] {
        &self.optimiser.squares
    }
}

/// Run as a job only so that the compiler vectorises it for the processor at hand.
struct Step<'a> {
    learner: &'a mut Learner,
    batch: &'a [&'a Sample],
    rate: f32,
}

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Learner { weights, gradient, optimiser } = self.learner;
        gradient.sums.fill(0.0);
        for sample in self.batch {
            gradient.add(weights, sample, |log_odds| slope(sample, log_odds));
        }
        optimiser.descend(weights, &gradient.sums, self.rate);
    }
}

/// The loss's slope. It sums to zero where the prediction is the mean risk of the pits that look
/// alike; fitting logarithms would give their geometric mean, which hides rare dangers.
fn slope(sample: &Sample, log_odds: f32) -> f32 {
    let risk = sigmoid(log_odds);
    // Safe pits count less, or the easy sets, with their huge range of risks, would shape the table.
    (1.0 - sample.risk / risk).max(STEEPEST_SLOPE) * 100.0 / (4.0 + risk.ln().powi(2))
}

#[cfg(test)]
mod tests;
