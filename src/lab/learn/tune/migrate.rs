//! Reads versions 1 and 2 of `blockout-tune-checkpoint`.

use super::state::{CaseState, Search, State};
use crate::lab::common::files::parse_json;
use crate::lab::learn::evolution::{Named, Progress};
use crate::lab::learn::learner::{Aspect, Identity};
use anyhow::Result;
use serde::Deserialize;

/// Version 1 has only the cases and the progress, and perhaps the next two.
#[derive(Deserialize)]
struct Old {
    cases: Vec<String>,
    from_zero: Option<bool>,
    #[serde(default)]
    for_network: bool,
    steering: Option<String>,
    #[serde(default)]
    shares: Vec<f64>,
    /// The results of the cases that were done. All the rest is about the next case.
    #[serde(default)]
    finished: Vec<Option<Named>>,
    centre: Option<Named>,
    #[serde(default)]
    axes: Vec<Named>,
    #[serde(flatten)]
    progress: Progress,
}

pub fn read(text: &str) -> Result<(Identity, State)> {
    let old: Old = parse_json(text)?;
    let player = if old.for_network { "network 0" } else { "heuristic 0" };
    let mut identity =
        Identity::from([(Aspect::Cases, old.cases.join(" ")), (Aspect::Player, player.into())]);
    identity.extend(old.from_zero.map(|it| (Aspect::Origin, it.to_string())));
    identity.extend(old.steering.map(|it| (Aspect::Limits, it)));

    // A case that was done gets no more time.
    let mut state: State = old
        .finished
        .into_iter()
        .map(|result| CaseState { result, ..CaseState::default() })
        .collect();
    let next = state.len();
    for case in next..old.cases.len() {
        let share = old.shares.get(case).copied().unwrap_or(1.0 / old.cases.len() as f64);
        state.push(CaseState { share, ..CaseState::default() });
    }
    if let Some(case) = state.get_mut(next).filter(|_| !old.progress.mean.is_empty()) {
        let is_from_zero = old.centre.is_some_and(|centre| centre.values().all(|&it| it == 0.0));
        case.result = Some(old.progress.result.clone());
        case.search = Some(Search { axes: old.axes, is_from_zero, progress: old.progress });
    }
    Ok((identity, state))
}
