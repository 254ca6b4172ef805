//! The optimiser: Adam, with weight decay.

use crate::bot::network::inputs::ROWS;
use crate::bot::network::model::{MAX_WEIGHT, TABLE_LEN};
use crate::bot::vector::UNITS;

const MOMENTUM: f32 = 0.9;
/// The table's learning rate, relative to the heads'.
const TABLE_BOOST: f32 = 2.7;
/// Pulls weights towards zero.
const DECAY: f32 = 1e-3;

pub struct Adam {
    /// The running means of each gradient and of its square.
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: f32,
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self { means: vec![0.0; weights], squares: vec![0.0; weights], steps: 0.0 }
    }

    /// Takes one step, and clears the gradient.
    #[inline(always)]
    pub fn descend(&mut self, weights: &mut [f32], gradient: &mut [f32], rate: f32) {
        self.steps += 1.0;
        let memory = (1.0 - 1.0 / self.steps).min(0.998);
        let (decay, limit) = (1.0 - rate * DECAY, f32::from(MAX_WEIGHT));
        // Adam would move a rare row as fast as a common one. With the table's mean under its
        // divisor, rare rows stay small instead of filling with noise, and so they pack better.
        let typical =
            self.squares[..TABLE_LEN].iter().step_by(UNITS + 1).sum::<f32>() / ROWS as f32;
        let table = (0..TABLE_LEN, rate * TABLE_BOOST, typical);
        for (part, rate, floor) in [table, (TABLE_LEN..weights.len(), rate, 0.0)] {
            let moments = self.means[part.clone()].iter_mut().zip(&mut self.squares[part.clone()]);
            let weights = weights[part.clone()].iter_mut().zip(&mut gradient[part]);
            for ((weight, gradient), (mean, square)) in weights.zip(moments) {
                // The tiny terms keep unused rows' values from becoming denormal, which is slow.
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * *gradient + 1e-20;
                *square = memory * *square + (1.0 - memory) * *gradient * *gradient + 1e-14;
                let step = rate * *mean / (*square + floor).sqrt();
                *weight = (*weight * decay - step).clamp(-limit, limit);
                *gradient = 0.0;
            }
        }
    }
}
