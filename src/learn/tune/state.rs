//! The state of a tuning run, as far as it is worth keeping across a kill.

use crate::bot::evaluator::heuristic::{Weights, WeightsFile, FEATURE_NAMES};
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Only the proportions of weights matter, so they are kept at this length.
const LENGTH: f64 = 10.0;
/// Polyak averaging takes the games' noise out of the result. The n-th mean gets a share of about
/// this over n, so that the early ones fade.
const AVERAGING: f64 = 3.0;

/// By name, so that a checkpoint outlives a new feature.
type Named = BTreeMap<String, f64>;

/// The covariance is not kept: a resumed run learns it again.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub cases: Vec<String>,
    /// The text of the weights file that the run began with.
    pub old: String,
    /// Whether it began from zero, and whether it tunes for the network. Not known of every run.
    #[serde(default)]
    pub from_zero: Option<bool>,
    #[serde(default)]
    pub for_network: bool,
    /// The results of the groups of cases that are done. The rest of the state is the next group's.
    #[serde(default)]
    finished: Vec<Option<Named>>,
    pub generation: u64,
    mean: Named,
    pub step: f64,
    /// A moving average of the mean.
    result: Named,
}

impl State {
    pub fn new(cases: Vec<String>, old: &WeightsFile, from_zero: bool, for_network: bool) -> Self {
        Self {
            cases,
            old: old.to_string(),
            from_zero: Some(from_zero),
            for_network,
            ..Self::default()
        }
    }

    pub fn check(&self) -> Result<()> {
        let named = self.finished.iter().flatten().chain([&self.mean, &self.result]);
        let mut values = named.flat_map(Named::values).chain([&self.step]);
        let in_range =
            values.all(|value| value.abs() < 1e9) && self.step > 0.0 && self.generation < 1 << 32;
        ensure!(in_range, "a value is out of range");
        self.old().map(drop)
    }

    pub fn old(&self) -> Result<WeightsFile> {
        self.old.parse().context("in the old weights")
    }

    /// The number of the group that is being tuned.
    pub fn group(&self) -> usize {
        self.finished.len()
    }

    pub fn mean(&self) -> Weights {
        from_named(&self.mean)
    }

    /// A group's weights, unless it has kept its old ones so far.
    pub fn result(&self, group: usize) -> Option<Weights> {
        let current = (group == self.group() && self.generation > 0).then_some(&self.result);
        let weights = from_named(self.finished.get(group).map_or(current, Option::as_ref)?);
        // Adding 0 turns -0 into 0.
        Some(weights.map(|weight| (weight * 100.0).round() / 100.0 + 0.0))
    }

    pub fn begin_group(&mut self, start: &Weights, step: f64) {
        self.generation = 0;
        self.mean = to_named(start.map(|weight| weight / scale(start)));
        self.result = self.mean.clone();
        self.step = step;
    }

    pub fn finish_group(&mut self) {
        self.finished.push((self.generation > 0).then(|| self.result.clone()));
        self.generation = 0;
    }

    /// Records a finished generation.
    pub fn advance(&mut self, mean: &Weights, step: f64) {
        self.generation += 1;
        let averaging = AVERAGING / (self.generation as f64 + AVERAGING - 1.0);
        self.step = step / scale(mean);
        self.mean = to_named(mean.map(|weight| weight / scale(mean)));
        for (name, weight) in &self.mean {
            let result = self.result.entry(name.clone()).or_default();
            *result += (weight - *result) * averaging;
        }
    }
}

fn scale(weights: &Weights) -> f64 {
    let length = weights.iter().fold(0.0, |length: f64, &weight| length.hypot(weight));
    (length / LENGTH).max(f64::MIN_POSITIVE)
}

fn to_named(weights: Weights) -> Named {
    FEATURE_NAMES.into_iter().map(String::from).zip(weights).collect()
}

fn from_named(named: &Named) -> Weights {
    FEATURE_NAMES.map(|name| named.get(name).copied().unwrap_or(0.0))
}
