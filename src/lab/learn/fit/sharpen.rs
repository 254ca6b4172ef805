//! From matching the judge's preferences to making the least error.
//!
//! The cross-entropy asks for the right odds of every move, but a player only makes its favourite.
//! So the fit ends with natural gradient descent on the expected error of the student's choice.

use super::lessons::{Lesson, Lessons, LESSONS_PER_TASK};
use super::newton::{to_array, Fit, Limits};
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use nalgebra::DVector;
use rayon::prelude::*;

const STEPS: usize = 20;
const RATE: f64 = 2.5;
/// The student chooses by a softmax that is so much sharper than the fitted one.
const SHARPNESS: f64 = 2.5;
/// An error counts a little more than in proportion, as risks multiply, and up to so many doublings.
const GROWTH: f64 = 0.4;
const WORST_ERROR: f64 = 3.0;

impl Fit {
    pub fn sharpened(&self, lessons: &Lessons, limits: &Limits) -> Weights {
        let covariance = self.covariance(limits);
        let mut weights = DVector::from_row_slice(&self.weights);
        for _ in 0..STEPS {
            let sharp = to_array(&(&weights * SHARPNESS));
            let parts: Vec<DVector<f64>> =
                lessons.0.par_chunks(LESSONS_PER_TASK).map(|it| gradient(it, &sharp)).collect();
            weights -= &covariance
                * parts.into_iter().sum::<DVector<f64>>()
                * (RATE / lessons.0.len() as f64);
            // Ever larger weights would always gain, and end in a gradient of zero.
            weights *= self.spread(&self.weights) / self.spread(&to_array(&weights));
        }
        to_array(&weights)
    }
}

/// The policy gradient: the covariance of the error with each feature, under the student's choices.
fn gradient(lessons: &[Lesson], weights: &Weights) -> DVector<f64> {
    let regret = |error: f32| (f64::from(error).min(WORST_ERROR) * GROWTH).exp_m1() / GROWTH;
    let mut gradient = [0.0; FEATURE_COUNT];
    for lesson in lessons {
        let choices = lesson.choices(weights);
        let likely = || (0..choices.len()).filter(|&index| choices[index] > 1e-4);
        let mean: f64 = likely().map(|index| choices[index] * regret(lesson.errors[index])).sum();
        for index in likely() {
            let pull = choices[index] * (regret(lesson.errors[index]) - mean);
            for (feature, sum) in gradient.iter_mut().enumerate() {
                *sum += pull * f64::from(lesson.counts[index][feature] - lesson.counts[0][feature]);
            }
        }
    }
    DVector::from_row_slice(&gradient)
}
