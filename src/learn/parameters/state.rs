//! The state of a run on a bot's parameters, as far as it is worth keeping across a kill.

use super::profile::Profile;
use crate::arena::referee::Loss;
use crate::arena::{Fault, Sources};
use crate::learn::evolution::Progress;
use crate::parameters::{Parameters, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many settings are kept of those that failed in one way.
const EXAMPLES: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct State {
    /// `None` until the bot has been heard.
    pub fingerprint: Option<Fingerprint>,
    /// Each case's share of the moves, or none until the bot has been checked.
    pub shares: Vec<f64>,
    pub progress: Progress,
    pub failures: Failures,
    /// Made at the end, for the report.
    #[serde(skip)]
    pub profiles: Vec<Profile>,
}

/// What shows that a command still runs the same bot.
#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    pub sources: Sources,
    /// The text of some parameters, and a checksum of its first answers with those.
    pub start: String,
    pub answers: u64,
}

/// The candidates that crashed, were late or answered illegally, by cause.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Failures(pub BTreeMap<Loss, Failed>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Failed {
    pub count: u64,
    pub examples: Vec<Vec<(String, Value)>>,
}

impl Failures {
    pub fn add(&mut self, parameters: &Parameters, fault: &Fault) {
        let failed = self.0.entry(fault.cause).or_default();
        failed.count += 1;
        let values = parameters.0.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
        if failed.examples.len() < EXAMPLES && !failed.examples.contains(&values) {
            failed.examples.push(values);
        }
    }
}
