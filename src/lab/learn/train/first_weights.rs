//! The weights that a training run begins with.

use super::descent::{random_embeddings, random_head};
use super::training::Training;
use crate::bot::evaluator::network::model::{Coverage, Header, Model, Width, NEURONS};
use crate::game::Size;
use crate::lab::common::random::random_stream;

/// Random weights, in which those of the inherited model take their places.
pub fn first_weights(training: &Training, header: &Header) -> Vec<f32> {
    let width = header.width;
    let random = &mut random_stream(training.seed, u64::MAX);
    let mut weights = random_embeddings(width, random);
    let old = training.inherited();
    if let Some(old) = old {
        let old_width = old.header.width;
        copy_rows(&old.weights[old_width.embeddings()], old_width, &mut weights, width);
    }
    for coverage in &header.coverage {
        let inherited = old.and_then(|old| inherited_head(old, coverage, width));
        weights.extend(inherited.unwrap_or_else(|| random_head(width, random)));
    }
    weights
}

/// A new head starts from the one that played its games so far, if there is one.
fn inherited_head(old: &Model, coverage: &Coverage, width: Width) -> Option<Vec<f32>> {
    let size = Size { floor: old.header.floor, height: *coverage.heights.end() };
    let same_set = old.header.coverage.iter().position(|head| head.set == coverage.set);
    let head = same_set.or_else(|| old.head_for(size, &coverage.set))?;
    Some(widened_head(old, head, width))
}

/// Net2Net widening (Chen et al., 2016): the neurons ignore the new units at first, so the wider
/// model starts with the old one's risks.
fn widened_head(old: &Model, head: usize, width: Width) -> Vec<f32> {
    let old_width = old.header.width;
    let output_layer = old_width.output_layer(head);
    let hidden_layer = old_width.head(head).start..output_layer.start;
    let mut weights = vec![0.0; NEURONS * width.units()];
    copy_rows(&old.weights[hidden_layer], old_width, &mut weights, width);
    weights.extend(old.weights[output_layer].iter().map(|&weight| f32::from(weight)));
    weights
}

/// Copies each row of a matrix to the start of the same row of one that is at least as wide.
fn copy_rows(source: &[i16], source_width: Width, target: &mut [f32], target_width: Width) {
    let target_rows = target.chunks_mut(target_width.units());
    for (source_row, target_row) in source.chunks(source_width.units()).zip(target_rows) {
        for (&weight, place) in source_row.iter().zip(target_row) {
            *place = f32::from(weight);
        }
    }
}
