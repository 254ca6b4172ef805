//! The network in floating point, and its gradient.
//!
//! Weights are laid out and scaled as in the quantised model, so quantising is just rounding.

mod adam;

use super::actor::Sample;
use crate::bot::network::inputs::{Inputs, Neighbours};
use crate::bot::network::model::*;
use crate::bot::vector::{Isa, Job, Simd, NEURONS, UNITS};
use crate::game::{Floor, MAX_CELLS, MAX_HEIGHT};
use adam::Adam;
use rand::Rng;
use smallvec::SmallVec;

/// Limits the pull of a pit that is far riskier than predicted.
const STEEPEST_SLOPE: f32 = -4.0;

type Row = [f32; UNITS];

pub fn random_table(random: &mut impl Rng) -> Vec<f32> {
    (0..TABLE_LEN).map(|_| random.random_range(-4.0..4.0)).collect()
}

pub fn random_head(random: &mut impl Rng) -> Vec<f32> {
    let weight = |i| match i {
        ..BIASES => random.random_range(-64.0..64.0),
        BIASES..OUTPUTS => 16.0,
        OUTPUTS..OUTPUT_BIAS => random.random_range(-24.0..24.0),
        OUTPUT_BIAS => -3.0 / OUTPUT_BIAS_STEP,
        _ => 0.0,
    };
    (0..HEAD_LEN).map(weight).collect()
}

pub struct Learner {
    pub weights: Vec<f32>,
    neighbours: Neighbours,
    gradient: Vec<f32>,
    adam: Adam,
}

impl Learner {
    pub fn new(floor: Floor, weights: Vec<f32>) -> Self {
        let (gradient, adam) = (vec![0.0; weights.len()], Adam::new(weights.len()));
        Self { weights, neighbours: Neighbours::new(floor), gradient, adam }
    }

    /// One step of gradient descent.
    pub fn learn(&mut self, batch: &[&Sample], rate: f32) {
        Isa::detect().run(Step { learner: self, batch, rate });
    }

    /// Returns the predicted log odds, and adds their gradient, times `slope(log odds)`.
    #[inline(always)]
    fn backpropagate(&mut self, sample: &Sample, slope: impl Fn(f32) -> f32) -> f32 {
        let inputs = Inputs::new(&sample.pit, &self.neighbours);
        let (table, heads) = self.weights.split_at(TABLE_LEN);
        let (table_gradient, head_gradients) = self.gradient.split_at_mut(TABLE_LEN);
        let (table, table_gradient) = (table.as_chunks().0, table_gradient.as_chunks_mut().0);
        let head = sample.head * HEAD_LEN..(sample.head + 1) * HEAD_LEN;

        let mut levels = SmallVec::<[Row; MAX_HEIGHT + 1]>::new();
        for y in 0..=inputs.layer_count() {
            levels.push(sum_rows([0.0; UNITS], table, &inputs.level(y)));
        }
        let mut groups = SmallVec::<[Group; MAX_CELLS + MAX_HEIGHT]>::new();
        for y in 0..inputs.layer_count() {
            groups.push(Group::new(y, &[inputs.layer(y)], &levels, table));
        }
        for cell in 0..inputs.column_count() {
            let (level, rows) = inputs.column(cell);
            groups.push(Group::new(level, &rows, &levels, table));
        }
        let mut pooled = [0.0; UNITS];
        for group in &groups {
            for (pooled, unit) in pooled.iter_mut().zip(&group.units) {
                *pooled += unit.clamp(0.0, CEILING.into());
            }
        }

        let (log_odds, pooled_gradient) =
            through_head(&pooled, &heads[head.clone()], &mut head_gradients[head], slope);

        let level_gradients = &mut levels;
        level_gradients.fill([0.0; UNITS]);
        for group in &groups {
            let mut gradient = pooled_gradient;
            for (gradient, &unit) in gradient.iter_mut().zip(&group.units) {
                *gradient = if (unit > 0.0) & (unit < CEILING.into()) { *gradient } else { 0.0 };
            }
            add_scaled(&mut level_gradients[group.level], &gradient, 1.0);
            for &row in &group.rows {
                add_scaled(&mut table_gradient[row], &gradient, 1.0);
            }
        }
        for (y, gradient) in level_gradients.iter().enumerate() {
            for row in inputs.level(y) {
                add_scaled(&mut table_gradient[row], gradient, 1.0);
            }
        }
        log_odds
    }
}

