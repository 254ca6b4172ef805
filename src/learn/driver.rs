//! What every learning run needs: a budget, a checkpoint to resume from, a curve, and a verdict.

use super::chart::Curves;
use crate::files::{self, Format, Lock, Output};
use crate::monitor::{Monitor, Until};
use anyhow::{ensure, Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MAX_CHECKPOINT_MIB: u64 = 64;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// The verdict gets the larger of these shares of a run's time, each up to so many seconds.
const VERDICT_SHARES: [(f64, f64); 2] = [(0.35, 20.0), (0.15, 300.0)];
const SHORTEST_VERDICT: f64 = 0.3;

/// What a run starts from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// What would be uploaded now.
    Default,
    Zero,
    File,
    /// A file that is the run's output too.
    Output,
}

/// How the run that left a checkpoint differs from this one.
#[derive(Debug, thiserror::Error)]
#[error("it is from another run")]
pub enum OtherRun {
    Cases,
    Start,
    Player,
    Limits,
    Size,
    Discount,
    Parameters,
}

/// A measurement on random numbers of its own.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// With none, it takes a fixed number of samples, and so repeats exactly.
    pub time: Option<Duration>,
    pub seed: u64,
    pub monitor: &'a dyn Monitor,
}

/// A way to learn.
pub trait Method: Sized {
    /// What has to outlive a kill.
    type State: Serialize + DeserializeOwned;
    /// What the verdict found.
    type Outcome;
    const FORMAT: &'static str;
    const VERSION: u64;
    /// What its curves show.
    const MEASURE: &'static str = "blocks per loss";

    fn start(&self) -> Result<Self::State>;

    /// Refuses the state of another run, and brings an older version's up to date.
    fn resume(&self, state: &mut Self::State) -> Result<()>;

    /// Learns until the session says that the budget is spent.
    fn learn(&self, session: &mut Session<Self>) -> Result<()>;

    /// How much of a budget of the method's own is spent, from 0 to 1.
    fn spent(&self, _state: &Self::State) -> f64 {
        0.0
    }

    /// The text of a result so far, if there is one that is known to be no worse than the start.
    fn interim(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// Measures what was learned on fresh seeds. Returns the text of the result, and the verdict.
    fn conclude(&self, state: &Self::State, trial: Trial) -> Result<(String, Self::Outcome)>;
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Checkpoint<M: Method> {
    seconds: f64,
    curves: Curves,
    #[serde(flatten)]
    state: M::State,
}

impl<M: Method> Format for Checkpoint<M> {
    const NAME: &'static str = M::FORMAT;
    const VERSION: u64 = M::VERSION;
}

pub struct Driver<'a> {
    /// For the whole run, with its verdict.
    pub time: Option<Duration>,
    pub seed: u64,
    pub output: &'a Path,
    pub monitor: &'a dyn Monitor,
}

impl Driver<'_> {
    /// `None` if the monitor stopped the run. Then the checkpoint stays.
    pub fn run<M: Method>(&self, method: &M) -> Result<Option<M::Outcome>> {
        let mut files = Files::open(self.output)?;
        let mut checkpoint = self.resume_or_start(method, &mut files)?;
        let is_overspent = self.time.is_some_and(|time| checkpoint.seconds > time.as_secs_f64());
        if is_overspent {
            self.monitor.note("That is more than this whole budget, so only the verdict is left. The checkpoint stays, for a longer one.".into());
        }
        self.learn(method, &mut checkpoint, &mut files)?;
        files.save(method, &checkpoint, self.monitor)?;
        if self.monitor.should_stop() {
            return Ok(None);
        }
        self.monitor.note("Comparing on fresh seeds...".into());
        let time = self.time.map(verdict_time);
        let trial = Trial { time, seed: !self.seed, monitor: self.monitor };
        let (result, outcome) = method.conclude(&checkpoint.state, trial)?;
        if self.monitor.should_stop() {
            return Ok(None);
        }
        files.output.write(result, self.monitor)?;
        if let Some(beside) = files.beside.filter(|_| !is_overspent) {
            std::fs::remove_file(&beside.checkpoint)?;
        }
        Ok(Some(outcome))
    }

    fn resume_or_start<M: Method>(&self, method: &M, files: &mut Files) -> Result<Checkpoint<M>> {
        let Some(beside) = files.beside.as_mut().filter(|beside| beside.checkpoint.exists()) else {
            return Ok(Checkpoint {
                seconds: 0.0,
                curves: Curves::default(),
                state: method.start()?,
            });
        };
        let name = files::name(&beside.checkpoint);
        let text = files::read_text(&beside.checkpoint, MAX_CHECKPOINT_MIB)?;
        let mut checkpoint = Checkpoint::<M>::from_json(&text).context(name.clone())?;
        ensure!((0.0..1e9).contains(&checkpoint.seconds), "{name}: a value is out of range");
        if let Some(text) = method.interim(&checkpoint.state) {
            files.output.adopt(text);
        }
        method.resume(&mut checkpoint.state).context(name.clone())?;
        beside.curve.adopt(checkpoint.curves.to_svg(M::MEASURE)?);
        self.monitor.note(format!("Resuming from {name} after {:.0} s.", checkpoint.seconds));
        Ok(checkpoint)
    }

