//! Quantisation-aware training: fits a model into a number of characters, and loses little by it.
//!
//! Each group of weights is rounded to multiples of its own step: the less the group matters to
//! the loss, the coarser. Weights are fixed there one after another while the training goes on,
//! so that those still free make up for the rounding of the others.

use crate::bot::evaluator::network::model::MAX_WEIGHT;
use crate::bot::evaluator::network::packing::{pack, GROUP, ZEROS};
use serde::{Deserialize, Serialize};

/// For each group of weights, the logarithm of its step.
#[derive(Clone, Serialize, Deserialize)]
pub struct Quantisation(Vec<u32>);

impl Quantisation {
    /// To whole numbers.
    pub const FINEST: Self = Self(Vec::new());

    /// The finest quantisation with which the weights pack into `characters`, given each
    /// group's sensitivity.
    pub fn to_fit(weights: &[f32], sensitivity: &[f32], characters: usize) -> Self {
        // Reverse water-filling: a group adds its step squared times its sensitivity to the loss,
        // and for a given number of bits the total is least when every group adds the same.
        let offsets: Vec<f32> =
            sensitivity.iter().map(|group| -(group + 1e-12).log2() / 2.0).collect();
        let with = |coarseness: f32| {
            Self(offsets.iter().map(|offset| ((coarseness + offset) as u32).min(ZEROS)).collect())
        };
        let mut too_fine = -32.0;
        let mut fits = 32.0;
        for _ in 0..13 {
            let middle = (too_fine + fits) / 2.0;
            if pack(&with(middle).round(weights)).len() <= characters {
                fits = middle;
            } else {
                too_fine = middle;
            }
        }
        with(fits)
    }

    /// Makes room for `count` new weights at `index`.
    pub fn insert(&mut self, index: usize, count: usize) {
        let at = self.0.len().min(index / GROUP);
        self.0.splice(at..at, vec![0; count / GROUP]);
    }

    pub fn round(&self, weights: &[f32]) -> Vec<i16> {
        weights
            .iter()
            .enumerate()
            .map(|(index, &weight)| self.nearest(index, weight) as i16)
            .collect()
    }

    /// Rounds a share of the weights in place. A larger share includes a smaller one.
    pub fn fix(&self, weights: &mut [f32], share: f64) {
        let limit = (share * f64::from(u32::MAX)) as u32;
        for (index, weight) in weights.iter_mut().enumerate() {
            // Multiples of the golden ratio spread evenly over every feature and unit.
            if (index as u32).wrapping_mul(0x9e37_79b9) <= limit {
                *weight = self.nearest(index, *weight);
            }
        }
    }

    fn nearest(&self, index: usize, weight: f32) -> f32 {
        let shift = self.0.get(index / GROUP).map_or(0, |&shift| shift.min(ZEROS));
        let step = f32::from(1_i16 << shift);
        let most = f32::from(MAX_WEIGHT >> shift);
        (weight / step).round_ties_even().clamp(-most, most) * step
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::common::random::random_stream;
    use rand::Rng;

    #[test]
    fn it_fits_the_characters_and_spends_them_on_the_sensitive_weights() {
        let random = &mut random_stream(1, 0);
        let mut weights: Vec<f32> = (0..6400).map(|_| random.random_range(-60.0..60.0)).collect();
        let sensitivity: Vec<f32> = (0..200)
            .map(|i| random.random_range(0.9..1.1) * if i < 100 { 3200.0 } else { 32.0 })
            .collect();
        let quantisation = Quantisation::to_fit(&weights, &sensitivity, 1800);
        let rounded = quantisation.round(&weights);
        assert!((1700..=1800).contains(&pack(&rounded).len()));
        let error = |i: usize| (weights[i] - f32::from(rounded[i])).abs();
        assert!((0..3200).map(error).sum::<f32>() * 5.0 < (3200..6400).map(error).sum());

        for (share, expected) in [(0.25, 1550..=1650), (1.0, 6400..=6400)] {
            quantisation.fix(&mut weights, share);
            let fixed = weights.iter().zip(&rounded).filter(|&(&a, &b)| a == f32::from(b));
            assert!(expected.contains(&fixed.count()));
        }
    }
}
