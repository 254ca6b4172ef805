//! Forward through the network and back again.

use super::Sample;
use crate::bot::network::inputs::{Inputs, Neighbours};
use crate::bot::network::model::*;
use crate::bot::vector::{CEILING, NEURONS, UNITS};
use crate::game::Floor;

/// Rows are worked on in slices, whose fixed length lets the compiler keep them in registers.
type Slice = [f32; UNITS];
const ZEROS: Slice = [0.0; UNITS];

pub struct Gradient {
    /// One for each weight.
    pub sums: Vec<f32>,
    width: Width,
    neighbours: Neighbours,
    /// For each part of the pit in turn, the slope of its squared units.
    part_slopes: Vec<Slice>,
}

impl Gradient {
    pub fn new(floor: Floor, width: Width, weights: usize) -> Self {
        let neighbours = Neighbours::new(floor);
        Self { sums: vec![0.0; weights], width, neighbours, part_slopes: Vec::new() }
    }

    /// Returns the predicted log odds, and adds their gradient, times `slope(log odds)`.
    #[inline(always)]
    pub fn add(&mut self, weights: &[f32], sample: &Sample, slope: impl Fn(f32) -> f32) -> f32 {
        let Self { sums, width, neighbours, part_slopes } = self;
        let (inputs, head) = (Inputs::new(&sample.pit, neighbours), width.head(sample.head));
        let pooled = pool(&inputs, weights.as_chunks().0, width.units() / UNITS, part_slopes);
        let (log_odds, pooled_gradient) =
            through_head(&pooled, &weights[head.clone()], &mut sums[head], slope);
        unpool(&inputs, &pooled_gradient, part_slopes, sums.as_chunks_mut().0);
        log_odds
    }
}

#[inline(always)]
fn pool(inputs: &Inputs, table: &[Slice], slices: usize, slopes: &mut Vec<Slice>) -> Vec<Slice> {
    let (mut pooled, mut level) = (vec![ZEROS; slices], vec![ZEROS; slices]);
    slopes.clear();
    for y in inputs.levels() {
        let rows = inputs.level(y);
        for (slice, level) in level.iter_mut().enumerate() {
            *level = sum_rows(ZEROS, &table[slice..], slices, &rows);
        }
        inputs.parts(
            y,
            #[inline(always)]
            |rows| {
                for (slice, pooled) in pooled.iter_mut().enumerate() {
                    let mut units = sum_rows(level[slice], &table[slice..], slices, rows);
                    for (pooled, unit) in pooled.iter_mut().zip(&mut units) {
                        let clamped = unit.clamp(0.0, CEILING.into());
                        *pooled += clamped * clamped * TABLE_STEP;
                        *unit = if clamped == *unit { 2.0 * TABLE_STEP * clamped } else { 0.0 };
                    }
                    slopes.push(units);
                }
            },
        );
    }
    pooled
}

/// Hands the gradient of the pooled units back to the rows of the table.
#[inline(always)]
fn unpool(inputs: &Inputs, pooled: &[Slice], slopes: &[Slice], table: &mut [Slice]) {
    let slices = pooled.len();
    let (mut parts, mut level) = (slopes.chunks_exact(slices), vec![ZEROS; slices]);
    for y in inputs.levels() {
        inputs.parts(
            y,
            #[inline(always)]
            |rows| {
                let slopes = parts.next().expect("the parts are those that were pooled");
                for (slice, mut gradient) in slopes.iter().copied().enumerate() {
                    for (gradient, pooled) in gradient.iter_mut().zip(&pooled[slice]) {
                        *gradient *= pooled;
                    }
                    add_scaled(&mut level[slice], &gradient, 1.0);
                    add_to_rows(&gradient, &mut table[slice..], slices, rows);
                }
            },
        );
        let rows = inputs.level(y);
        for (slice, level) in level.iter_mut().enumerate() {
            add_to_rows(level, &mut table[slice..], slices, &rows);
            *level = ZEROS;
        }
    }
}

/// Forward and back through a head: the log odds, and the gradient of the pooled units.
#[inline(always)]
fn through_head(
    pooled: &[Slice],
    head: &[f32],
    gradient: &mut [f32],
    slope: impl Fn(f32) -> f32,
) -> (f32, Vec<Slice>) {
    const SUM_STEP: f32 = TABLE_STEP * DENSE_STEP;
    let (dense, tail) = head.split_at(head.len() - TAIL_LEN);
    let (dense_gradient, tail_gradient) = gradient.split_at_mut(dense.len());
    let (dense, dense_gradient) = (dense.as_chunks().0, dense_gradient.as_chunks_mut().0);
    let mut neurons = [0.0; NEURONS];
    let mut log_odds = tail[OUTPUT_BIAS] * BIAS_STEP;
    for (i, row) in dense.chunks_exact(pooled.len()).enumerate() {
        neurons[i] = (dot(pooled, row) * SUM_STEP + tail[i] * BIAS_STEP).max(0.0);
        log_odds += neurons[i] * tail[OUTPUTS + i] * OUTPUT_STEP;
    }
    let slope = slope(log_odds);
    let mut pooled_gradient = vec![ZEROS; pooled.len()];
    tail_gradient[OUTPUT_BIAS] += slope * BIAS_STEP;
    for (i, neuron) in neurons.into_iter().enumerate().filter(|&(_, neuron)| neuron > 0.0) {
        let neuron_slope = slope * tail[OUTPUTS + i] * OUTPUT_STEP;
        tail_gradient[OUTPUTS + i] += slope * neuron * OUTPUT_STEP;
        tail_gradient[i] += neuron_slope * BIAS_STEP;
        for (slice, at) in (0..pooled.len()).zip(i * pooled.len()..) {
            add_scaled(&mut dense_gradient[at], &pooled[slice], neuron_slope * SUM_STEP);
            add_scaled(&mut pooled_gradient[slice], &dense[at], neuron_slope * SUM_STEP);
        }
    }
    (log_odds, pooled_gradient)
}

#[inline(always)]
fn sum_rows(mut sum: Slice, table: &[Slice], stride: usize, rows: &[usize]) -> Slice {
    for row in rows {
        add_scaled(&mut sum, &table[row * stride], 1.0);
    }
    sum
}

#[inline(always)]
fn add_to_rows(slice: &Slice, table: &mut [Slice], stride: usize, rows: &[usize]) {
    for row in rows {
        add_scaled(&mut table[row * stride], slice, 1.0);
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Slice, slice: &Slice, factor: f32) {
    let mut result = *sum;
    for unit in 0..UNITS {
        result[unit] += slice[unit] * factor;
    }
    *sum = result;
}

/// Many running sums, because the compiler may not reorder one.
#[inline(always)]
fn dot(a: &[Slice], b: &[Slice]) -> f32 {
    let mut sums = ZEROS;
    for (a, b) in a.iter().zip(b) {
        for unit in 0..UNITS {
            sums[unit] += a[unit] * b[unit];
        }
    }
    let mut eight = [0.0; 8];
    for (unit, sum) in sums.into_iter().enumerate() {
        eight[unit % 8] += sum;
    }
    eight.iter().sum()
}
