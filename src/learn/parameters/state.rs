//! The state of a run on a bot's parameters, as far as it is worth keeping across a kill.

use super::failures::Failures;
use super::profile::Profile;
use crate::arena::Sources;
use crate::learn::evolution::Progress;
use serde::{Deserialize, Serialize};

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
