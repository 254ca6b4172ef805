//! Fits a model into a number of characters, and loses as little as it can.
//!
//! Each group of weights is rounded to multiples of its own grain: the less the group matters to
//! the loss, the coarser. Weights are fixed there one after another while the training goes on,
//! so that those still free make up for the rounding of the others.

use crate::bot::network::model::MAX_WEIGHT;
use crate::bot::network::packing::{pack, GROUP, ZEROS};
use serde::{Deserialize, Serialize};

/// For each group of weights, the logarithm of its grain.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rounding(Vec<u32>);

impl Rounding {
    /// To whole numbers.
    pub const FINEST: Self = Self(Vec::new());

    /// The finest rounding with which the weights pack into `characters`.
    pub fn to_fit(weights: &[f32], sensitivity: &[f32], characters: usize) -> Self {
        // A grain costs the loss its square times the sensitivity. Equal costs are the cheapest.
        let offsets: Vec<f32> = sensitivity
            .chunks(GROUP)
            .map(|group| -(group.iter().sum::<f32>() + 1e-12).log2() / 2.0)
            .collect();
        let with = |coarseness: f32| {
            Self(offsets.iter().map(|offset| ((coarseness + offset) as u32).min(ZEROS)).collect())
        };
        let (mut too_fine, mut fits) = (-32.0, 32.0);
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
            // Multiples of the golden ratio spread evenly over every row and unit.
            if (index as u32).wrapping_mul(0x9e37_79b9) <= limit {
                *weight = self.nearest(index, *weight);
            }
        }
    }

    fn nearest(&self, index: usize, weight: f32) -> f32 {
        let shift = self.0.get(index / GROUP).map_or(0, |&shift| shift.min(ZEROS));
        let (grain, most) = (f32::from(1_i16 << shift), f32::from(MAX_WEIGHT >> shift));
        (weight / grain).round_ties_even().clamp(-most, most) * grain
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::practice::random_stream;
    use rand::Rng;

    #[test]
    fn it_fits_the_characters_and_spends_them_on_the_sensitive_weights() {
        let random = &mut random_stream(1, 0);
        let mut weights: Vec<f32> = (0..6400).map(|_| random.random_range(-60.0..60.0)).collect();
        let sensitivity: Vec<f32> = (0..6400)
            .map(|i| random.random_range(0.5..1.5) * if i < 3200 { 100.0 } else { 1.0 })
            .collect();
        let rounding = Rounding::to_fit(&weights, &sensitivity, 1800);
        let rounded = rounding.round(&weights);
        assert!((1700..=1800).contains(&pack(&rounded).len()));
        let error = |i: usize| (weights[i] - f32::from(rounded[i])).abs();
        assert!((0..3200).map(error).sum::<f32>() * 5.0 < (3200..6400).map(error).sum());

        for (share, expected) in [(0.25, 1550..=1650), (1.0, 6400..=6400)] {
            rounding.fix(&mut weights, share);
            let fixed = weights.iter().zip(&rounded).filter(|&(&a, &b)| a == f32::from(b));
            assert!(expected.contains(&fixed.count()));
        }
    }
}
