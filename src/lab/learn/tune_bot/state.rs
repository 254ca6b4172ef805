//! The state of a run on a bot's parameters, as far as it is worth keeping across a kill.

use super::faults::FaultyValues;
use super::pace::Fingerprint;
use super::profile::ParameterProfile;
use crate::lab::learn::evolution::{Named, SearchProgress};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct BotTuningState {
    /// `None` until the bot has played.
    pub fingerprint: Option<Fingerprint>,
    /// Each case's share of the moves. It is empty until the bot has been checked.
    pub shares: Vec<f64>,
    /// The factor by which an axis's step was widened, to get it off a plateau.
    #[serde(default)]
    pub widths: Named,
    pub progress: SearchProgress,
    #[serde(rename = "failures")]
    pub faults: FaultyValues,
    /// Made at the end, for the report.
    #[serde(skip)]
    pub profiles: Vec<ParameterProfile>,
}

impl BotTuningState {
    pub fn new(progress: SearchProgress) -> Self {
        Self {
            fingerprint: None,
            shares: Vec::new(),
            widths: Named::new(),
            progress,
            faults: FaultyValues::default(),
            profiles: Vec::new(),
        }
    }
}
