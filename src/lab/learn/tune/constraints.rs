//! What the user allows each weight to become.

use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use crate::lab::common::bounds::Bounds;
use crate::lab::learn::fit::{clamp, free_features, length, Dataset, Fit, Limits};

/// The length of weights that have no scale to keep.
pub const USUAL_LENGTH: f64 = 10.0;

/// Features are given by their numbers. Checkpoints store this as JSON, pairs and all.
#[derive(Debug, Default, serde::Serialize)]
pub struct Constraints {
    /// The features to tune. If there are any, all others are held.
    pub only: Vec<usize>,
    /// Each feature that is held: at a value, or else where it starts.
    pub held: Vec<(usize, Option<f64>)>,
    pub bounds: Vec<(usize, Bounds)>,
    /// Whether features that weigh 0 at the start stay out.
    pub keeps_zeros: bool,
}

impl Constraints {
    /// A feature that has more than one hold or bound.
    pub fn contradiction(&self) -> Option<usize> {
        let held = self.held.iter().map(|&(feature, _)| feature);
        let bounded = self.bounds.iter().map(|&(feature, _)| feature);
        let mut seen = Vec::new();
        for feature in held.chain(bounded) {
            if seen.contains(&feature) {
                return Some(feature);
            }
            seen.push(feature);
        }
        None
    }

    pub fn limits(&self, start: &Weights) -> Limits {
        let mut limits = [Bounds::OPEN; FEATURE_COUNT];
        for (feature, &weight) in start.iter().enumerate() {
            let is_left_out = !self.only.is_empty() || self.keeps_zeros && weight == 0.0;
            if is_left_out && !self.only.contains(&feature) {
                limits[feature] = Bounds::only(weight);
            }
        }
        for &(feature, bounds) in &self.bounds {
            limits[feature] = bounds;
        }
        for &(feature, value) in &self.held {
            limits[feature] = Bounds::only(value.unwrap_or(start[feature]));
        }
        limits
    }
}

/// A fit's weights on the scale of the `start`, and within the limits. One that passes its bound is
/// held there while the others are fitted again (the active set method). `None` if the fit wants
/// the held weights the other way round.
pub fn within_limits(
    fit: &Fit,
    dataset: &Dataset,
    mut limits: Limits,
    start: &Weights,
) -> Option<Weights> {
    let mut fit = fit.clone();
    loop {
        let fitted = fit.sharpened(dataset, &limits);
        // A weight that is held at a value other than 0 sets the scale.
        let anchor = limits.iter().position(|bounds| bounds.is_one_value() && bounds.low != 0.0);
        let scale = match anchor {
            Some(feature) => limits[feature].low / fitted[feature],
            None if length(start) > 0.0 => length(start) / length(&fitted),
            None => USUAL_LENGTH / length(&fitted),
        };
        if !(scale > 0.0 && scale.is_finite()) {
            return None;
        }
        let weights = fitted.map(|weight| weight * scale);
        let clamped = clamp(&weights, &limits);
        let passes_bound = |&feature: &usize| clamped[feature] != weights[feature];
        let Some(feature) = free_features(&limits).into_iter().find(passes_bound) else {
            return Some(clamped);
        };
        limits[feature] = Bounds::only(clamped[feature]);
        fit = Fit::new(dataset, &limits, Some(&fit));
    }
}
