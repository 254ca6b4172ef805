//! The state of a training run, as far as it is worth keeping across a kill.

use super::descent::{random_embeddings, random_head};
use super::quantisation::Quantisation;
use super::training::Training;
use crate::bot::evaluator::network::model::{Coverage, Header, Model, Width};
use crate::bot::evaluator::network::packing::{pack, GROUP};
use crate::bot::evaluator::network::NetworkFile;
use crate::game::Size;
use crate::random::random_stream;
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
    let mut weights = match old {
        Some(old) => floats(&old.weights[width.embeddings()]),
        None => random_embeddings(width, random),
    };
    for Coverage { heights, set } in coverage {
        let old_head = old.and_then(|old| {
            let same_set = old.header.coverage.iter().position(|head| head.set == *set);
            same_set.or_else(|| {
                old.head_for(Size { floor: training.floor(), height: *heights.end() }, set)
            })
        });
        weights.extend(match old.zip(old_head) {
            Some((old, head)) => floats(&old.weights[width.head(head)]),
            None => random_head(width, random),
        });
    }
    weights
}

fn floats(weights: &[i16]) -> Vec<f32> {
    weights.iter().map(|&weight| f32::from(weight)).collect()
}
