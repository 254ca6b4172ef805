//! From matching the judge's preferences to making the least error.
//!
//! The cross-entropy asks for the right odds of every move, but a player only makes its favourite.
//! So the fit ends with natural gradient descent on the expected error of the student's choice.

use super::dataset::{Dataset, Example, EXAMPLES_PER_TASK};
use super::newton::{to_array, Fit};
use super::Limits;
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use nalgebra::DVector;
use rayon::prelude::*;

const STEPS: usize = 20;
const RATE: f64 = 2.5;
/// How many times as sharp as the fitted softmax the student's choice is.
const SHARPNESS: f64 = 2.5;
/// An error counts a little more than in proportion, as risks multiply. This is the exponent's
/// rate.
const GROWTH: f64 = 0.4;
/// A larger error, in doublings of the odds of a loss, counts as this one.
const WORST_ERROR: f64 = 3.0;

impl Fit {
    pub fn sharpened(&self, dataset: &Dataset, limits: &Limits) -> Weights {
        let covariance = self.covariance(limits);
        let mut weights = DVector::from_row_slice(&self.weights);
        for _ in 0..STEPS {
            let sharp = to_array(&(&weights * SHARPNESS));
            let parts = dataset.examples.par_chunks(EXAMPLES_PER_TASK);
            let gradients: Vec<DVector<f64>> = parts.map(|part| gradient(part, &sharp)).collect();
            let sum: DVector<f64> = gradients.into_iter().sum();
            weights -= &covariance * sum * (RATE / dataset.examples.len() as f64);
            // Ever larger weights would always gain, and end in a gradient of zero.
            weights *= self.spread(&self.weights) / self.spread(&to_array(&weights));
        }
        to_array(&weights)
    }
}

/// The policy gradient: the covariance of the error with each feature, under the student's choices.
fn gradient(examples: &[Example], weights: &Weights) -> DVector<f64> {
    let regret = |error: f32| (f64::from(error).min(WORST_ERROR) * GROWTH).exp_m1() / GROWTH;
    let mut gradient = [0.0; FEATURE_COUNT];
    for example in examples {
        let choices = example.choices(weights);
        let likely = || (0..choices.len()).filter(|&index| choices[index] > 1e-4);
        let mean: f64 = likely().map(|index| choices[index] * regret(example.errors[index])).sum();
        for index in likely() {
            let pull = choices[index] * (regret(example.errors[index]) - mean);
            for (feature, sum) in gradient.iter_mut().enumerate() {
                *sum +=
                    pull * f64::from(example.counts[index][feature] - example.counts[0][feature]);
            }
        }
    }
    DVector::from_row_slice(&gradient)
}
