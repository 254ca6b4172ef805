//! Reads version 1 of `blockout-parameters-checkpoint`.

use super::state::BotTuningState;
use crate::lab::common::files::parse_json;
use crate::lab::learn::evolution::SearchProgress;
use crate::lab::learn::learner::{Aspect, Identity};
use anyhow::Result;
use serde::Deserialize;

#[derive(Deserialize)]
struct OldBotCheckpoint {
    cases: Vec<String>,
    checksum: u64,
    /// Each as `name=start:low..high`.
    parameters: Vec<String>,
    shares: Vec<f64>,
    #[serde(flatten)]
    progress: SearchProgress,
}

pub fn read(text: &str) -> Result<(Identity, BotTuningState)> {
    let OldBotCheckpoint { cases, checksum, parameters, shares, progress } = parse_json(text)?;
    let mut names = Vec::new();
    let mut starts = Vec::new();
    for parameter in &parameters {
        let (name, rest) = parameter.split_once('=').unwrap_or((parameter, ""));
        names.push(name);
        starts.push(rest.split(':').next().unwrap_or_default());
    }
    let identity = Identity::from([
        (Aspect::Cases, cases.join(" ")),
        (Aspect::Player, checksum.to_string()),
        (Aspect::Parameters, names.join(" ")),
        (Aspect::Start, starts.join(" ")),
    ]);
    Ok((identity, BotTuningState { shares, ..BotTuningState::new(progress) }))
}