/// A layer or a column, with its units before they are clamped.
struct Group {
    level: usize,
    rows: SmallVec<[usize; 7]>,
    units: Row,
}

impl Group {
    #[inline(always)]
    fn new(level: usize, rows: &[usize], levels: &[Row], table: &[Row]) -> Self {
        Self {
            level,
            rows: SmallVec::from_slice(rows),
            units: sum_rows(levels[level], table, rows),
        }
    }
}

/// Forward and back through a head: the log odds, and the gradient of the pooled units.
#[inline(always)]
fn through_head(
    pooled: &Row,
    head: &[f32],
    gradient: &mut [f32],
    slope: impl Fn(f32) -> f32,
) -> (f32, Row) {
    let dense: &[Row] = head.as_chunks().0;
    let mut neurons = [0.0; NEURONS];
    let mut log_odds = head[OUTPUT_BIAS] * OUTPUT_BIAS_STEP;
    for (i, neuron) in neurons.iter_mut().enumerate() {
        *neuron = (dot(pooled, &dense[i]) * TABLE_STEP * DENSE_STEP + head[BIASES + i] * BIAS_STEP)
            .max(0.0);
        log_odds += *neuron * head[OUTPUTS + i] * OUTPUT_STEP;
    }
    let slope = slope(log_odds);
    let mut pooled_gradient = [0.0; UNITS];
    gradient[OUTPUT_BIAS] += slope * OUTPUT_BIAS_STEP;
    for (i, &neuron) in neurons.iter().enumerate() {
        if neuron > 0.0 {
            let neuron_slope = slope * head[OUTPUTS + i] * OUTPUT_STEP;
            gradient[OUTPUTS + i] += slope * neuron * OUTPUT_STEP;
            gradient[BIASES + i] += neuron_slope * BIAS_STEP;
            add_scaled(
                &mut gradient.as_chunks_mut().0[i],
                pooled,
                neuron_slope * TABLE_STEP * DENSE_STEP,
            );
            add_scaled(&mut pooled_gradient, &dense[i], neuron_slope * TABLE_STEP * DENSE_STEP);
        }
    }
    (log_odds, pooled_gradient)
}

/// Run as a job only so that the compiler vectorises it for the processor at hand.
struct Step<'a> {
    learner: &'a mut Learner,
    batch: &'a [&'a Sample],
    rate: f32,
}

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        for sample in self.batch {
            self.learner.backpropagate(sample, |log_odds| slope(sample, log_odds));
        }
        let Learner { weights, gradient, adam, .. } = self.learner;
        adam.descend(weights, gradient, self.rate);
    }
}

/// The loss's slope. It sums to zero where the prediction is the mean risk of the pits that look
/// alike; fitting logarithms would give their geometric mean, which hides rare dangers.
fn slope(sample: &Sample, log_odds: f32) -> f32 {
    let risk = sigmoid(log_odds);
    // Safe pits count less, or the easy sets, with their huge range of risks, would shape the table.
    (1.0 - sample.risk / risk).max(STEEPEST_SLOPE) * 100.0 / (4.0 + risk.ln().powi(2))
}

#[inline(always)]
fn sum_rows(mut sum: Row, table: &[Row], rows: &[usize]) -> Row {
    for &row in rows {
        add_scaled(&mut sum, &table[row], 1.0);
    }
    sum
}

#[inline(always)]
fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    for unit in 0..UNITS {
        sum[unit] += row[unit] * factor;
    }
}

/// Eight running sums, because the compiler may not reorder one.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests;
