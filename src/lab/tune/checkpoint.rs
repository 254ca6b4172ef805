//! The state of a tuning run, as far as it is worth keeping across a kill.

use super::Tuning;
use crate::bot::heuristic::{Weights, WeightsFile, FEATURE_COUNT, FEATURE_NAMES};
use crate::lab::chart::Curves;
use crate::lab::files::{read_checkpoint, Format};
use crate::lab::text::note;
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// Only the proportions of weights matter, so they are kept at this length.
const LENGTH: f64 = 10.0;

/// By name, so that a checkpoint outlives a new feature.
type Named = BTreeMap<String, f64>;

/// The covariance is not kept: a resumed run learns it again.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    cases: Vec<String>,
    /// The text of the weights file that the run began with.
    old: String,
    pub generation: u64,
    pub seconds: f64,
    mean: Named,
    pub step: f64,
    /// A moving average of the mean.
    result: Named,
    pub curves: Curves,
}

impl Format for Checkpoint {
    const NAME: &'static str = "blockout-tune-checkpoint";
    const VERSION: u64 = 1;
}

impl Checkpoint {
    pub fn resume_or_start(path: &Path, tuning: &Tuning) -> Result<Self> {
        let cases: Vec<String> = tuning.cases.iter().map(|case| case.with_seed(0)).collect();
        if let Some(saved) = read_checkpoint::<Self>(path)? {
            saved.check(&cases).with_context(|| path.display().to_string())?;
            note(format!(
                "Resuming from {} after generation {}.",
                path.display(),
                saved.generation
            ));
            return Ok(saved);
        }
        let first = &tuning.cases[0];
        let (start, step) = match tuning.from_zero {
            true => ([0.0; FEATURE_COUNT], 1.0),
            false => (*tuning.old.weights(first.size.floor, Some(&first.set)), 0.3),
        };
        let mean = to_named(start.map(|weight| weight / scale(&start)));
        let (old, curves) = (tuning.old.to_string(), Curves::default());
        Ok(Self {
            cases,
            old,
            generation: 0,
            seconds: 0.0,
            result: mean.clone(),
            mean,
            step,
            curves,
        })
    }

    fn check(&self, cases: &[String]) -> Result<()> {
        ensure!(
            self.cases == cases,
            "it is from a run on other cases; delete it, or choose another --output"
        );
        let is_sane = |value: &f64| value.abs() < 1e9;
        let mut values =
            self.mean.values().chain(self.result.values()).chain([&self.step, &self.seconds]);
        ensure!(
            values.all(is_sane) && self.step > 0.0 && self.generation < 1 << 32,
            "a value is out of range"
        );
        self.old().map(drop)
    }

    pub fn old(&self) -> Result<WeightsFile> {
        self.old.parse().context("in the old weights")
    }

    pub fn mean(&self) -> Weights {
        from_named(&self.mean)
    }

    pub fn result(&self) -> Weights {
        from_named(&self.result)
    }

    /// Records a finished generation.
    pub fn advance(&mut self, mean: &Weights, step: f64, averaging: f64) {
        let (scale, result) = (scale(mean), self.result());
        let mean = mean.map(|weight| weight / scale);
        self.generation += 1;
        self.result =
            to_named(std::array::from_fn(|i| result[i] + (mean[i] - result[i]) * averaging));
        (self.mean, self.step) = (to_named(mean), step / scale);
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
