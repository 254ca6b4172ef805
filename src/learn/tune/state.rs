//! The state of a tuning run, as far as it is worth keeping across a kill.

use crate::bot::evaluator::heuristic::{Weights, FEATURE_NAMES};
use crate::files::WeightsText;
use crate::learn::evolution::{Named, Progress};
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub cases: Vec<String>,
    /// The text of the weights file that the run began with.
    pub old: String,
    /// The first checkpoints do not say.
    #[serde(default)]
    pub from_zero: Option<bool>,
    #[serde(default)]
    pub for_network: bool,
    /// What the user held and bounded. Version 1 lacks it.
    #[serde(default)]
    pub steering: Option<String>,
    /// Each case's share of the budget, once that is planned.
    #[serde(default)]
    pub shares: Vec<f64>,
    /// The results of the cases that are done, or `None` for one that keeps its weights.
    #[serde(default)]
    pub finished: Vec<Option<Named>>,
    /// What CMA-ES began with in the next case, and the directions that it searches in.
    #[serde(default)]
    pub centre: Option<Named>,
    #[serde(default)]
    pub axes: Vec<Named>,
    /// Its mean is empty until then.
    #[serde(flatten)]
    pub progress: Progress,
}

impl State {
    pub fn check(&self) -> Result<()> {
        let named = self.finished.iter().flatten().chain(&self.centre).chain(&self.axes);
        let is_in_range = named.flat_map(Named::values).all(|value| value.abs() < 1e100)
            && self.shares.iter().all(|share| (0.0..=1.0).contains(share))
            && [0, self.cases.len()].contains(&self.shares.len())
            && self.finished.len() <= self.cases.len();
        ensure!(is_in_range, "a value is out of range");
        self.progress.check()?;
        self.old().map(drop)
    }

    pub fn old(&self) -> Result<WeightsText> {
        WeightsText::new(self.old.clone()).context("in the old weights")
    }

    /// A case's new weights so far.
    pub fn result(&self, case: usize) -> Option<Weights> {
        let is_begun = case == self.finished.len() && !self.progress.result.is_empty();
        let current = is_begun.then_some(&self.progress.result);
        self.finished.get(case).map_or(current, Option::as_ref).map(from_named)
    }

    pub fn finish_case(&mut self, result: Option<Weights>) {
        self.finished.push(result.as_ref().map(to_named));
        self.centre = None;
        self.axes.clear();
        self.progress = Progress::default();
    }
}

pub fn to_named(weights: &Weights) -> Named {
    let named = FEATURE_NAMES.into_iter().map(String::from).zip(*weights);
    named.collect()
}

pub fn from_named(named: &Named) -> Weights {
    FEATURE_NAMES.map(|name| named.get(name).copied().unwrap_or(0.0))
}
