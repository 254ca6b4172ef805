//! What every learning run needs: a budget, a checkpoint to resume from, a curve, and a verdict.

use super::chart::Curves;
use super::verdict::{self, Comparison};
use crate::arena::Case;
use crate::bot::settings::Settings;
use crate::files::{self, Format, Lock, Output};
use crate::monitor::{Monitor, Until};
use anyhow::{ensure, Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MAX_CHECKPOINT_MIB: u64 = 64;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// The verdict's share of the time, and its bounds in seconds.
const VERDICT_SHARE: f64 = 0.1;
const SHORTEST_VERDICT: f64 = 0.3;
const LONGEST_VERDICT: f64 = 90.0;

/// What `--from` named.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Shipped,
    Zero,
    File,
    /// A file that is the run's output too.
    Output,
}

/// Why a checkpoint is refused.
pub fn other_run(difference: &str) -> String {
    format!("it is from a run {difference}; delete it, or choose another --output")
}

/// A way to learn.
pub trait Method: Sized {
    /// What has to outlive a kill.
    type State: Serialize + DeserializeOwned;
    const FORMAT: &'static str;
    const VERSION: u64;

    fn start(&self) -> Result<Self::State>;

    /// Refuses the state of another run, and brings an older version's up to date.
    fn resume(&self, state: &mut Self::State) -> Result<()>;

    /// Learns until the session says that the budget is spent.
    fn learn(&self, session: &mut Session<Self>) -> Result<()>;

    /// How much of a budget of the method's own is spent, from 0 to 1.
    fn spent(&self, _state: &Self::State) -> f64 {
        0.0
    }

    /// The text of the result so far.
    fn output(&self, state: &Self::State) -> Result<String>;

    /// The cases of the verdict, the player with the result, and the one that it should beat.
    fn contest(&self, state: &Self::State) -> Result<(Vec<Case>, [Settings; 2])>;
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
    pub fn run<M: Method>(&self, method: &M) -> Result<Option<Comparison>> {
        let mut files = Files::open(self.output)?;
        let mut checkpoint = self.resume_or_start(method, &mut files)?;
        files.save(method, &checkpoint, self.monitor)?;
        self.learn(method, &mut checkpoint, &mut files)?;
        files.save(method, &checkpoint, self.monitor)?;
        if self.monitor.should_stop() {
            return Ok(None);
        }
        self.monitor.note("Comparing on fresh seeds...".into());
        let (cases, players) = method.contest(&checkpoint.state)?;
        let time = verdict_time(self.time.map_or(checkpoint.seconds, |time| time.as_secs_f64()));
        let comparison = verdict::compare(cases, players, time, !self.seed, self.monitor)?;
        if self.monitor.should_stop() {
            return Ok(None);
        }
        files.finish(method.output(&checkpoint.state)?, self.monitor)?;
        Ok(Some(comparison))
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
        if let Ok(text) = method.output(&checkpoint.state) {
            files.output.adopt(text);
        }
        method.resume(&mut checkpoint.state).context(name.clone())?;
        beside.curve.adopt(checkpoint.curves.to_svg()?);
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
        let budget = self
            .time
            .map(|time| (time - verdict_time(time.as_secs_f64()).min(time / 2)).as_secs_f64());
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
    /// In seconds.
    budget: Option<f64>,
    seconds_before: f64,
    started: Instant,
    saved: Instant,
}

impl<M: Method> Session<'_, M> {
    pub fn state(&mut self) -> &mut M::State {
        &mut self.checkpoint.state
    }

    /// How much of the budget is spent, from 0 to 1.
    pub fn spent(&self) -> f64 {
        let by_time = self.budget.map_or(0.0, |budget| self.checkpoint.seconds / budget);
        by_time.max(self.method.spent(&self.checkpoint.state)).min(1.0)
    }

    pub fn goes_on(&self) -> bool {
        self.spent() < 1.0 && !self.monitor.should_stop()
    }

    pub fn budget(&self) -> Duration {
        Duration::from_secs_f64(self.budget.unwrap_or(0.0))
    }

    pub fn plot(&mut self, case: &Case, blocks_per_loss: f64) {
        self.checkpoint.curves.add(case.to_string(), self.checkpoint.seconds, blocks_per_loss);
    }

    /// Ends a step: counts its time, shows the status, and now and then saves.
    pub fn advance(&mut self, status: String) -> Result<()> {
        self.checkpoint.seconds = self.seconds_before + self.started.elapsed().as_secs_f64();
        self.user.progress(self.spent(), status);
        if self.saved.elapsed() >= SAVE_EVERY {
            self.files.save(self.method, self.checkpoint, self.user)?;
            self.saved = Instant::now();
        }
        Ok(())
    }
}

fn verdict_time(seconds: f64) -> Duration {
    Duration::from_secs_f64((seconds * VERDICT_SHARE).clamp(SHORTEST_VERDICT, LONGEST_VERDICT))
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
        self.output.write(method.output(&checkpoint.state)?, monitor)?;
        beside.curve.write(checkpoint.curves.to_svg()?, monitor)
    }

    fn finish(mut self, result: String, monitor: &dyn Monitor) -> Result<()> {
        self.output.write(result, monitor)?;
        self.beside.map_or(Ok(()), |beside| Ok(std::fs::remove_file(&beside.checkpoint)?))
    }
}
