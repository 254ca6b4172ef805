//! The network in floating point, and one step of learning.
//!
//! Weights are laid out and scaled as in the quantised model, so quantising is just rounding.

mod gradient;
mod optimiser;

use super::actor::Sample;
use crate::bot::evaluator::network::model::{
    Width, BIAS_SCALE, NEURONS, OUTPUT_BIAS, OUTPUT_LAYER_LEN, OUTPUT_WEIGHTS,
};
use crate::bot::evaluator::network::packing::GROUP;
use crate::bot::evaluator::network::sigmoid;
use crate::bot::simd::{Isa, Job, Simd};
use crate::game::Floor;
use gradient::Gradient;
use optimiser::Optimiser;
use rand::Rng;

/// Limits the pull of a pit that is far riskier than predicted.
const STEEPEST_GRADIENT: f32 = -4.0;

pub fn random_embeddings(width: Width, random: &mut impl Rng) -> Vec<f32> {
    width.embeddings().map(|_| random.random_range(-8.0..8.0)).collect()
}

pub fn random_head(width: Width, random: &mut impl Rng) -> Vec<f32> {
    let mut head: Vec<f32> =
        (0..NEURONS * width.units()).map(|_| random.random_range(-200.0..200.0)).collect();
    head.extend((0..OUTPUT_LAYER_LEN).map(|i| match i {
        ..OUTPUT_WEIGHTS => 16.0,
        OUTPUT_WEIGHTS..OUTPUT_BIAS => random.random_range(-160.0..160.0),
        OUTPUT_BIAS => -3.0 / BIAS_SCALE,
        _ => 0.0,
    }));
    head
}

pub struct Descent {
    pub weights: Vec<f32>,
    gradient: Gradient,
    optimiser: Optimiser,
}

impl Descent {
    pub fn new(floor: Floor, width: Width, weights: Vec<f32>) -> Self {
        let gradient = Gradient::new(floor, width, weights.len());
        Self { optimiser: Optimiser::new(width, weights.len()), weights, gradient }
    }

    /// One step of gradient descent. The `rate` is 1 at most.
    pub fn learn(&mut self, batch: &[&Sample], rate: f32) {
        Isa::detect().run(DescentJob { descent: self, batch, rate });
    }

    /// How much each group of weights matters to the loss: the recent mean of its gradient's
    /// square.
    pub fn sensitivity(&self) -> Vec<f32> {
        self.optimiser.squares.chunks(GROUP).map(|group| group.iter().sum()).collect()
    }
}

/// Run as a job only so that the compiler vectorises it for the processor at hand.
struct DescentJob<'a> {
    descent: &'a mut Descent,
    batch: &'a [&'a Sample],
    rate: f32,
}

impl Job for DescentJob<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Descent { weights, gradient, optimiser } = self.descent;
        gradient.sums.fill(0.0);
        for sample in self.batch {
            gradient.add(weights, sample, |log_odds| loss_gradient(sample, log_odds));
        }
        optimiser.descend(weights, &gradient.sums, self.rate);
    }
}

/// The gradient of the Gamma deviance. It sums to zero where the prediction is the mean risk of the
/// pits that look alike; fitting logarithms would give their geometric mean, which hides rare
/// dangers.
fn loss_gradient(sample: &Sample, log_odds: f32) -> f32 {
    let risk = sigmoid(log_odds);
    // Safe pits count less, or the easy sets, with their huge range of risks, would shape the
    // embeddings.
    let safety = 4.0 + risk.ln().max(-14.0).powi(2);
    (1.0 - sample.risk / risk).max(STEEPEST_GRADIENT) * 100.0 / safety
}

#[cfg(test)]
mod tests;
