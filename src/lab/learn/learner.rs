//! What the driver asks of a learner, and what it gives one to work with.

use crate::lab::common::monitor::Monitor;
use crate::lab::common::plot::Curves;
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_secs(2);

/// A way in which two runs can differ, so that one must not resume the other.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error,
)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    #[error("a run of another command")]
    Command,
    #[error("a run on other cases")]
    Cases,
    /// Whether it began from zero.
    #[error("a run with another --from")]
    Origin,
    #[error("a run with other starting values")]
    Start,
    #[error("a run with another --eval, --depth or --bot")]
    Player,
    #[error("a run with other holds or ranges")]
    Limits,
    #[error("a run with other --units or --characters")]
    Size,
    #[error("a run with another --discount")]
    Discount,
    #[error("a run that differs in --drop-others or --judge")]
    Heads,
    #[error("a run with other parameters")]
    Parameters,
    #[error("a run of a bot that has changed since")]
    Bot,
    #[error("a run with another --seed")]
    Seed,
}

/// An aspect that either run leaves out is not compared.
pub type Identity = BTreeMap<Aspect, String>;

pub trait Learner {
    /// What has to outlive a kill.
    type State: Serialize + DeserializeOwned;
    const FORMAT: &'static str;
    const VERSION: u64;
    /// What its curves show.
    const MEASURE: &'static str = "blocks per loss";

    /// Turns the checkpoint of an earlier version into today's identity and state.
    fn migrate(text: &str) -> Result<(Identity, Self::State)>;

    fn identity(&self) -> Identity;

    fn start(&self) -> Result<Self::State>;

    /// Refuses a state from a file that it could not work with.
    fn check(&self, state: &Self::State) -> Result<()>;

    /// Learns until the session's budget is spent.
    fn learn(&self, state: &mut Self::State, session: &mut Session) -> Result<()>;

    /// The text of what it has learned, if anything.
    fn candidate(&self, state: &Self::State) -> Result<Option<String>>;

    /// Makes a candidate of another file's text.
    fn import(&self, text: &str) -> Result<ImportedCandidate>;
}

/// The run's start, with the part that the run is about taken from another file.
pub struct ImportedCandidate {
    pub text: String,
    /// Each value that a hold or a range changed, as `name = value`.
    pub limited: Vec<String>,
}

/// Writes a checkpoint, from the seconds so far, the curves and the state.
pub type Save<'a> = &'a mut dyn FnMut(f64, &Curves, Value) -> Result<()>;

/// A learner's view of its run.
pub struct Session<'a> {
    /// It stops the work when the time for learning is up.
    pub monitor: &'a dyn Monitor,
    /// It stops the work only at the user's wish.
    pub user: &'a dyn Monitor,
    /// The time of the whole run, and the part of it that is for learning.
    pub total: Option<Duration>,
    pub budget: Option<Duration>,
    pub curves: Curves,
    pub(super) seconds_before: f64,
    pub(super) started: Instant,
    /// When the last checkpoint was written. The first step writes one at once.
    pub(super) saved: Option<Instant>,
    pub(super) save: Save<'a>,
}

impl Session<'_> {
    /// How long it has learned, also before a kill.
    pub fn seconds(&self) -> f64 {
        self.seconds_before + self.started.elapsed().as_secs_f64()
    }

    /// How much of the time for learning is spent, from 0 to 1.
    pub fn spent(&self) -> f64 {
        self.budget.map_or(0.0, |budget| self.seconds() / budget.as_secs_f64()).min(1.0)
    }

    pub fn goes_on(&self) -> bool {
        !self.monitor.should_stop()
    }

    pub fn plot(&mut self, name: &str, value: f64) {
        self.curves.add(name, self.seconds(), value);
    }

    /// Ends a step: shows how far the run is, and now and then saves its state.
    pub fn advance(&mut self, state: &impl Serialize, done: f64, status: String) -> Result<()> {
        self.user.progress(done, status);
        if self.saved.is_none_or(|saved| saved.elapsed() >= SAVE_EVERY) {
            let seconds = self.seconds();
            (self.save)(seconds, &self.curves, serde_json::to_value(state)?)?;
            self.saved = Some(Instant::now());
        }
        Ok(())
    }
}
