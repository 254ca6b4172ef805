//! Runs a learner, keeps its candidate, and lets the gate decide whether the output takes it.

use super::budget;
use super::checkpoint::Checkpoint;
use super::disposal::{dispose, Disposal, Situation};
use super::learner::{Aspect, Learner, Session};
use super::run_files::RunFiles;
use crate::lab::common::files::{self, upload};
use crate::lab::common::monitor::{Trial, Until};
use crate::lab::common::plot::Curves;
use crate::lab::common::random::checksum;
use crate::lab::common::stats::Verdict;
use crate::lab::learn::gate::{rule, Ruling, Subject};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub struct Driver<'a> {
    /// For the whole run.
    pub trial: Trial<'a>,
    pub output: &'a Path,
    /// A file to put before the gate, instead of learning.
    pub candidate: Option<&'a Path>,
}

/// How a run ended.
pub struct RunResult<State> {
    /// `None` if there was no learning.
    pub state: Option<State>,
    /// `None` if nothing was learned.
    pub candidate: Option<CandidateFile>,
    /// `None` if there is no candidate, or if the run was stopped.
    pub ruling: Option<Ruling>,
}

impl<State> RunResult<State> {
    pub fn is_taken(&self) -> bool {
        self.ruling.as_ref().is_some_and(|ruling| ruling.verdict() == Verdict::Better)
    }
}

pub struct CandidateFile {
    pub text: String,
    /// The file that holds it until the output takes it.
    pub file: PathBuf,
    /// Whether that file holds nothing else. The gate may have seen only a part of it.
    is_whole_file: bool,
}

