//! Minimises the cross-entropy between the student's preferences and the judge's. It is convex,
//! so a few of Newton's steps solve it.

use super::dataset::{Dataset, Example, EXAMPLES_PER_TASK};
use super::limits::{free_features, Limits};
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use crate::lab::common::bounds::Bounds;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

/// Keeps the weights of rare features small, and of features that count the same.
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
    /// The first and second derivatives of the mean loss at those weights.
    gradient: DVector<f64>,
    curvature: DMatrix<f64>,
}

/// A fit without one of its features.
pub struct Removal {
    pub feature: usize,
    pub fit: Fit,
    loss_rise: f64,
}

/// The mean loss and its derivatives.
struct LossDerivatives {
    loss: f64,
    gradient: DVector<f64>,
    curvature: DMatrix<f64>,
}

impl Fit {
    /// The held weights keep their proportions to each other. The limits of the others are ignored.
    pub fn new(dataset: &Dataset, limits: &Limits, near: Option<&Self>) -> Self {
        let basis = basis(limits);
        let near =
            near.map_or(DVector::zeros(FEATURE_COUNT), |fit| DVector::from_row_slice(&fit.weights));
        let mut weights = &basis * basis.tr_mul(&near);
        let mut slope = LossDerivatives::at(dataset, &weights);
        let mut stride = 1.0;
        for _ in 0..MAX_STEPS {
            let step = &basis * inverse(&slope.curvature, &basis) * basis.tr_mul(&slope.gradient);
            if step.dot(&slope.gradient) < TOLERANCE {
                break;
            }
            let next = &weights - step * stride;
            let next_slope = LossDerivatives::at(dataset, &next);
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
    pub fn without(&self, feature: usize, limits: &Limits) -> Removal {
        let covariance = self.covariance(limits);
        let pull = self.weights[feature] / covariance[(feature, feature)];
        let mut weights =
            to_array(&(DVector::from_row_slice(&self.weights) - covariance.column(feature) * pull));
        weights[feature] = 0.0;
        let loss_rise = self.weights[feature] * pull / 2.0;
        Removal { feature, fit: Self { weights, ..self.clone() }, loss_rise }
    }

    /// Backward elimination: holds the features that are only noise at 0, the least worthy first.
    pub fn prune(mut self, dataset: &Dataset, limits: &mut Limits) -> Self {
        while let Some(removal) = self.cheapest_removal(limits) {
            let is_noise = removal.loss_rise < LEAST_WORTH;
            if !is_noise {
                break;
            }
            limits[removal.feature] = Bounds::only(0.0);
            self = removal.fit;
        }
        Self::new(dataset, limits, Some(&self))
    }

    /// Among the features whose weights may become 0.
    fn cheapest_removal(&self, limits: &Limits) -> Option<Removal> {
        let mut features = free_features(limits);
        features.retain(|&feature| limits[feature].contains(0.0));
        let removals = features.into_iter().map(|feature| self.without(feature, limits));
        removals.min_by(|a, b| a.loss_rise.total_cmp(&b.loss_rise))
    }

    /// What the weights become with one more feature, by one of Newton's steps (the score test).
    pub fn with(&self, feature: usize, limits: &Limits) -> Weights {
        let mut limits = *limits;
        limits[feature] = Bounds::OPEN;
        let step = self.covariance(&limits) * &self.gradient;
        to_array(&(DVector::from_row_slice(&self.weights) - step))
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
    for (feature, bounds) in limits.iter().enumerate() {
        if bounds.is_one_value() {
            held[feature] = bounds.low;
        } else {
            let mut column = DVector::zeros(FEATURE_COUNT);
            column[feature] = 1.0;
            columns.push(column);
        }
    }
    if let Some(direction) = held.try_normalize(0.0) {
        columns.push(direction);
    }
    DMatrix::from_fn(FEATURE_COUNT, columns.len(), |row, column| columns[column][row])
}

/// The inverse of the curvature within a basis.
fn inverse(curvature: &DMatrix<f64>, basis: &DMatrix<f64>) -> DMatrix<f64> {
    basis.tr_mul(&(curvature * basis)).cholesky().expect("the ridge makes it positive").inverse()
}

pub(super) fn to_array(weights: &DVector<f64>) -> Weights {
    std::array::from_fn(|feature| weights[feature])
}

impl LossDerivatives {
    fn at(dataset: &Dataset, weights: &DVector<f64>) -> Self {
        let array = to_array(weights);
        let parts: Vec<Self> = dataset
            .examples
            .par_chunks(EXAMPLES_PER_TASK)
            .map(|part| Self::sum(part, &array))
            .collect();
        let count = dataset.examples.len() as f64;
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
    fn sum(examples: &[Example], weights: &Weights) -> Self {
        let mut loss = 0.0;
        let mut gradient = DVector::zeros(FEATURE_COUNT);
        let mut deviations = Vec::new();
        for example in examples {
            let choices = example.choices(weights);
            loss += example.cross_entropy(&choices);
            let mut mean = [0.0; FEATURE_COUNT];
            for (index, counts) in example.counts.iter().enumerate() {
                let choice = choices[index];
                let preference = f64::from(example.preferences[index]);
                for feature in 0..FEATURE_COUNT {
                    mean[feature] += choice * f64::from(counts[feature]);
                    gradient[feature] += (choice - preference) * f64::from(counts[feature]);
                }
            }
            for (counts, &choice) in example.counts.iter().zip(&choices) {
                if choice > UNLIKELY {
                    let root = choice.sqrt();
                    let deviation =
                        |feature: usize| root * (f64::from(counts[feature]) - mean[feature]);
                    deviations.extend((0..FEATURE_COUNT).map(deviation));
                }
            }
        }
        let deviations =
            DMatrix::from_vec(FEATURE_COUNT, deviations.len() / FEATURE_COUNT, deviations);
        Self { loss, gradient, curvature: &deviations * deviations.transpose() }
    }
}
