//! Reads versions 1 to 3 of `blockout-train-checkpoint`. A model that version 3 had proven better
//! than its start was written to the output with it, where the gate now meets it as a rival.

use super::quantisation::Quantisation;
use super::state::TrainingState;
use crate::bot::evaluator::network::inputs::{FEATURES, VERSION_1_FEATURES};
use crate::bot::evaluator::network::NetworkFile;
use crate::game::Floor;
use crate::lab::common::files::parse_json;
use crate::lab::learn::learner::{Aspect, Identity};
use crate::lab::measure::arena::Case;
use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Deserialize)]
struct OldTrainingCheckpoint {
    /// Each case with its heights.
    #[serde(rename = "lessons")]
    cases: Vec<String>,
    samples: u64,
    from_zero: bool,
    /// Whether a start from zero was the user's wish. Only version 3 says.
    asked_for_zero: Option<bool>,
    weights: Vec<f32>,
    characters: usize,
    rounding: Option<Quantisation>,
    /// The text of the whole network, with the newest model.
    best: String,
}

pub fn read(text: &str) -> Result<(Identity, TrainingState)> {
    let mut old: OldTrainingCheckpoint = parse_json(text)?;
    let network: NetworkFile = old.best.parse().context("in its network")?;
    let floor = old.cases.first().and_then(|case| floor_of(case));
    let model =
        floor.and_then(|floor| network.model(floor)).context("its network lacks its floor")?;

    // Version 1 had fewer features.
    let units = model.header.width.units();
    let at = VERSION_1_FEATURES * units;
    let missing = (FEATURES - VERSION_1_FEATURES) * units;
    if old.weights.len() + missing == model.weights.len() {
        old.weights.splice(at..at, vec![0.0; missing]);
        if let Some(rounding) = &mut old.rounding {
            rounding.insert(at, missing);
        }
    }
    let mut identity = Identity::from([(Aspect::Cases, old.cases.join(", "))]);
    if let Some(asked_for_zero) = old.asked_for_zero {
        identity.insert(Aspect::Origin, asked_for_zero.to_string());
    } else if !old.from_zero {
        identity.insert(Aspect::Origin, false.to_string());
    }
    let state = TrainingState {
        samples: old.samples,
        is_new: old.from_zero,
        quantisation: old.rounding,
        ..TrainingState::with(model.header.clone(), old.weights, old.characters)
    };
    Ok((identity, state))
}

/// The floor of a case that is followed by its heights.
fn floor_of(case_and_heights: &str) -> Option<Floor> {
    let (case, _) = case_and_heights.rsplit_once(' ')?;
    Some(case.parse::<Case>().ok()?.size.floor)
}
