//! The quantised network for one floor.

use super::inputs::FEATURES;
use crate::bot::simd::{Floats, Words};
use crate::game::words::quote;
use crate::game::{BlockSet, Floor, Size};
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

/// The number of units that the network works on at a time: one cache line.
pub const SLICE: usize = 32;
const MAX_UNITS: usize = 256;
/// How many neurons a head's hidden layer has.
pub const NEURONS: usize = 24;
/// A unit is clamped to this before it is squared.
pub const CEILING: i16 = 511;
/// No sum overflows while the weights stay within this.
#[cfg(feature = "lab")]
pub const MAX_WEIGHT: i16 = 1023;

// What an integer 1 stands for in each kind of weight. A pooled unit has the embeddings' scale.
pub const EMBEDDING_SCALE: f32 = 1.0 / 128.0;
pub const HIDDEN_SCALE: f32 = 1.0 / 4096.0;
pub const BIAS_SCALE: f32 = 1.0 / 64.0;
pub const OUTPUT_SCALE: f32 = 1.0 / 512.0;

/// A head's output layer: the neurons' biases, their output weights, and the output's bias.
pub const OUTPUT_WEIGHTS: usize = NEURONS;
pub const OUTPUT_BIAS: usize = 2 * NEURONS;
pub const OUTPUT_LAYER_LEN: usize = 2 * SLICE;

/// One slice of the units.
pub type Accumulator = [Words; 2];
pub const ZEROS: Accumulator = [Words([0; 16]); 2];
/// For each of a slice's units, its weight in each neuron.
pub type HiddenWeights = [[Floats; NEURONS / 8]; SLICE];

/// How many units a model has, and so where things are in its one flat list of weights: the
/// embeddings feature by feature, then each head. A head is a row for each neuron, and its output
/// layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Width(usize);

impl Width {
    #[cfg(feature = "lab")]
    pub const DEFAULT: Self = Self(64);

    pub fn units(self) -> usize {
        self.0
    }

    pub fn embeddings(self) -> Range<usize> {
        0..FEATURES * self.0
    }

    pub fn head(self, head: usize) -> Range<usize> {
        let len = NEURONS * self.0 + OUTPUT_LAYER_LEN;
        let start = self.embeddings().end + head * len;
        start..start + len
    }

    pub fn output_layer(self, head: usize) -> Range<usize> {
        self.head(head).end - OUTPUT_LAYER_LEN..self.head(head).end
    }
}

impl FromStr for Width {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(units @ SLICE..=MAX_UNITS) if units % SLICE == 0 => Ok(Self(units)),
            _ => Err(format!("expected 32, 64, ... 256 units, found {}", quote(text))),
        }
    }
}

/// The games that a head was trained on.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    pub heights: RangeInclusive<usize>,
    pub set: BlockSet,
}

/// All of a model but its weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub floor: Floor,
    pub width: Width,
    /// The smallest discount that it was trained with, in percent.
    pub least_discount: usize,
    /// In a tall pit it plays under a lowered rim, at least this many layers above the stack. 0 is
    /// never.
    pub clearance: usize,
    /// One for each head.
    pub coverage: Vec<Coverage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub header: Header,
    pub weights: Vec<i16>,
    /// The weights again, as the forward pass reads them: slice by slice, and within a slice a row
    /// for each feature and a layer for each head.
    pub(super) embeddings: Vec<Accumulator>,
    pub(super) hidden: Vec<HiddenWeights>,
}

impl Model {
    pub fn new(header: Header, weights: Vec<i16>) -> Self {
        let width = header.width;
        let units = width.units();
        let mut embeddings = Vec::new();
        let mut hidden = Vec::new();
        for slice in 0..units / SLICE {
            let weights = &weights[slice * SLICE..];
            for feature in 0..FEATURES {
                let mut row = ZEROS;
                row[0].0.copy_from_slice(&weights[feature * units..][..16]);
                row[1].0.copy_from_slice(&weights[feature * units + 16..][..16]);
                embeddings.push(row);
            }
            for head in 0..header.coverage.len() {
                hidden.push(transpose(&weights[width.head(head).start..], units));
            }
        }
        Self { header, weights, embeddings, hidden }
    }

    /// The head of the smallest set that has all these blocks and was trained at this height.
    pub fn head_for(&self, size: Size, set: &BlockSet) -> Option<usize> {
        let blocks = set.blocks(size);
        let mut best = None;
        let mut fewest = usize::MAX;
        for (head, coverage) in self.header.coverage.iter().enumerate() {
            let trained = coverage.set.blocks(size);
            let count = if coverage.set == *set { 0 } else { trained.len() };
            let has_all = blocks.iter().all(|block| block.is_among(&trained));
            if has_all && coverage.heights.contains(&size.height) && count < fewest {
                best = Some(head);
                fewest = count;
            }
        }
        best
    }

    /// A risk, seen from one block earlier. With no discount, the risk would be 1 everywhere in a
    /// pit that is lost in the end. Small risks are discounted more, down to the least discount, so
    /// that the background risk of a long game does not drown the differences between safe pits.
    pub fn discount(&self, risk: f64) -> f64 {
        const CURVATURE: f64 = 0.0008;
        let discounted = 0.99 * risk / (1.0 + CURVATURE * risk.ln().powi(2));
        discounted.max(risk * self.header.least_discount as f64 / 100.0)
    }
}

/// `rows` has a row of `units` weights for each neuron.
fn transpose(rows: &[i16], units: usize) -> HiddenWeights {
    let mut weights = [[[0.0; 8]; NEURONS / 8]; SLICE];
    for index in 0..NEURONS * SLICE {
        let neuron = index / SLICE;
        let unit = index % SLICE;
        weights[unit][neuron / 8][neuron % 8] = rows[neuron * units + unit].into();
    }
    weights
}