impl Driver<'_> {
    pub fn run<L: Learner, S: Subject>(
        &self,
        learner: &L,
        subject: &S,
    ) -> Result<RunResult<L::State>> {
        let started = Instant::now();
        let monitor = self.trial.monitor;
        let mut files = RunFiles::open(self.output)?;
        if files.read_output(subject)?.is_some_and(|held| held != *subject.start()) {
            monitor.note(format!(
                "The result must also beat what {0} holds now. To build on that, give --from {0}.",
                self.output.display()
            ));
        }
        let mut result = match self.candidate {
            Some(path) => self.read_candidate(learner, subject, path)?,
            None => self.learn(learner, &mut files)?,
        };
        if monitor.should_stop() {
            return Ok(result);
        }
        let Some(candidate) = &result.candidate else {
            // A checkpoint with no candidate holds no result.
            files.delete_checkpoint()?;
            return Ok(result);
        };
        let ruling = self.ask_gate(subject, candidate, &files, started.elapsed())?;
        if !monitor.should_stop() {
            self.conclude(candidate, &ruling, &mut files)?;
            result.ruling = Some(ruling);
        }
        Ok(result)
    }

    fn read_candidate<State>(
        &self,
        learner: &impl Learner,
        subject: &impl Subject,
        path: &Path,
    ) -> Result<RunResult<State>> {
        let text = files::read_text(path, upload::MAX_MIB)?;
        let imported = learner.import(&text).with_context(|| files::name(path))?;
        if !imported.limited.is_empty() {
            let values = imported.limited.join(", ");
            let note = format!("Within this run's holds and ranges, it has {values}.");
            self.trial.monitor.note(note);
        }
        let is_whole_file = subject.read(&imported.text)? == subject.read(&text)?;
        let candidate = CandidateFile { text: imported.text, file: path.into(), is_whole_file };
        Ok(RunResult { state: None, candidate: Some(candidate), ruling: None })
    }

    /// Learns, and puts the candidate and the checkpoint on disk before anything is decided.
    fn learn<L: Learner>(&self, learner: &L, files: &mut RunFiles) -> Result<RunResult<L::State>> {
        let monitor = self.trial.monitor;
        let (mut checkpoint, mut state) = match self.resume(learner, files)? {
            Some(resumed) => resumed,
            None => (Checkpoint::new(learner.identity(), self.trial.seed), learner.start()?),
        };
        self.spend_budget(learner, &mut checkpoint, &mut state, files)?;
        let mut candidate = None;
        if let Some(text) = learner.candidate(&state)? {
            let file = files.keep(text.clone(), monitor)?;
            checkpoint.candidate = Some(checksum(text.as_bytes()));
            checkpoint.is_past_candidate = false;
            candidate = Some(CandidateFile { text, file, is_whole_file: true });
        }
        files.save::<L>(&checkpoint, &state, monitor)?;
        Ok(RunResult { state: Some(state), candidate, ruling: None })
    }

    /// `None` if there is no checkpoint of this very run. That of another run is set aside.
    fn resume<L: Learner>(
        &self,
        learner: &L,
        files: &mut RunFiles,
    ) -> Result<Option<(Checkpoint, L::State)>> {
        let monitor = self.trial.monitor;
        // A run that cannot start must leave the checkpoint where it is.
        learner.start()?;
        let Some(path) = files.existing_checkpoint() else { return Ok(None) };
        let (checkpoint, state) = match Checkpoint::read_for(learner, self.trial.seed, &path) {
            Ok(resumed) => resumed,
            Err(error) => {
                let aspect = error.downcast::<Aspect>().with_context(|| files::name(&path))?;
                let kept = files::keep_copy(&path)?;
                files.delete_checkpoint()?;
                monitor.note(format!(
                    "Starting afresh: {} is from {aspect}. It is kept as {}.",
                    path.display(),
                    kept.display()
                ));
                return Ok(None);
            }
        };
        files.adopt_last(checkpoint.candidate);
        monitor.note(format!(
            "Resuming from {} after {:.0} s.",
            path.display(),
            checkpoint.seconds
        ));
        Ok(Some((checkpoint, state)))
    }

    fn spend_budget<L: Learner>(
        &self,
        learner: &L,
        checkpoint: &mut Checkpoint,
        state: &mut L::State,
        files: &mut RunFiles,
    ) -> Result<()> {
        let started = Instant::now();
        let user = self.trial.monitor;
        let budget = self.trial.time.map(budget::for_learning);
        let used = Duration::from_secs_f64(checkpoint.seconds);
        if budget.is_some_and(|budget| budget <= used) {
            user.note("The time for learning is spent, so only the verdict is left.".into());
            return Ok(());
        }
        let mut save = |seconds, curves: &Curves, state| {
            let curves = curves.clone();
            let now = Checkpoint { seconds, curves, is_past_candidate: true, ..checkpoint.clone() };
            files.save::<L>(&now, &state, user)
        };
        let until = Until { deadline: budget.map(|budget| started + budget - used), outer: user };
        let mut session = Session {
            monitor: &until,
            user,
            total: self.trial.time,
            budget,
            curves: checkpoint.curves.clone(),
            seconds_before: checkpoint.seconds,
            started,
            saved: None,
            save: &mut save,
        };
        learner.learn(state, &mut session)?;
        let seconds = session.seconds();
        checkpoint.curves = session.curves;
        checkpoint.seconds = seconds;
        Ok(())
    }

    /// The gate gets the time that learning left, and never less than its own share.
    fn ask_gate<S: Subject>(
        &self,
        subject: &S,
        candidate: &CandidateFile,
        files: &RunFiles,
        used: Duration,
    ) -> Result<Ruling> {
        let trial = Trial {
            time: self.trial.time.map(|all| all.saturating_sub(used).max(budget::for_gate(all))),
            seed: !self.trial.seed ^ checksum(candidate.text.as_bytes()),
            monitor: self.trial.monitor,
        };
        let output = files.read_output(subject)?;
        rule(subject, &subject.read(&candidate.text)?, output.as_ref(), trial)
    }

    fn conclude(
        &self,
        candidate: &CandidateFile,
        ruling: &Ruling,
        files: &mut RunFiles,
    ) -> Result<()> {
        let is_our_file = self.candidate.is_none() || files.is_last(&candidate.file);
        let Disposal { writes_output, deletes_last, deletes_checkpoint } = dispose(Situation {
            verdict: ruling.verdict(),
            was_last_judged: is_our_file && candidate.is_whole_file,
            is_checkpoint_of_last: files.is_checkpoint_of_last(),
        });
        if writes_output {
            files.output.write(candidate.text.clone(), self.trial.monitor)?;
        }
        if deletes_last {
            std::fs::remove_file(&candidate.file)?;
        }
        if deletes_checkpoint {
            files.delete_checkpoint()?;
        }
        Ok(())
    }
}
