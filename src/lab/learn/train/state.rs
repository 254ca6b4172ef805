//! The state of a training run, as far as it is worth keeping across a kill.

use super::best_stage::BestStage;
use super::first_weights::first_weights;
use super::quantisation::Quantisation;
use super::training::Training;
use crate::bot::evaluator::network::model::Header;
use crate::bot::evaluator::network::packing::{pack, GROUP};
use serde::{Deserialize, Serialize};

/// The usual size of a floor's first model. It fits into what the shipped upload leaves free.
const NEW_FLOOR_CHARACTERS: usize = 5500;

/// The samples are not kept: a resumed run has new ones within seconds.
#[derive(Serialize, Deserialize)]
pub struct TrainingState {
    #[serde(rename = "blank", with = "blank_network")]
    pub header: Header,
    pub samples: u64,
    /// Whether the weights began at random.
    pub is_new: bool,
    pub weights: Vec<f32>,
    /// How much each group of weights matters.
    pub sensitivity: Vec<f32>,
    /// About how long the model's packed weights are to be.
    pub characters: usize,
    /// Chosen for good when the first weights are fixed.
    pub quantisation: Option<Quantisation>,
    /// Emptied when the first weights are fixed.
    #[serde(default)]
    pub best_stage: BestStage,
}

impl TrainingState {
    pub fn new(training: &Training) -> Self {
        let header = training.header();
        let weights = first_weights(training, &header);
        let usual_characters = match training.old_model() {
            // No longer than the model that it replaces, so that the upload still fits.
            Some(old) if old.header.width == header.width => pack(&old.weights).len(),
            None if training.width.is_none() => NEW_FLOOR_CHARACTERS,
            _ => weights.len() / 5,
        };
        let characters = training.characters.unwrap_or(usual_characters);
        Self { is_new: training.inherited().is_none(), ..Self::with(header, weights, characters) }
    }

    /// The state of a run that begins with trained weights.
    pub fn with(header: Header, weights: Vec<f32>, characters: usize) -> Self {
        let sensitivity = vec![1.0; weight_count(&header) / GROUP];
        Self {
            header,
            samples: 0,
            is_new: false,
            weights,
            sensitivity,
            characters,
            quantisation: None,
            best_stage: BestStage::default(),
        }
    }

    /// The quantisation that was chosen for good, or else the one that suits the weights now.
    pub fn quantisation(&self) -> Quantisation {
        let chosen = self.quantisation.clone();
        chosen.unwrap_or_else(|| {
            Quantisation::to_fit(&self.weights, &self.sensitivity, self.characters)
        })
    }
}

/// How many weights a model with this header has.
pub fn weight_count(header: &Header) -> usize {
    header.width.head(header.coverage.len()).start
}

/// A checkpoint stores a header as the text of a network with one model, whose weights are all 0.
mod blank_network {
    use super::{weight_count, Header};
    use crate::bot::evaluator::network::model::Model;
    use crate::bot::evaluator::network::NetworkFile;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(header: &Header, serializer: S) -> Result<S::Ok, S::Error> {
        let mut file = NetworkFile::default();
        file.replace_model(Model::new(header.clone(), vec![0; weight_count(header)]).into());
        serializer.collect_str(&file)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Header, D::Error> {
        let text = String::deserialize(deserializer)?;
        let file: NetworkFile = text.parse().map_err(D::Error::custom)?;
        let header = file.headers().next().cloned();
        header.ok_or_else(|| D::Error::custom("it has no model"))
    }
}
