//! The forward pass: embeddings, a 16-bit accumulator for each part of the pit, SCReLU, a sum over
//! the parts, and a head of one hidden layer.
//!
//! It is incremental, as in NNUE: a move changes few columns, so the others' accumulators are taken
//! from the pit before it.

use super::inputs::{Inputs, Part, FEATURES};
use super::model::*;
use crate::bot::simd::{Job, Simd};
use crate::game::{Pit, MAX_CELLS, MAX_HEIGHT};

/// The most parts whose squares fit an unsigned 16-bit sum.
const PARTS_PER_WORD: usize = 32;
/// The neurons go in groups of eight, each a register.
const EIGHTS: usize = NEURONS / 8;

/// What one forward pass leaves for the next.
#[derive(Clone)]
pub struct Workspace {
    inputs: Inputs,
    /// The pit that `columns` is for.
    pub base: Option<Pit>,
    /// For each slice and column, the sum of its own embeddings.
    columns: Vec<Accumulator>,
    levels: [Accumulator; MAX_HEIGHT + 1],
}

impl Workspace {
    pub fn new(Header { floor, width, .. }: &Header) -> Self {
        let columns = vec![ZEROS; width.units() / SLICE * MAX_CELLS];
        Self { inputs: Inputs::new(*floor), base: None, columns, levels: [ZEROS; MAX_HEIGHT + 1] }
    }
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds.max(-80.0)).exp())
}

/// It gives the log odds of a pit's risk.
pub struct Forward<'a> {
    pub model: &'a Model,
    pub head: usize,
    pub pit: &'a Pit,
    pub workspace: &'a mut Workspace,
}

impl Job for Forward<'_> {
    type Output = f32;

    /// If the workspace has no base, this pit becomes it.
    #[inline(always)]
    fn run<S: Simd>(self) -> f32 {
        let Self { model, head, pit, workspace: Workspace { inputs, base, columns, levels } } =
            self;
        let all = pit.size().floor.full_layer();
        inputs.describe(pit, base.as_ref().map_or(all, |base| inputs.differing(pit, base)));
        // Even and odd units are summed apart, so that fewer additions wait for each other.
        let mut neurons = [[0.0; 8]; 2 * EIGHTS];
        for slice in 0..model.header.width.units() / SLICE {
            let embeddings = &model.embeddings[slice * FEATURES..][..FEATURES];
            for (y, features) in inputs.levels.iter().enumerate() {
                levels[y] = accumulate::<S>(ZEROS, embeddings, features);
            }
            let columns = &mut columns[slice * MAX_CELLS..][..MAX_CELLS];
            if base.is_none() {
                for (cell, column) in inputs.columns.iter().enumerate() {
                    columns[cell] = accumulate::<S>(ZEROS, embeddings, &column.features);
                }
            }
            let mut pooled = [0.0; SLICE];
            pool::<S, 1>(&mut pooled, levels, columns, &inputs.kept);
            pool::<S, 8>(&mut pooled, levels, embeddings, &inputs.columns);
            pool::<S, 1>(&mut pooled, levels, embeddings, &inputs.layers);
            pool::<S, 4>(&mut pooled, levels, embeddings, &inputs.holes);
            let hidden = &model.hidden[slice * model.header.coverage.len() + head];
            for pair in 0..SLICE / 2 {
                for i in 0..2 * EIGHTS {
                    let unit = 2 * pair + i / EIGHTS;
                    neurons[i] = S::add_scaled(neurons[i], hidden[unit][i % EIGHTS], pooled[unit]);
                }
            }
        }
        if base.is_none() {
            *base = Some(*pit);
        }
        let output = &model.weights[model.header.width.output_layer(head)];
        let mut sums = [0.0; 8];
        for eight in 0..EIGHTS {
            for lane in 0..8 {
                let i = 8 * eight + lane;
                let input = neurons[eight][lane] + neurons[EIGHTS + eight][lane];
                let neuron =
                    input * (EMBEDDING_SCALE * HIDDEN_SCALE) + f32::from(output[i]) * BIAS_SCALE;
                sums[lane] += neuron.max(0.0) * f32::from(output[OUTPUT_WEIGHTS + i]);
            }
        }
        sums.iter().sum::<f32>() * OUTPUT_SCALE + f32::from(output[OUTPUT_BIAS]) * BIAS_SCALE
    }
}

#[inline(always)]
fn accumulate<S: Simd>(
    mut sum: Accumulator,
    embeddings: &[Accumulator],
    features: &[u16],
) -> Accumulator {
    for &feature in features {
        let embedding = &embeddings[feature as usize];
        sum = [S::add(sum[0], embedding[0]), S::add(sum[1], embedding[1])];
    }
    sum
}

/// Each part adds its embeddings to its level's. The result is clamped and squared (SCReLU), and
/// added to `pooled`, whose floats hold these whole numbers exactly.
#[inline(always)]
fn pool<S: Simd, const N: usize>(
    pooled: &mut [f32; SLICE],
    levels: &[Accumulator],
    embeddings: &[Accumulator],
    parts: &[Part<N>],
) {
    for group in parts.chunks(PARTS_PER_WORD) {
        let mut sums = ZEROS;
        for part in group {
            let units = accumulate::<S>(levels[part.level as usize], embeddings, &part.features);
            for half in 0..2 {
                sums[half] = S::add(sums[half], S::screlu(units[half], CEILING));
            }
        }
        for unit in 0..SLICE {
            pooled[unit] += f32::from(sums[unit / 16].0[unit % 16] as u16);
        }
    }
}
