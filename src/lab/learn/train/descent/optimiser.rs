//! Turns gradients into steps: Adam's, which the matrices then orthogonalise, as Muon does.
//!
//! The units are strongly correlated, so a plain step goes almost wholly in a few directions. An
//! orthogonal one goes equally far in all, and finds the faint patterns too.

use crate::bot::evaluator::network::model::{Width, MAX_WEIGHT};
use nalgebra::DMatrix;
use std::ops::Range;

const MOMENTUM: f32 = 0.9;
/// The largest steps of the embeddings, of a head's matrix and of its output layer, in quantised
/// units.
const EMBEDDING_RATE: f32 = 0.17;
const HIDDEN_RATE: f32 = 0.85;
const OUTPUT_RATE: f32 = 0.4;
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
        let rate = rate * (self.steps / 30.0).min(1.0);
        let width = self.width;
        // Adam would move a rare feature as fast as a common one. With the embeddings' mean under
        // its divisor, rare features stay small instead of filling with noise.
        let embeddings = &self.squares[width.embeddings()];
        let typical = embeddings.iter().sum::<f32>() / embeddings.len() as f32;
        let mut step = self.adam_step(gradient, width.embeddings(), typical);
        orthogonalise(&mut step, width.units(), EMBEDDING_RATE);
        for head in (0..).take_while(|&head| width.head(head).start < weights.len()) {
            let output = width.output_layer(head);
            let mut hidden = self.adam_step(gradient, width.head(head).start..output.start, 0.0);
            orthogonalise(&mut hidden, width.units(), HIDDEN_RATE);
            step.extend(hidden);
            let output_step = self.adam_step(gradient, output, 0.0);
            step.extend(output_step.iter().map(|step| step * OUTPUT_RATE));
        }
        let decay = 1.0 - rate * DECAY;
        let limit = f32::from(MAX_WEIGHT);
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
            // The tiny terms keep unused features' values from becoming denormal, which is slow.
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * gradient + 1e-16;
            *square = memory * *square + (1.0 - memory) * gradient * gradient + 1e-14;
        }
    }

    /// Adam's step for a part of the weights, with Nesterov's momentum.
    #[inline(always)]
    fn adam_step(&self, gradient: &[f32], part: Range<usize>, floor: f32) -> Vec<f32> {
        let mut step = vec![0.0; part.len()];
        for (step, i) in step.iter_mut().zip(part) {
            let ahead = MOMENTUM * self.means[i] + (1.0 - MOMENTUM) * gradient[i];
            *step = ahead / (self.squares[i] + floor).sqrt();
        }
        step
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
    if is_tall {
        matrix = matrix.transpose();
    }
    values.copy_from_slice(matrix.as_slice());
}
