//! Reads version 1 of `blockout-parameters-checkpoint`.

use super::state::State;
use crate::lab::common::files::parse_json;
use crate::lab::learn::evolution::Progress;
use crate::lab::learn::learner::{Aspect, Identity};
use anyhow::Result;
use serde::Deserialize;

#[derive(Deserialize)]
struct Old {
    cases: Vec<String>,
    checksum: u64,
    /// Each as `name=start:low..high`.
    parameters: Vec<String>,
    shares: Vec<f64>,
    #[serde(flatten)]
    progress: Progress,
}

pub fn read(text: &str) -> Result<(Identity, State)> {
    let Old { cases, checksum, parameters, shares, progress } = parse_json(text)?;
    let mut names = Vec::new();
    let mut starts = Vec::new();
    for parameter in &parameters {
        let mut parts = parameter.split(['=', ':']);
        names.extend(parts.next());
        starts.extend(parts.next());
    }
    let identity = Identity::from([
        (Aspect::Cases, cases.join(" ")),
        (Aspect::Player, checksum.to_string()),
        (Aspect::Parameters, names.join(" ")),
        (Aspect::Start, starts.join(" ")),
    ]);
    Ok((identity, State { shares, ..State::new(progress) }))
}
