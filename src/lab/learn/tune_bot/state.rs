//! The state of a run on a bot's parameters, as far as it is worth keeping across a kill.

use super::failures::Failures;
use super::pace::Fingerprint;
use super::profile::Profile;
use crate::lab::learn::evolution::{Named, Progress};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct State {
    /// `None` until the bot has played.
    pub fingerprint: Option<Fingerprint>,
    /// Each case's share of the moves. It is empty until the bot has been checked.
    pub shares: Vec<f64>,
    /// The factor by which an axis's step was widened, to get it off a plateau.
    #[serde(default)]
    pub widths: Named,
    pub progress: Progress,
    pub failures: Failures,
    /// Made at the end, for the report.
    #[serde(skip)]
    pub profiles: Vec<Profile>,
}

impl State {
    pub fn new(progress: Progress) -> Self {
        Self {
            fingerprint: None,
            shares: Vec::new(),
            widths: Named::new(),
            progress,
            failures: Failures::default(),
            profiles: Vec::new(),
        }
    }
}
