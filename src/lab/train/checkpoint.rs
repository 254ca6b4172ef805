//! The state of a training run, as far as it is worth keeping across a kill.

use super::learner::{random_head, random_table, Learner};
use super::rounding::Rounding;
use super::Training;
use crate::bot::network::model::{Coverage, Model, Width, MAX_WEIGHT};
use crate::bot::network::packing::pack;
use crate::bot::network::NetworkFile;
use crate::game::Floor;
use crate::lab::case::Case;
use crate::lab::chart::Curves;
use crate::lab::files::{read_checkpoint, Format};
use crate::lab::practice::random_stream;
use crate::lab::stats::Survival;
use crate::lab::text::note;
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The samples are not kept: a resumed run has new ones within seconds.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    /// Each case with its heights.
    lessons: Vec<String>,
    pub seconds: f64,
    pub samples: u64,
    pub from_zero: bool,
    pub weights: Vec<f32>,
    /// About how long the model's packed weights are to be.
    characters: usize,
    /// Chosen for good when the first weights are fixed.
    pub rounding: Option<Rounding>,
    /// The text of the network file, with the best model so far.
    best: String,
    /// How that model played each case.
    pub best_play: Vec<Survival>,
    pub curves: Curves,
}

impl Format for Checkpoint {
    const NAME: &'static str = "blockout-train-checkpoint";
    const VERSION: u64 = 1;
}

impl Checkpoint {
    pub fn resume_or_start(path: &Path, training: &Training) -> Result<Self> {
        let lesson = |case: &Case| format!("{} {:?}", case.with_seed(0), training.heights(case));
        let lessons: Vec<String> = training.cases.iter().map(lesson).collect();
        if let Some(saved) = read_checkpoint::<Self>(path)? {
            saved.check(&lessons, training).with_context(|| path.display().to_string())?;
            note(format!("Resuming from {} after {:.0} s.", path.display(), saved.seconds));
            return Ok(saved);
        }
        let floor = training.floor();
        let old = training.old.network.model(floor);
        let width = training.width.or(old.map(|old| old.width)).unwrap_or(Width::DEFAULT);
        let same_width = old.filter(|old| old.width == width);
        let inherited = same_width.filter(|_| !training.from_zero);
        let (coverage, weights) = first_weights(training, width, inherited);
        // No longer than the model that it replaces, so that the upload still fits.
        let characters = same_width.map_or(weights.len() / 5, |old| pack(&old.weights).len());
        let mut file = training.old.network.clone();
        file.set(Model::new(floor, width, coverage, Rounding::FINEST.round(&weights)));
        Ok(Self {
            lessons,
            seconds: 0.0,
            samples: 0,
            from_zero: inherited.is_none(),
            weights,
            characters: training.characters.unwrap_or(characters),
            rounding: None,
            best: file.to_string(),
            best_play: Vec::new(),
            curves: Curves::default(),
        })
    }

    fn check(&self, lessons: &[String], training: &Training) -> Result<()> {
        ensure!(
            self.lessons == lessons,
            "it is from a run on other cases; delete it, or choose another --output"
        );
        let model = self.best_model(training.floor())?;
        ensure!(
            training.width.is_none_or(|width| width == model.width)
                && training.characters.is_none_or(|characters| characters == self.characters),
            "it is from a run with other --units or --characters; delete it, or choose another --output"
        );
        let has_head = |case: &Case| model.coverage.iter().any(|head| head.set == case.set);
        ensure!(model.weights.len() == self.weights.len(), "it has the wrong number of weights");
        ensure!(training.cases.iter().all(has_head), "its network lacks a head for these cases");
        let in_range = self.weights.iter().all(|weight| weight.abs() <= MAX_WEIGHT.into());
        ensure!(
            in_range && (0.0..1e9).contains(&self.seconds) && self.samples < 1 << 48,
            "a value is out of range"
        );
        Ok(())
    }

    /// The rounding that was chosen for good, or else the one that suits the learner's weights now.
    pub fn rounding_for(&self, learner: &Learner) -> Rounding {
        let fitted = || Rounding::to_fit(&learner.weights, learner.sensitivity(), self.characters);
        self.rounding.clone().unwrap_or_else(fitted)
    }

    pub fn best(&self) -> Result<NetworkFile> {
        self.best.parse().context("in the best network")
    }

    pub fn best_model(&self, floor: Floor) -> Result<Model> {
        self.best()?.model(floor).cloned().context("its network lacks this floor")
    }

    pub fn keep_as_best(&mut self, model: Model, play: Vec<Survival>) -> Result<()> {
        let mut file = self.best()?;
        file.set(model);
        (self.best, self.best_play) = (file.to_string(), play);
        Ok(())
    }
}

/// A head for each set among the cases. Other heads are dropped, as the table moves on without them.
fn first_weights(
    training: &Training,
    width: Width,
    old: Option<&Model>,
) -> (Vec<Coverage>, Vec<f32>) {
    let random = &mut random_stream(training.seed, u64::MAX);
    let floats = |weights: &[i16]| weights.iter().map(|&weight| f32::from(weight)).collect();
    let mut weights =
        old.map_or_else(|| random_table(width, random), |old| floats(&old.weights[width.table()]));
    let mut coverage = Vec::<Coverage>::new();
    for case in &training.cases {
        let heights = training.heights(case);
        if let Some(head) = coverage.iter_mut().find(|head| head.set == case.set) {
            head.heights =
                *head.heights.start().min(heights.start())..=*head.heights.end().max(heights.end());
            continue;
        }
        coverage.push(Coverage { heights, set: case.set.clone() });
        let inherited = old.and_then(|old| {
            let head = old.coverage.iter().position(|head| head.set == case.set)?;
            Some(floats(&old.weights[width.head(head)]))
        });
        weights.extend(inherited.unwrap_or_else(|| random_head(width, random)));
    }
    (coverage, weights)
}