    fn learn<M: Method>(
        &self,
        method: &M,
        checkpoint: &mut Checkpoint<M>,
        files: &mut Files,
    ) -> Result<()> {
        let start = Instant::now();
        let seconds_before = checkpoint.seconds;
        let budget = self.time.map(|time| (time - verdict_time(time).min(time / 2)).as_secs_f64());
        let deadline = budget
            .map(|budget| start + Duration::from_secs_f64((budget - seconds_before).max(0.0)));
        let monitor = &Until { deadline, outer: self.monitor };
        let user = self.monitor;
        method.learn(&mut Session {
            method,
            checkpoint,
            files,
            monitor,
            user,
            whole_budget: self.time,
            budget,
            seconds_before,
            started: start,
            saved: start,
        })
    }
}

/// A method's view of its run.
pub struct Session<'a, M: Method> {
    method: &'a M,
    checkpoint: &'a mut Checkpoint<M>,
    files: &'a mut Files,
    /// It stops the work when the time is up.
    pub monitor: &'a dyn Monitor,
    /// It stops the work only to have it resumed later.
    pub user: &'a dyn Monitor,
    /// With the verdict's time.
    pub whole_budget: Option<Duration>,
    /// Without it, in seconds.
    budget: Option<f64>,
    seconds_before: f64,
    started: Instant,
    saved: Instant,
}

impl<'a, M: Method> Session<'a, M> {
    pub fn state(&mut self) -> &mut M::State {
        &mut self.checkpoint.state
    }

    fn seconds(&self) -> f64 {
        self.seconds_before + self.started.elapsed().as_secs_f64()
    }

    /// How much of the budget is spent, from 0 to 1.
    pub fn spent(&self) -> f64 {
        self.time_spent().max(self.method.spent(&self.checkpoint.state)).min(1.0)
    }

    /// The same of the budget of time alone.
    pub fn time_spent(&self) -> f64 {
        self.budget.map_or(0.0, |budget| self.seconds() / budget)
    }

    pub fn goes_on(&self) -> bool {
        self.spent() < 1.0 && !self.monitor.should_stop()
    }

    /// A measurement that takes a share of the budget.
    pub fn trial(&self, share: f64, seed: u64) -> Trial<'a> {
        let time = self.budget.map(|budget| Duration::from_secs_f64(budget * share));
        Trial { time, seed, monitor: self.user }
    }

    pub fn plot(&mut self, name: &str, value: f64) {
        let seconds = self.seconds();
        self.checkpoint.curves.add(name, seconds, value);
    }

    /// Draws a level line for what a curve started from.
    pub fn plot_start(&mut self, name: &str, value: f64) {
        self.checkpoint.curves.set_baseline(name, value);
    }

    /// Ends a step: counts its time, shows the status, and now and then saves.
    pub fn advance(&mut self, status: String) -> Result<()> {
        self.checkpoint.seconds = self.seconds();
        self.user.progress(self.spent(), status);
        if self.saved.elapsed() >= SAVE_EVERY {
            self.files.save(self.method, self.checkpoint, self.user)?;
            self.saved = Instant::now();
        }
        Ok(())
    }
}

fn verdict_time(budget: Duration) -> Duration {
    let times = VERDICT_SHARES.map(|(share, most)| (budget.as_secs_f64() * share).min(most));
    Duration::from_secs_f64(times.into_iter().fold(SHORTEST_VERDICT, f64::max))
}

/// The budget of a run whose verdict gets this much time.
pub fn budget_for(verdict: Duration) -> Duration {
    let [(short_share, most), (long_share, _)] = VERDICT_SHARES;
    verdict.div_f64(if verdict.as_secs_f64() <= most { short_share } else { long_share })
}

struct Files {
    output: Output,
    /// A stream gets only the final result, and nothing beside it.
    beside: Option<Companions>,
}

struct Companions {
    checkpoint: PathBuf,
    curve: Output,
    _lock: Option<Lock>,
}

impl Files {
    fn open(path: &Path) -> Result<Self> {
        let output = Output::open(path)?;
        if !output.is_file() {
            return Ok(Self { output, beside: None });
        }
        let _lock = Lock::take(&output)?;
        let curve = Output::open(&files::companion(path, "svg"))?;
        let checkpoint = files::companion(path, "checkpoint");
        Ok(Self { output, beside: Some(Companions { checkpoint, curve, _lock }) })
    }

    fn save<M: Method>(
        &mut self,
        method: &M,
        checkpoint: &Checkpoint<M>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let Some(beside) = &mut self.beside else { return Ok(()) };
        let written = files::replace(&beside.checkpoint, &checkpoint.to_json());
        written.with_context(|| format!("cannot write {}", beside.checkpoint.display()))?;
        if let Some(text) = method.interim(&checkpoint.state) {
            self.output.write(text, monitor)?;
        }
        if checkpoint.curves.is_empty() {
            return Ok(());
        }
        beside.curve.write(checkpoint.curves.to_svg(M::MEASURE)?, monitor)
    }
}
