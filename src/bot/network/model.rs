//! The quantised network for one floor, and its forward pass.

use super::inputs::{Inputs, Neighbours, ROWS};
use crate::bot::vector::{DenseWeights, Isa, Job, Simd, Units, NEURONS, UNITS};
use crate::game::{BlockSet, Floor, Pit, MAX_HEIGHT};
use std::array::from_fn;
use std::ops::RangeInclusive;

/// A model's weights are one flat list: the table, then each head. A head is a row of `UNITS`
/// weights for each neuron, the neurons' biases, their output weights, and a row that starts with
/// the output's bias.
pub const TABLE_LEN: usize = ROWS * UNITS;
pub const BIASES: usize = NEURONS * UNITS;
pub const OUTPUTS: usize = BIASES + NEURONS;
pub const OUTPUT_BIAS: usize = OUTPUTS + NEURONS;
pub const HEAD_LEN: usize = OUTPUT_BIAS + UNITS;

/// No sum overflows while the weights stay within this.
pub const MAX_WEIGHT: i16 = 1023;
/// A column's or layer's units are clamped to this before they are pooled.
pub const CEILING: i16 = 255;

// What an integer 1 stands for in each kind of weight. A neuron's sum counts in `SUM_STEP`.
pub const TABLE_STEP: f32 = 1.0 / 64.0;
pub const DENSE_STEP: f32 = 1.0 / 1024.0;
pub const BIAS_STEP: f32 = 1.0 / 64.0;
pub const OUTPUT_STEP: f32 = 1.0 / 64.0;
pub const OUTPUT_BIAS_STEP: f32 = 1.0 / 16.0;
const SUM_STEP: f32 = TABLE_STEP * DENSE_STEP;

/// The games that a head was trained on.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    pub heights: RangeInclusive<usize>,
    pub set: BlockSet,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub floor: Floor,
    /// One for each head.
    pub coverage: Vec<Coverage>,
    pub weights: Vec<i16>,
    neighbours: Neighbours,
    table: Vec<Units>,
    dense: Vec<DenseWeights>,
}

impl Model {
    pub fn new(floor: Floor, coverage: Vec<Coverage>, weights: Vec<i16>) -> Self {
        let (table, heads) = weights.split_at(TABLE_LEN);
        let table = table.chunks(UNITS).map(|row| Units(from_fn(|unit| row[unit]))).collect();
        let interleave =
            |head: &[i16]| from_fn(|pair| from_fn(|i| head[i / 2 * UNITS + 2 * pair + i % 2]));
        let dense = heads.chunks(HEAD_LEN).map(interleave).collect();
        Self { floor, coverage, weights, neighbours: Neighbours::new(floor), table, dense }
    }
}

/// A model with one of its heads.
#[derive(Clone, Copy)]
pub struct Network<'a> {
    pub model: &'a Model,
    pub head: usize,
    pub isa: Isa,
}

impl Network<'_> {
    /// The discounted chance that the game is lost from here, before the next block is known.
    pub fn risk(self, pit: &Pit) -> f64 {
        sigmoid(self.isa.run(Forward { network: self, pit })).into()
    }
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds.max(-80.0)).exp())
}

struct Forward<'a> {
    network: Network<'a>,
    pit: &'a Pit,
}

impl Job for Forward<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<S: Simd>(self) -> f32 {
        let Network { model, head, .. } = self.network;
        let inputs = Inputs::new(self.pit, &model.neighbours);
        // Clearing room for every level shows in the time, and most stacks need few.
        let pooled = match inputs.layer_count() {
            ..7 => pool::<S>(&model.table, &inputs, &mut [Units([0; UNITS]); 7]),
            _ => pool::<S>(&model.table, &inputs, &mut [Units([0; UNITS]); MAX_HEIGHT + 1]),
        };
        let weights = &model.weights[TABLE_LEN + head * HEAD_LEN..][..HEAD_LEN];
        let mut output = 0;
        for (neuron, sum) in S::dense(&pooled, &model.dense[head]).into_iter().enumerate() {
            let bias = weights[BIASES + neuron] as i32 * (BIAS_STEP / SUM_STEP) as i32;
            output += (sum + bias).max(0) as i64 * weights[OUTPUTS + neuron] as i64;
        }
        output as f32 * (SUM_STEP * OUTPUT_STEP) + weights[OUTPUT_BIAS] as f32 * OUTPUT_BIAS_STEP
    }
}

/// Each layer and each column adds its rows to its level's. The clamped results are summed.
#[inline(always)]
fn pool<S: Simd>(table: &[Units], inputs: &Inputs, levels: &mut [Units]) -> Units {
    let mut pooled = Units([0; UNITS]);
    for (y, level) in levels[..=inputs.layer_count()].iter_mut().enumerate() {
        *level = add_rows::<S>(Units([0; UNITS]), table, &inputs.level(y));
        if y < inputs.layer_count() {
            pooled = S::pool(&pooled, &S::add(level, &table[inputs.layer(y)]), CEILING);
        }
    }
    for cell in 0..inputs.column_count() {
        let (level, rows) = inputs.column(cell);
        pooled = S::pool(&pooled, &add_rows::<S>(levels[level], table, &rows), CEILING);
    }
    pooled
}

#[inline(always)]
fn add_rows<S: Simd>(mut sum: Units, table: &[Units], rows: &[usize]) -> Units {
    for &row in rows {
        sum = S::add(&sum, &table[row]);
    }
    sum
}
