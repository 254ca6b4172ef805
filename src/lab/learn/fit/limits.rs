//! The values that a fit or a search may give to the weights.

use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use crate::lab::common::bounds::Bounds;

/// The bounds of each weight. A weight whose bounds leave it one value is held.
pub type Limits = [Bounds; FEATURE_COUNT];

pub fn free_features(limits: &Limits) -> Vec<usize> {
    (0..FEATURE_COUNT).filter(|&feature| limits[feature].low < limits[feature].high).collect()
}

pub fn clamp(weights: &Weights, limits: &Limits) -> Weights {
    std::array::from_fn(|feature| limits[feature].clamp(weights[feature]))
}

/// The Euclidean length, which is the weights' scale.
pub fn length(weights: &Weights) -> f64 {
    weights.iter().fold(0.0, |length: f64, &weight| length.hypot(weight))
}
