//! Minimises the cross-entropy between the student's preferences and the judge's. It is convex,
//! so a few of Newton's steps solve it.

use super::lessons::{Lesson, Lessons, LESSONS_PER_TASK};
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

/// For each weight, its least and its greatest value. Where they are equal, it is held.
pub type Limits = [[f64; 2]; FEATURE_COUNT];
pub const FREE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Keeps the weights of rare and of twin features small.
const RIDGE: f64 = 1e-4;
const MAX_STEPS: usize = 20;
/// The fit has converged when a step would gain less than this.
const TOLERANCE: f64 = 1e-5;
/// A feature is noise if the loss rises by less than this when the others make up for it. It is
/// small, as a feature that counts only in rare, high stacks can decide how long a player lasts.
const LEAST_WORTH: f64 = 5e-4;
/// Moves that the student likes less than this add nothing to the curvature.
const UNLIKELY: f64 = 1e-3;

#[derive(Clone)]
pub struct Fit {
    /// On the scale of the softmax.
    pub weights: Weights,
    /// Of the mean loss there.
    gradient: DVector<f64>,
    curvature: DMatrix<f64>,
}

/// The mean loss and its derivatives.
struct Slope {
    loss: f64,
    gradient: DVector<f64>,
    curvature: DMatrix<f64>,
}

impl Fit {
    /// The held weights keep their proportions to each other. The limits of the others are ignored.
    pub fn new(lessons: &Lessons, limits: &Limits, near: Option<&Self>) -> Self {
        let basis = basis(limits);
        let near =
            near.map_or(DVector::zeros(FEATURE_COUNT), |fit| DVector::from_row_slice(&fit.weights));
        let mut weights = &basis * basis.tr_mul(&near);
        let mut slope = Slope::at(lessons, &weights);
        let mut stride = 1.0;
        for _ in 0..MAX_STEPS {
            let step = &basis * inverse(&slope.curvature, &basis) * basis.tr_mul(&slope.gradient);
            if step.dot(&slope.gradient) < TOLERANCE {
                break;
            }
            let next = &weights - step * stride;
            let next_slope = Slope::at(lessons, &next);
            if next_slope.loss < slope.loss {
                weights = next;
                slope = next_slope;
                stride = 1.0;
            } else {
                stride /= 3.0;
            }
        }
        Self { weights: to_array(&weights), gradient: slope.gradient, curvature: slope.curvature }
    }

    /// What the others become without one feature, and how much the loss rises, both to second
    /// order (Hassibi and Stork's optimal brain surgeon).
    pub fn without(&self, feature: usize, limits: &Limits) -> (Self, f64) {
        let covariance = self.covariance(limits);
        let pull = self.weights[feature] / covariance[(feature, feature)];
        let mut weights =
            to_array(&(DVector::from_row_slice(&self.weights) - covariance.column(feature) * pull));
        weights[feature] = 0.0;
        (Self { weights, ..self.clone() }, self.weights[feature] * pull / 2.0)
    }

    /// Backward elimination: holds the features that are only noise at 0, the least worthy first.
    pub fn prune(mut self, lessons: &Lessons, limits: &mut Limits) -> Self {
        loop {
            let may_go = |&feature: &usize| {
                let [low, high] = limits[feature];
                low < high && (low..=high).contains(&0.0)
            };
            let trials = (0..FEATURE_COUNT).filter(may_go).map(|it| (it, self.without(it, limits)));
            match trials.min_by(|a, b| a.1 .1.total_cmp(&b.1 .1)) {
                Some((feature, (fit, rise))) if rise < LEAST_WORTH => {
                    limits[feature] = [0.0; 2];
                    self = fit;
                }
                _ => return Self::new(lessons, limits, Some(&self)),
            }
        }
    }

    /// What the weights become with one more feature, by one of Newton's steps (the score test).
    pub fn with(&self, feature: usize, limits: &Limits) -> Weights {
        let mut limits = *limits;
        limits[feature] = FREE;
        to_array(
            &(DVector::from_row_slice(&self.weights) - self.covariance(&limits) * &self.gradient),
        )
    }

