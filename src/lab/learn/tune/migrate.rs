//! Reads versions 1 and 2 of `blockout-tune-checkpoint`.

use super::state::{CaseSearch, CaseState, TuningState};
use crate::lab::common::files::parse_json;
use crate::lab::learn::evolution::{Named, SearchProgress};
use crate::lab::learn::learner::{Aspect, Identity};
use anyhow::Result;
use serde::Deserialize;

/// Version 1 has only the cases and the progress, and perhaps `from_zero` and `for_network`.
#[derive(Deserialize)]
struct OldTuningCheckpoint {
    cases: Vec<String>,
    from_zero: Option<bool>,
    #[serde(default)]
    for_network: bool,
    #[serde(rename = "steering")]
    constraints: Option<String>,
    #[serde(default)]
    shares: Vec<f64>,
    /// The results of the cases that were done. All the rest is about the next case.
    #[serde(default)]
    finished: Vec<Option<Named>>,
    centre: Option<Named>,
    #[serde(default)]
    axes: Vec<Named>,
    #[serde(flatten)]
    progress: SearchProgress,
}

pub fn read(text: &str) -> Result<(Identity, TuningState)> {
    let old: OldTuningCheckpoint = parse_json(text)?;
    let player = if old.for_network { "network 0" } else { "heuristic 0" };
    let mut identity =
        Identity::from([(Aspect::Cases, old.cases.join(" ")), (Aspect::Player, player.into())]);
    if let Some(from_zero) = old.from_zero {
        identity.insert(Aspect::Origin, from_zero.to_string());
    }
    if let Some(constraints) = old.constraints {
        identity.insert(Aspect::Limits, constraints);
    }

    let mut state = TuningState::new();
    for result in old.finished {
        // A case that was done gets no more time.
        state.push(CaseState { result, ..CaseState::default() });
    }
    let next = state.len();
    for case in next..old.cases.len() {
        let share = old.shares.get(case).copied().unwrap_or(1.0 / old.cases.len() as f64);
        state.push(CaseState { share, ..CaseState::default() });
    }
    if next < state.len() && !old.progress.mean.is_empty() {
        let is_zero = |centre: Named| centre.values().all(|&weight| weight == 0.0);
        let is_from_zero = old.centre.is_some_and(is_zero);
        state[next].result = Some(old.progress.result.clone());
        state[next].search =
            Some(CaseSearch { axes: old.axes, is_from_zero, progress: old.progress });
    }
    Ok((identity, state))
}
