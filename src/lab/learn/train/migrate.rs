//! Reads versions 1 to 3 of `blockout-train-checkpoint`. A model that version 3 had proven better
//! than its start was written to the output with it, where the gate now meets it as a rival.

use super::quantisation::Quantisation;
use super::state::State;
use crate::bot::evaluator::network::inputs::{FEATURES, VERSION_1_FEATURES};
use crate::bot::evaluator::network::NetworkFile;
use crate::lab::common::files::parse_json;
use crate::lab::learn::learner::{Aspect, Identity};
use crate::lab::measure::arena::Case;
use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Deserialize)]
struct Old {
    /// Each case with its heights.
    lessons: Vec<String>,
    samples: u64,
    from_zero: bool,
    /// Whether that was the user's wish. Only version 3 says.
    asked_for_zero: Option<bool>,
    weights: Vec<f32>,
    characters: usize,
    rounding: Option<Quantisation>,
    /// The text of the whole network, with the newest model.
    best: String,
}

pub fn read(text: &str) -> Result<(Identity, State)> {
    let mut old: Old = parse_json(text)?;
    let case =
        old.lessons.first().and_then(|lesson| lesson.rsplit_once(' ')?.0.parse::<Case>().ok());
    let network: NetworkFile = old.best.parse().context("in its network")?;
    let model = case
        .and_then(|case| network.model(case.size.floor))
        .context("its network lacks its floor")?;

    // Version 1 had fewer features.
    let units = model.header.width.units();
    let (at, missing) = (VERSION_1_FEATURES * units, (FEATURES - VERSION_1_FEATURES) * units);
    if old.weights.len() + missing == model.weights.len() {
        old.weights.splice(at..at, vec![0.0; missing]);
        old.rounding.iter_mut().for_each(|steps| steps.insert(at, missing));
    }
    let mut identity = Identity::from([(Aspect::Cases, old.lessons.join(", "))]);
    let asked_for_zero = old.asked_for_zero.or((!old.from_zero).then_some(false));
    identity.extend(asked_for_zero.map(|it| (Aspect::Origin, it.to_string())));
    let state = State::with(model.header.clone(), old.weights, old.characters, old.from_zero);
    Ok((identity, State { samples: old.samples, quantisation: old.rounding, ..state }))
}
