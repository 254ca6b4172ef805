//! The state of a tuning run, as far as it is worth keeping across a kill.

use crate::bot::evaluator::heuristic::{Weights, FEATURE_NAMES};
use crate::lab::learn::evolution::{Named, Progress};
use anyhow::{ensure, Result};
use serde::{Deserialize, Serialize};

/// One for each case, or none while the budget is not shared out yet.
pub type State = Vec<CaseState>;

#[derive(Default, Serialize, Deserialize)]
pub struct CaseState {
    /// Its share of the time for learning, and the seconds that it has had.
    pub share: f64,
    pub seconds: f64,
    /// `None` until the fit is done.
    pub search: Option<Search>,
    /// The new weights so far.
    pub result: Option<Named>,
}

/// The state of CMA-ES.
#[derive(Serialize, Deserialize)]
pub struct Search {
    /// The directions that it searches in. With none, it varies each weight by itself.
    pub axes: Vec<Named>,
    /// Whether it began with weights that all were 0.
    pub is_from_zero: bool,
    pub progress: Progress,
}

impl CaseState {
    pub fn check(&self) -> Result<()> {
        let axes = self.search.iter().flat_map(|search| &search.axes);
        let are_weights =
            self.result.iter().chain(axes).flat_map(Named::values).all(|value| value.abs() < 1e100);
        ensure!(
            are_weights && (0.0..=1.0).contains(&self.share) && self.seconds >= 0.0,
            "a value is out of range"
        );
        self.search.as_ref().map_or(Ok(()), |search| search.progress.check())
    }
}

pub fn to_named(weights: &Weights) -> Named {
    FEATURE_NAMES.into_iter().map(String::from).zip(*weights).collect()
}

pub fn from_named(named: &Named) -> Weights {
    FEATURE_NAMES.map(|name| named.get(name).copied().unwrap_or(0.0))
}
