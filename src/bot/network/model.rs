//! The quantised network for one floor, and its forward pass.

use super::inputs::{Inputs, Neighbours, ROWS};
use crate::bot::vector::{DenseWeights, Isa, Job, Simd, Units, NEURONS, UNITS};
use crate::game::{quote, BlockSet, Floor, Pit};
use std::array::from_fn;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

/// No sum overflows while the weights stay within this.
pub const MAX_WEIGHT: i16 = 1023;
const MAX_SLICES: usize = 8;

// What an integer 1 stands for in each kind of weight. A pooled unit counts in `TABLE_STEP` too.
pub const TABLE_STEP: f32 = 1.0 / 128.0;
pub const DENSE_STEP: f32 = 1.0 / 4096.0;
pub const BIAS_STEP: f32 = 1.0 / 64.0;
pub const OUTPUT_STEP: f32 = 1.0 / 512.0;

/// A head's last weights: the neurons' biases, their output weights, and the output's bias.
pub const OUTPUTS: usize = NEURONS;
pub const OUTPUT_BIAS: usize = 2 * NEURONS;
pub const TAIL_LEN: usize = 2 * UNITS;

/// How many units a model has, and so where things are in its one flat list of weights: the
/// table row by row, then each head. A head is a row for each neuron, and a tail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Width(usize);

impl Width {
    #[cfg(feature = "lab")]
    pub const DEFAULT: Self = Self(64);

    pub fn units(self) -> usize {
        self.0
    }

    pub fn table(self) -> Range<usize> {
        0..ROWS * self.0
    }

    pub fn head(self, head: usize) -> Range<usize> {
        let len = NEURONS * self.0 + TAIL_LEN;
        let start = self.table().end + head * len;
        start..start + len
    }

    pub fn tail(self, head: usize) -> Range<usize> {
        self.head(head).end - TAIL_LEN..self.head(head).end
    }
}

impl FromStr for Width {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let units = (1..=MAX_SLICES).map(|n| n * UNITS).find(|&units| text.parse() == Ok(units));
        units
            .map(Self)
            .ok_or_else(|| format!("expected 32, 64, ... 256 units, found {}", quote(text)))
    }
}

/// The games that a head was trained on.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    pub heights: RangeInclusive<usize>,
    pub set: BlockSet,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub floor: Floor,
    pub width: Width,
    /// One for each head.
    pub coverage: Vec<Coverage>,
    pub weights: Vec<i16>,
    neighbours: Neighbours,
    /// The weights again, slice by slice, as the vector code reads them.
    table: Vec<[Units; ROWS]>,
    dense: Vec<Vec<DenseWeights>>,
}

impl Model {
    pub fn new(floor: Floor, width: Width, coverage: Vec<Coverage>, weights: Vec<i16>) -> Self {
        let slices = || (0..width.units()).step_by(UNITS);
        let at =
            |start: usize, row: usize, unit: usize| weights[start + row * width.units() + unit];
        let table = |first| from_fn(|row| Units(from_fn(|unit| at(first, row, unit))));
        let dense = |start| from_fn(|pair| from_fn(|i| at(start, i / 2, 2 * pair + i % 2)));
        let head = |head| slices().map(|first| dense(width.head(head).start + first)).collect();
        let (table, dense) =
            (slices().map(table).collect(), (0..coverage.len()).map(head).collect());
        Self { floor, width, coverage, weights, neighbours: Neighbours::new(floor), table, dense }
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
        let pooled = pool::<S>(&model.table, &Inputs::new(self.pit, &model.neighbours));
        let mut sums = [0.0; NEURONS];
        for (pooled, dense) in pooled.iter().zip(&model.dense[head]) {
            for (sum, part) in sums.iter_mut().zip(S::dense(pooled, dense)) {
                *sum += part as f32;
            }
        }
        let tail = &model.weights[model.width.tail(head)];
        // In two passes, as only the first can be vectorised.
        for ((sum, &bias), &output) in sums.iter_mut().zip(tail).zip(&tail[OUTPUTS..]) {
            let neuron = *sum * (TABLE_STEP * DENSE_STEP) + f32::from(bias) * BIAS_STEP;
            *sum = neuron.max(0.0) * f32::from(output);
        }
        sums.iter().sum::<f32>() * OUTPUT_STEP + f32::from(tail[OUTPUT_BIAS]) * BIAS_STEP
    }
}

/// Each part of the pit adds its rows to its level's. The results are clamped, squared and summed.
#[inline(always)]
fn pool<S: Simd>(table: &[[Units; ROWS]], inputs: &Inputs) -> [Units; MAX_SLICES] {
    let [mut pooled, mut level] = [[Units([0; UNITS]); MAX_SLICES]; 2];
    for y in inputs.levels() {
        let rows = inputs.level(y);
        for (level, table) in level.iter_mut().zip(table) {
            *level = add_rows::<S>(Units([0; UNITS]), table, &rows);
        }
        inputs.parts(
            y,
            #[inline(always)]
            |rows| {
                for ((pooled, level), table) in pooled.iter_mut().zip(&level).zip(table) {
                    *pooled = S::pool(pooled, &add_rows::<S>(*level, table, rows));
                }
            },
        );
    }
    pooled
}

#[inline(always)]
fn add_rows<S: Simd>(mut sum: Units, table: &[Units; ROWS], rows: &[usize]) -> Units {
    for &row in rows {
        sum = S::add(&sum, &table[row]);
    }
    sum
}