    /// The inverse of the curvature, in the directions that the limits leave.
    pub(super) fn covariance(&self, limits: &Limits) -> DMatrix<f64> {
        let basis = basis(limits);
        &basis * inverse(&self.curvature, &basis) * basis.transpose()
    }

    /// How much some weights set the moves apart.
    pub(super) fn spread(&self, weights: &Weights) -> f64 {
        let weights = DVector::from_row_slice(weights);
        weights.dot(&(&self.curvature * &weights)).sqrt()
    }

    /// Directions in the `free` weights, each of which changes the student's moves about equally,
    /// and independently of the others. They are scaled for `weights`.
    pub fn axes(&self, free: &[usize], weights: &Weights) -> DMatrix<f64> {
        let basis = DMatrix::identity(FEATURE_COUNT, FEATURE_COUNT).select_columns(free);
        let root =
            inverse(&self.curvature, &basis).cholesky().expect("the ridge makes it positive").l();
        basis * root * (self.spread(weights) / self.spread(&self.weights).max(1e-9))
    }
}

/// Orthonormal directions in which the weights may move: one for each free weight, and one for the
/// held weights together, because only the proportions matter.
fn basis(limits: &Limits) -> DMatrix<f64> {
    let mut columns = Vec::new();
    let mut held = DVector::zeros(FEATURE_COUNT);
    for (feature, &[low, high]) in limits.iter().enumerate() {
        if low == high {
            held[feature] = low;
        } else {
            columns.push(DVector::from_fn(FEATURE_COUNT, |row, _| {
                f64::from(u8::from(row == feature))
            }));
        }
    }
    columns.extend(held.try_normalize(0.0));
    DMatrix::from_fn(FEATURE_COUNT, columns.len(), |row, column| columns[column][row])
}

/// The inverse of the curvature within a basis.
fn inverse(curvature: &DMatrix<f64>, basis: &DMatrix<f64>) -> DMatrix<f64> {
    basis.tr_mul(&(curvature * basis)).cholesky().expect("the ridge makes it positive").inverse()
}

pub(super) fn to_array(weights: &DVector<f64>) -> Weights {
    std::array::from_fn(|feature| weights[feature])
}

impl Slope {
    fn at(lessons: &Lessons, weights: &DVector<f64>) -> Self {
        let array = to_array(weights);
        let parts: Vec<Self> =
            lessons.0.par_chunks(LESSONS_PER_TASK).map(|it| Self::sum(it, &array)).collect();
        let count: f64 = lessons.0.len() as f64;
        let mut slope = Self {
            loss: RIDGE / 2.0 * weights.norm_squared(),
            gradient: weights * RIDGE,
            curvature: DMatrix::identity(FEATURE_COUNT, FEATURE_COUNT) * RIDGE,
        };
        for part in parts {
            slope.loss += part.loss / count;
            slope.gradient += part.gradient / count;
            slope.curvature += part.curvature / count;
        }
        slope
    }

    /// The gradient is the student's mean features less the judge's, and the curvature is the
    /// features' covariance under the student's preferences.
    fn sum(lessons: &[Lesson], weights: &Weights) -> Self {
        let mut loss = 0.0;
        let mut gradient = DVector::zeros(FEATURE_COUNT);
        let mut deviations = Vec::new();
        for lesson in lessons {
            let choices = lesson.choices(weights);
            loss += lesson.cross_entropy(&choices);
            let mut mean = [0.0; FEATURE_COUNT];
            for ((counts, choice), &preference) in
                lesson.counts.iter().zip(&choices).zip(&lesson.preferences)
            {
                for i in 0..FEATURE_COUNT {
                    mean[i] += choice * f64::from(counts[i]);
                    gradient[i] += (choice - f64::from(preference)) * f64::from(counts[i]);
                }
            }
            for (counts, choice) in
                lesson.counts.iter().zip(&choices).filter(|(_, &it)| it > UNLIKELY)
            {
                let root = choice.sqrt();
                deviations
                    .extend((0..FEATURE_COUNT).map(|i| root * (f64::from(counts[i]) - mean[i])));
            }
        }
        let deviations =
            DMatrix::from_vec(FEATURE_COUNT, deviations.len() / FEATURE_COUNT, deviations);
        Self { loss, gradient, curvature: &deviations * deviations.transpose() }
    }
}
