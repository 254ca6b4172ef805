//! Turns gradients into steps: Adam's, which the matrices then orthogonalise, as Muon does.
//!
//! The units are strongly correlated, so a plain step goes almost wholly in a few directions. An
//! orthogonal one goes equally far in all, and finds the faint patterns too.

use crate::bot::network::model::{Width, MAX_WEIGHT};
use nalgebra::DMatrix;
use std::ops::Range;

const MOMENTUM: f32 = 0.9;
/// The largest steps of the table, of a head's matrix and of its tail, in quantised units.
const TABLE_RATE: f32 = 0.17;
const DENSE_RATE: f32 = 0.85;
const TAIL_RATE: f32 = 0.4;
/// Pulls weights towards zero.
const DECAY: f32 = 2e-4;

pub struct Optimiser {
    width: Width,
    /// The running means of each gradient and of its square.
    means: Vec<f32>,
    pub squares: Vec<f32>,
    steps: f32,
}

impl Optimiser {
    pub fn new(width: Width, weights: usize) -> Self {
        Self { width, means: vec![0.0; weights], squares: vec![0.0; weights], steps: 0.0 }
    }

    #[inline(always)]
    pub fn descend(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.remember(gradient);
        // The first means are too rough to trust with a full step.
        let (rate, width) = (rate * (self.steps / 30.0).min(1.0), self.width);
        // Adam would move a rare row as fast as a common one. With the table's mean under its
        // divisor, rare rows stay small instead of filling with noise.
        let table = &self.squares[width.table()];
        let typical = table.iter().sum::<f32>() / table.len() as f32;
        let mut step = self.adam_step(gradient, width.table(), typical);
        orthogonalise(&mut step, width.units(), TABLE_RATE);
        for head in (0..).take_while(|&head| width.head(head).start < weights.len()) {
            let tail = width.tail(head);
            let mut dense = self.adam_step(gradient, width.head(head).start..tail.start, 0.0);
            orthogonalise(&mut dense, width.units(), DENSE_RATE);
            step.extend(dense);
            step.extend(self.adam_step(gradient, tail, 0.0).iter().map(|step| step * TAIL_RATE));
        }
        let (decay, limit) = (1.0 - rate * DECAY, f32::from(MAX_WEIGHT));
        for (weight, step) in weights.iter_mut().zip(step) {
            *weight = (*weight * decay - rate * step).clamp(-limit, limit);
        }
    }

    #[inline(always)]
    fn remember(&mut self, gradient: &[f32]) {
        self.steps += 1.0;
        let memory = (1.0 - 1.0 / self.steps).min(0.998);
        for ((mean, square), gradient) in self.means.iter_mut().zip(&mut self.squares).zip(gradient)
        {
            // The tiny terms keep unused rows' values from becoming denormal, which is slow.
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * gradient + 1e-16;
            *square = memory * *square + (1.0 - memory) * gradient * gradient + 1e-14;
        }
    }

    /// With Nesterov's momentum.
    #[inline(always)]
    fn adam_step(&self, gradient: &[f32], part: Range<usize>, floor: f32) -> Vec<f32> {
        let moments = self.means[part.clone()].iter().zip(&self.squares[part.clone()]);
        let step = |((mean, square), gradient): ((&f32, &f32), &f32)| {
            (MOMENTUM * mean + (1.0 - MOMENTUM) * gradient) / (square + floor).sqrt()
        };
        moments.zip(&gradient[part]).map(step).collect()
    }
}

/// Makes a matrix's singular values about equal, and its root mean square about `size`. The
/// iteration and its coefficients are from Keller Jordan's Muon.
fn orthogonalise(values: &mut [f32], row_length: usize, size: f32) {
    let mut matrix = DMatrix::from_column_slice(row_length, values.len() / row_length, values);
    let is_tall = matrix.nrows() > matrix.ncols();
    if is_tall {
        matrix = matrix.transpose();
    }
    matrix /= matrix.norm() + 1e-12;
    for _ in 0..5 {
        let gram = &matrix * matrix.transpose();
        let mut factor = &gram * &gram * 2.0315 - gram * 4.775;
        factor.set_diagonal(&factor.diagonal().add_scalar(3.4445));
        matrix = factor * matrix;
    }
    matrix *= size * (matrix.ncols() as f32).sqrt();
    values.copy_from_slice(if is_tall { matrix.transpose() } else { matrix }.as_slice());
}
