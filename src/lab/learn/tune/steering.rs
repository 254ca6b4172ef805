//! What the user allows each weight to become.

use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use crate::lab::learn::fit::{Fit, Lessons, Limits, FREE};

/// The length of weights that have no scale to keep.
pub const LENGTH: f64 = 10.0;

/// Features are given by their numbers.
#[derive(Debug, Default, serde::Serialize)]
pub struct Steering {
    /// If there are any, all others are held.
    pub only: Vec<usize>,
    /// At a value, or else where they start.
    pub held: Vec<(usize, Option<f64>)>,
    pub bounds: Vec<(usize, [f64; 2])>,
    /// Whether features that weigh 0 at the start stay out.
    pub keeps_zeros: bool,
}

impl Steering {
    /// A feature that has more than one hold or bound.
    pub fn contradiction(&self) -> Option<usize> {
        let features: Vec<usize> =
            self.held.iter().map(|it| it.0).chain(self.bounds.iter().map(|it| it.0)).collect();
        let twice = features.iter().enumerate().find(|(index, it)| features[..*index].contains(it));
        twice.map(|(_, &feature)| feature)
    }

    pub fn limits(&self, start: &Weights) -> Limits {
        let mut limits = [FREE; FEATURE_COUNT];
        for (feature, &weight) in start.iter().enumerate() {
            let is_left_out = !self.only.is_empty() || self.keeps_zeros && weight == 0.0;
            if is_left_out && !self.only.contains(&feature) {
                limits[feature] = [weight; 2];
            }
        }
        for &(feature, bounds) in &self.bounds {
            limits[feature] = bounds;
        }
        for &(feature, value) in &self.held {
            limits[feature] = [value.unwrap_or(start[feature]); 2];
        }
        limits
    }
}

pub fn free_features(limits: &Limits) -> Vec<usize> {
    (0..FEATURE_COUNT).filter(|&feature| limits[feature][0] < limits[feature][1]).collect()
}

pub fn clamp(weights: &Weights, limits: &Limits) -> Weights {
    std::array::from_fn(|feature| weights[feature].clamp(limits[feature][0], limits[feature][1]))
}

pub fn length(weights: &Weights) -> f64 {
    weights.iter().fold(0.0, |length: f64, &weight| length.hypot(weight))
}

/// A fit's weights on the scale of the `start`, and within the limits. One that passes its bound is
/// held there while the others are fitted again (the active set method). `None` if the fit wants the
/// held weights the other way round.
pub fn within_limits(
    fit: &Fit,
    lessons: &Lessons,
    mut limits: Limits,
    start: &Weights,
) -> Option<Weights> {
    let mut fit = fit.clone();
    loop {
        let fitted = fit.sharpened(lessons, &limits);
        let anchor =
            (0..FEATURE_COUNT).find(|&it| limits[it][0] == limits[it][1] && limits[it][0] != 0.0);
        let scale = match anchor {
            Some(feature) => limits[feature][0] / fitted[feature],
            None if length(start) > 0.0 => length(start) / length(&fitted),
            None => LENGTH / length(&fitted),
        };
        if !(scale > 0.0 && scale.is_finite()) {
            return None;
        }
        let weights = fitted.map(|weight| weight * scale);
        let clamped = clamp(&weights, &limits);
        let Some(feature) =
            free_features(&limits).into_iter().find(|&it| clamped[it] != weights[it])
        else {
            return Some(clamped);
        };
        limits[feature] = [clamped[feature]; 2];
        fit = Fit::new(lessons, &limits, Some(&fit));
    }
}
