//! The state of a training run, as far as it is worth keeping across a kill.

use super::descent::{random_embeddings, random_head};
use super::quantisation::Quantisation;
use super::training::Training;
use crate::bot::evaluator::network::model::{Coverage, Header, Model, Width, NEURONS};
use crate::bot::evaluator::network::packing::{pack, GROUP};
use crate::bot::evaluator::network::NetworkFile;
use crate::game::Size;
use crate::lab::common::random::random_stream;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// The samples are not kept: a resumed run has new ones within seconds.
#[derive(Serialize, Deserialize)]
pub struct State {
    /// The text of a network with one model, which has the run's header and no weights but 0.
    pub blank: String,
    pub samples: u64,
    /// Whether the weights began at random.
    pub is_new: bool,
    pub weights: Vec<f32>,
    /// How much each group of them matters.
    pub sensitivity: Vec<f32>,
    /// About how long the model's packed weights are to be.
    pub characters: usize,
    /// Chosen for good when the first weights are fixed.
    pub quantisation: Option<Quantisation>,
}

impl State {
    pub fn new(training: &Training) -> Self {
        let header = training.header();
        let weights = first_weights(
            training,
            &header.coverage,
            header.width,
            training.inherited().map(|old| &**old),
        );
        // No longer than the model that it replaces, so that the upload still fits.
        let same_width = training.old_model().filter(|old| old.header.width == header.width);
        let characters = same_width.map_or(weights.len() / 5, |old| pack(&old.weights).len());
        Self::with(
            header,
            weights,
            training.characters.unwrap_or(characters),
            training.inherited().is_none(),
        )
    }

    pub fn with(header: Header, weights: Vec<f32>, characters: usize, is_new: bool) -> Self {
        let count = header.width.head(header.coverage.len()).start;
        let mut file = NetworkFile::default();
        file.replace_model(Model::new(header, vec![0; count]).into());
        let sensitivity = vec![1.0; count / GROUP];
        Self {
            blank: file.to_string(),
            samples: 0,
            is_new,
            weights,
            sensitivity,
            characters,
            quantisation: None,
        }
    }

    pub fn header(&self) -> Result<Header> {
        self.blank.parse::<NetworkFile>()?.headers().next().cloned().context("it has no model")
    }

    /// The quantisation that was chosen for good, or else the one that suits the weights now.
    pub fn quantisation(&self) -> Quantisation {
        let chosen = self.quantisation.clone();
        chosen.unwrap_or_else(|| {
            Quantisation::to_fit(&self.weights, &self.sensitivity, self.characters)
        })
    }
}

/// A new head starts from the one that played its games so far, if there is one.
fn first_weights(
    training: &Training,
    coverage: &[Coverage],
    width: Width,
    old: Option<&Model>,
) -> Vec<f32> {
    let random = &mut random_stream(training.seed, u64::MAX);
    let mut weights = random_embeddings(width, random);
    if let Some(old) = old {
        let old_width = old.header.width;
        copy_rows(&old.weights[old_width.embeddings()], old_width, &mut weights, width);
    }
    for Coverage { heights, set } in coverage {
        let old_head = old.and_then(|old| {
            let same_set = old.header.coverage.iter().position(|head| head.set == *set);
            same_set.or_else(|| {
                old.head_for(Size { floor: training.floor(), height: *heights.end() }, set)
            })
        });
        weights.extend(match old.zip(old_head) {
            Some((old, head)) => widened_head(old, head, width),
            None => random_head(width, random),
        });
    }
    weights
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
