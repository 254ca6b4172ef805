//! The state of a training run, as far as it is worth keeping across a kill.

use super::learner::{random_embeddings, random_head};
use super::quantisation::Quantisation;
use super::Training;
use crate::bot::evaluator::network::inputs::{FEATURES, VERSION_1_FEATURES};
use crate::bot::evaluator::network::model::{Coverage, Header, Model, Width, MAX_WEIGHT};
use crate::bot::evaluator::network::packing::pack;
use crate::bot::evaluator::network::NetworkFile;
use crate::game::{Floor, Size};
use crate::learn::driver::{Origin, OtherRun};
use crate::random::random_stream;
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Nearer to 100, value iteration drifts: errors of fit pile up faster than the discount removes
/// them. Further from it, the network sees no reason to dig for holes.
const LEAST_DISCOUNT: usize = 86;
/// The lowered rim stays this far above the stack.
const CLEARANCE: usize = 3;

/// The samples are not kept: a resumed run has new ones within seconds.
#[derive(Serialize, Deserialize)]
pub struct State {
    /// Each case with its heights.
    #[serde(rename = "lessons")]
    tasks: Vec<String>,
    pub samples: u64,
    pub from_zero: bool,
    /// A checksum of the model that the run began with. Version 1 lacks it.
    #[serde(default)]
    origin: Option<i64>,
    pub weights: Vec<f32>,
    /// About how long the model's packed weights are to be.
    pub characters: usize,
    /// Chosen for good when the first weights are fixed.
    #[serde(rename = "rounding")]
    pub quantisation: Option<Quantisation>,
    /// The text of the network file, with the newest model as it would ship.
    #[serde(rename = "best")]
    newest: String,
    /// The same with the best model so far, unless that is still the start. Before version 3, no
    /// model was measured against the start.
    #[serde(default, rename = "proven")]
    pub best: Option<String>,
    /// Whether the user asked for a start from zero, which versions 1 and 2 do not say.
    #[serde(default)]
    asked_for_zero: Option<bool>,
}

impl State {
    pub fn new(training: &Training) -> Self {
        let floor = training.floor();
        let old = training.old.network.model(floor);
        let width = training.width.or(old.map(|old| old.header.width)).unwrap_or(Width::DEFAULT);
        let same_width = old.filter(|old| old.header.width == width);
        let inherited = same_width.filter(|_| training.origin != Origin::Zero);
        let coverage = training.coverage();
        let weights = first_weights(training, &coverage, width, inherited.map(|old| &**old));
        // No longer than the model that it replaces, so that the upload still fits.
        let characters = same_width.map_or(weights.len() / 5, |old| pack(&old.weights).len());
        let old_discount = inherited.map(|old| old.header.least_discount).filter(|&it| it > 0);
        let header = Header {
            floor,
            width,
            least_discount: training.discount.or(old_discount).unwrap_or(LEAST_DISCOUNT),
            clearance: CLEARANCE,
            coverage,
        };
        let mut file = training.old.network.clone();
        file.replace_model(Model::new(header, Quantisation::FINEST.round(&weights)).into());
        Self {
            tasks: task_names(training),
            samples: 0,
            from_zero: inherited.is_none(),
            origin: Some(checksum(training)),
            weights,
            characters: training.characters.unwrap_or(characters),
            quantisation: None,
            newest: file.to_string(),
            best: None,
            asked_for_zero: Some(training.origin == Origin::Zero),
        }
    }

    pub fn resume(&mut self, training: &Training) -> Result<()> {
        ensure!(self.tasks == task_names(training), OtherRun::Cases);
        let model = self.newest_model(training.floor())?;
        let Header { width, coverage, least_discount, .. } = &model.header;
        let is_same_size = training.width.is_none_or(|wanted| wanted == *width)
            && training.characters.is_none_or(|characters| characters == self.characters);
        ensure!(is_same_size, OtherRun::Size);
        let is_same_discount = training.discount.is_none_or(|wanted| wanted == *least_discount);
        ensure!(is_same_discount, OtherRun::Discount);
        let is_same_start = match training.origin {
            Origin::Zero => self.from_zero && self.asked_for_zero != Some(false),
            _ if self.asked_for_zero == Some(true) => false,
            Origin::Default | Origin::Output => true,
            Origin::File => self.origin.is_none_or(|origin| origin == checksum(training)),
        };
        ensure!(is_same_start, OtherRun::Start);

        // Version 1 had fewer features.
        let missing = (FEATURES - VERSION_1_FEATURES) * width.units();
        if self.weights.len() + missing == model.weights.len() {
            let at = VERSION_1_FEATURES * width.units();
            self.weights.splice(at..at, vec![0.0; missing]);
            self.quantisation.iter_mut().for_each(|steps| steps.insert(at, missing));
        }
        ensure!(model.weights.len() == self.weights.len(), "it has the wrong number of weights");
        let has_heads =
            training.cases.iter().all(|case| coverage.iter().any(|head| head.set == case.set));
        ensure!(has_heads, "its network lacks a head for these cases");
        let in_range = self.weights.iter().all(|weight| weight.abs() <= MAX_WEIGHT.into());
        ensure!(in_range && self.samples < 1 << 48, "a value is out of range");
        self.best()?;
        self.keep_newest(training, model);
        Ok(())
    }

    pub fn newest(&self) -> Result<NetworkFile> {
        self.newest.parse().context("in the newest network")
    }

    pub fn best(&self) -> Result<Option<NetworkFile>> {
        self.best.as_deref().map(str::parse).transpose().context("in the best network")
    }

    pub fn newest_model(&self, floor: Floor) -> Result<Arc<Model>> {
        self.newest()?.model(floor).cloned().context("its network lacks this floor")
    }

    /// The other floors are the user's as they are now, which may have changed since a kill.
    pub fn keep_newest(&mut self, training: &Training, model: Arc<Model>) {
        let mut file = training.old.network.clone();
        file.replace_model(model);
        self.newest = file.to_string();
    }

    pub fn take_newest_as_best(&mut self) {
        self.best = Some(self.newest.clone());
    }
}

fn task_names(training: &Training) -> Vec<String> {
    training
        .cases
        .iter()
        .map(|case| format!("{} {:?}", case.with_seed(0), training.heights(case)))
        .collect()
}

fn checksum(training: &Training) -> i64 {
    let weights =
        training.old.network.model(training.floor()).into_iter().flat_map(|model| &model.weights);
    weights.fold(0, |sum: i64, &weight| sum.wrapping_mul(31).wrapping_add(weight.into()))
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
