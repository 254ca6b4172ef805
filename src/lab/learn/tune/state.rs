//! The state of a tuning run, as far as it is worth keeping across a kill.

use crate::bot::evaluator::heuristic::{Weights, FEATURE_NAMES};
use crate::lab::learn::evolution::{Named, SearchProgress};
use anyhow::{ensure, Result};
use serde::{Deserialize, Serialize};

/// One for each case, or none while the budget is not shared out yet.
pub type TuningState = Vec<CaseState>;

#[derive(Default, Serialize, Deserialize)]
pub struct CaseState {
    /// Its share of the time for learning.
    pub share: f64,
    /// The time that it has had so far.
    pub seconds: f64,
    /// `None` until the fit is done.
    pub search: Option<CaseSearch>,
    /// The new weights so far.
    pub result: Option<Named>,
}

/// The state of CMA-ES.
#[derive(Clone, Serialize, Deserialize)]
pub struct CaseSearch {
    /// The directions that it searches in. With none, it varies each weight by itself.
    pub axes: Vec<Named>,
    /// Whether it began with weights that all were 0.
    pub is_from_zero: bool,
    pub progress: SearchProgress,
}

impl CaseState {
    pub fn check(&self) -> Result<()> {
        let are_weights = |named: &Named| named.values().all(|value| value.abs() < 1e100);
        let is_in_range = self.result.as_ref().is_none_or(are_weights)
            && (0.0..=1.0).contains(&self.share)
            && self.seconds >= 0.0;
        ensure!(is_in_range, "a value is out of range");
        let Some(search) = &self.search else { return Ok(()) };
        ensure!(search.axes.iter().all(are_weights), "a value is out of range");
        search.progress.check()
    }
}

pub fn to_named(weights: &Weights) -> Named {
    FEATURE_NAMES.into_iter().map(String::from).zip(*weights).collect()
}

pub fn from_named(named: &Named) -> Weights {
    FEATURE_NAMES.map(|name| named.get(name).copied().unwrap_or(0.0))
}
