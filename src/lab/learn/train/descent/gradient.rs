//! Forward through the network and back again.

use crate::bot::evaluator::network::inputs::Inputs;
use crate::bot::evaluator::network::model::*;
use crate::game::Floor;
use crate::lab::learn::train::actor::Sample;

/// Units are worked on in slices, whose fixed length lets the compiler keep them in registers.
type Slice = [f32; SLICE];
const ZEROS: Slice = [0.0; SLICE];

pub struct Gradient {
    /// One for each weight.
    pub sums: Vec<f32>,
    width: Width,
    inputs: Inputs,
    /// For each level, its accumulator on the way forward and its gradient on the way back.
    levels: Vec<Slice>,
    /// For each slice and part in turn, the derivative of SCReLU.
    derivatives: Vec<Slice>,
}

impl Gradient {
    pub fn new(floor: Floor, width: Width, weights: usize) -> Self {
        Self {
            sums: vec![0.0; weights],
            width,
            inputs: Inputs::new(floor),
            levels: Vec::new(),
            derivatives: Vec::new(),
        }
    }

    /// Returns the predicted log odds, and adds their gradient, times `loss_gradient(log odds)`.
    #[inline(always)]
    pub fn add(
        &mut self,
        weights: &[f32],
        sample: &Sample,
        loss_gradient: impl Fn(f32) -> f32,
    ) -> f32 {
        self.inputs.describe(&sample.pit, sample.pit.size().floor.full_layer());
        let (embeddings, _) = weights.as_chunks();
        let pooled = self.pool(embeddings);
        let head = self.width.head(sample.head);
        let (log_odds, pooled_gradient) =
            through_head(&pooled, &weights[head.clone()], &mut self.sums[head], loss_gradient);
        self.unpool(&pooled_gradient);
        log_odds
    }

    #[inline(always)]
    fn pool(&mut self, embeddings: &[Slice]) -> Vec<Slice> {
        let Self { inputs, levels, derivatives, .. } = self;
        let slices = self.width.units() / SLICE;
        let mut pooled = vec![ZEROS; slices];
        derivatives.clear();
        for (slice, pooled) in pooled.iter_mut().enumerate() {
            let embeddings = &embeddings[slice..];
            levels.clear();
            for features in &inputs.levels {
                levels.push(accumulate(ZEROS, embeddings, slices, features));
            }
            inputs.for_each_part(
                #[inline(always)]
                |level, features| {
                    let mut units = accumulate(levels[level], embeddings, slices, features);
                    for (pooled, unit) in pooled.iter_mut().zip(&mut units) {
                        let clamped = unit.clamp(0.0, CEILING.into());
                        *pooled += clamped * clamped * EMBEDDING_SCALE;
                        *unit =
                            if clamped == *unit { 2.0 * EMBEDDING_SCALE * clamped } else { 0.0 };
                    }
                    derivatives.push(units);
                },
            );
        }
        pooled
    }

    /// Hands the gradient of the pooled units back to the embeddings.
    #[inline(always)]
    fn unpool(&mut self, pooled: &[Slice]) {
        let Self { sums, inputs, levels, derivatives, .. } = self;
        let mut derivatives = derivatives.iter();
        let (sums, _) = sums.as_chunks_mut();
        for (slice, pooled_gradient) in pooled.iter().enumerate() {
            let embeddings = &mut sums[slice..];
            levels.fill(ZEROS);
            inputs.for_each_part(
                #[inline(always)]
                |level, features| {
                    let mut gradient =
                        *derivatives.next().expect("the parts are those that were pooled");
                    for unit in 0..SLICE {
                        gradient[unit] *= pooled_gradient[unit];
                    }
                    add_scaled(&mut levels[level], &gradient, 1.0);
                    scatter(&gradient, embeddings, pooled.len(), features);
                },
            );
            for (gradient, features) in levels.iter().zip(&inputs.levels) {
                scatter(gradient, embeddings, pooled.len(), features);
            }
        }
    }
}

/// Forward and back through a head: the log odds, and the gradient of the pooled units.
#[inline(always)]
fn through_head(
    pooled: &[Slice],
    head: &[f32],
    gradient: &mut [f32],
    loss_gradient: impl Fn(f32) -> f32,
) -> (f32, Vec<Slice>) {
    const SUM_SCALE: f32 = EMBEDDING_SCALE * HIDDEN_SCALE;
    let (hidden, output) = head.split_at(head.len() - OUTPUT_LAYER_LEN);
    let (hidden_gradient, output_gradient) = gradient.split_at_mut(hidden.len());
    let (hidden, _) = hidden.as_chunks();
    let (hidden_gradient, _) = hidden_gradient.as_chunks_mut();
    let mut neurons = [0.0; NEURONS];
    let mut log_odds = output[OUTPUT_BIAS] * BIAS_SCALE;
    for (i, row) in hidden.chunks_exact(pooled.len()).enumerate() {
        neurons[i] = (dot(pooled, row) * SUM_SCALE + output[i] * BIAS_SCALE).max(0.0);
        log_odds += neurons[i] * output[OUTPUT_WEIGHTS + i] * OUTPUT_SCALE;
    }
    let loss_gradient = loss_gradient(log_odds);
    let mut pooled_gradient = vec![ZEROS; pooled.len()];
    output_gradient[OUTPUT_BIAS] += loss_gradient * BIAS_SCALE;
    for (i, neuron) in neurons.into_iter().enumerate().filter(|&(_, neuron)| neuron > 0.0) {
        let neuron_gradient = loss_gradient * output[OUTPUT_WEIGHTS + i] * OUTPUT_SCALE;
        output_gradient[OUTPUT_WEIGHTS + i] += loss_gradient * neuron * OUTPUT_SCALE;
        output_gradient[i] += neuron_gradient * BIAS_SCALE;
        for (slice, at) in (0..pooled.len()).zip(i * pooled.len()..) {
            add_scaled(&mut hidden_gradient[at], &pooled[slice], neuron_gradient * SUM_SCALE);
            add_scaled(&mut pooled_gradient[slice], &hidden[at], neuron_gradient * SUM_SCALE);
        }
    }
    (log_odds, pooled_gradient)
}

#[inline(always)]
fn accumulate(mut sum: Slice, embeddings: &[Slice], stride: usize, features: &[u16]) -> Slice {
    for &feature in features {
        add_scaled(&mut sum, &embeddings[usize::from(feature) * stride], 1.0);
    }
    sum
}

#[inline(always)]
fn scatter(gradient: &Slice, embeddings: &mut [Slice], stride: usize, features: &[u16]) {
    for &feature in features {
        add_scaled(&mut embeddings[usize::from(feature) * stride], gradient, 1.0);
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Slice, slice: &Slice, factor: f32) {
    let mut result = *sum;
    for unit in 0..SLICE {
        result[unit] += slice[unit] * factor;
    }
    *sum = result;
}

/// Many running sums, because the compiler may not reorder one.
#[inline(always)]
fn dot(a: &[Slice], b: &[Slice]) -> f32 {
    let mut sums = ZEROS;
    for (a, b) in a.iter().zip(b) {
        for unit in 0..SLICE {
            sums[unit] += a[unit] * b[unit];
        }
    }
    let mut eight = [0.0; 8];
    for (unit, sum) in sums.into_iter().enumerate() {
        eight[unit % 8] += sum;
    }
    eight.iter().sum()
}
