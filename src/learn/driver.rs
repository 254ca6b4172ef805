//! Runs a learner, keeps its candidate, and lets the gate decide whether the output takes it.

use super::budget;
use super::checkpoint::Checkpoint;
use super::learner::{Learner, Session};
use super::run_files::RunFiles;
use crate::files::{self, upload};
use crate::gate::{rule, Ruling, Subject};
use crate::monitor::{Trial, Until};
use crate::plot::Curves;
use crate::random::checksum;
use crate::stats::Verdict;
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

pub struct Outcome<State> {
    /// `None` if there was no learning.
    pub state: Option<State>,
    /// `None` if nothing was learned.
    pub candidate: Option<String>,
    /// `None` if there is no candidate, or if the run was stopped.
    pub ruling: Option<Ruling>,
    /// Where a candidate that was not taken is.
    pub kept: Option<PathBuf>,
}

impl Driver<'_> {
    pub fn run<L: Learner, S: Subject>(
        &self,
        learner: &L,
        subject: &S,
    ) -> Result<Outcome<L::State>> {
        let start = Instant::now();
        let monitor = self.trial.monitor;
        let mut files = RunFiles::open(self.output)?;
        if files
            .held()
            .and_then(|text| subject.read(&text).ok())
            .is_some_and(|it| it != *subject.start())
        {
            monitor.note(format!(
                "The result must also beat what {} holds now.",
                self.output.display()
            ));
        }
        let mut outcome = Outcome { state: None, candidate: None, ruling: None, kept: None };
        let mut checkpoint = Checkpoint::default();
        if let Some(path) = self.candidate {
            let text = files::read_text(path, upload::MAX_MIB)?;
            outcome.candidate = Some(learner.graft(&text).with_context(|| files::name(path))?);
            outcome.kept = Some(path.into());
        } else {
            let mut state;
            (checkpoint, state) = self.resume_or_start(learner, &mut files)?;
            self.learn(learner, &mut checkpoint, &mut state, &mut files)?;
            outcome.candidate = learner.candidate(&state)?;
            outcome.kept =
                outcome.candidate.clone().map(|text| files.keep(text, monitor)).transpose()?;
            checkpoint.candidate = outcome.candidate.as_ref().map(|text| checksum(text.as_bytes()));
            files.save::<L>(&checkpoint, &state, monitor)?;
            outcome.state = Some(state);
        }
        if let Some(candidate) = outcome.candidate.as_ref().filter(|_| !monitor.should_stop()) {
            // What the learner left is the gate's too, and a learner that ran over takes nothing from it.
            let time = self
                .trial
                .time
                .map(|total| total.saturating_sub(start.elapsed()).max(budget::for_gate(total)));
            let trial =
                Trial { time, seed: !self.trial.seed ^ checksum(candidate.as_bytes()), monitor };
            outcome.ruling = Some(rule(subject, candidate, files.held().as_deref(), trial)?);
        }
        if monitor.should_stop() {
            return Ok(Outcome { ruling: None, ..outcome });
        }
        self.conclude(learner, checkpoint, &mut outcome, &mut files)?;
        Ok(outcome)
    }

    fn resume_or_start<L: Learner>(
        &self,
        learner: &L,
        files: &mut RunFiles,
    ) -> Result<(Checkpoint, L::State)> {
        let run = learner.identity();
        let fresh = (Checkpoint { run: run.clone(), ..Checkpoint::default() }, learner.start()?);
        let Some(path) = files.checkpoint.clone().filter(|path| path.exists()) else {
            return Ok(fresh);
        };
        let resumed = Checkpoint::read::<L>(&path).and_then(|(checkpoint, state)| {
            checkpoint.check_run(&run)?;
            learner.check(&state)?;
            Ok((checkpoint, state))
        });
        if resumed.is_err() && Checkpoint::is_finished_at(&path) {
            let kept = files::keep_copy(&path)?;
            self.trial
                .monitor
                .note(format!("The checkpoint of an earlier run is kept as {}.", kept.display()));
            return Ok(fresh);
        }
        let (checkpoint, state) = resumed.with_context(|| files::name(&path))?;
        if let Some(last) = &mut files.last {
            last.adopt_if(|text| checkpoint.candidate == Some(checksum(text.as_bytes())));
        }
        self.trial.monitor.note(format!(
            "Resuming from {} after {:.0} s.",
            path.display(),
            checkpoint.seconds
        ));
        Ok((Checkpoint { is_finished: false, ..checkpoint }, state))
    }

    fn learn<L: Learner>(
        &self,
        learner: &L,
        checkpoint: &mut Checkpoint,
        state: &mut L::State,
        files: &mut RunFiles,
    ) -> Result<()> {
        let (started, user) = (Instant::now(), self.trial.monitor);
        let budget = self.trial.time.map(budget::for_learning);
        let left =
            budget.map(|budget| budget.saturating_sub(Duration::from_secs_f64(checkpoint.seconds)));
        if left.is_some_and(|left| left.is_zero()) {
            user.note("The time for learning is spent, so only the verdict is left.".into());
            return Ok(());
        }
        let mut session = Session {
            monitor: &Until { deadline: left.map(|left| started + left), outer: user },
            user,
            total: self.trial.time,
            budget,
            curves: checkpoint.curves.clone(),
            seconds_before: checkpoint.seconds,
            started,
            saved: started,
            save: &mut |seconds, curves: &Curves, state| {
                files.save::<L>(
                    &Checkpoint { seconds, curves: curves.clone(), ..checkpoint.clone() },
                    &state,
                    user,
                )
            },
        };
        learner.learn(state, &mut session)?;
        (checkpoint.seconds, checkpoint.curves) = (session.seconds(), session.curves);
        Ok(())
    }

    fn conclude<L: Learner>(
        &self,
        learner: &L,
        checkpoint: Checkpoint,
        outcome: &mut Outcome<L::State>,
        files: &mut RunFiles,
    ) -> Result<()> {
        let monitor = self.trial.monitor;
        let verdict = outcome.ruling.as_ref().map(Ruling::verdict);
        if let Some(candidate) =
            outcome.candidate.clone().filter(|_| verdict == Some(Verdict::Better))
        {
            files.output.write(candidate, monitor)?;
            let is_ours = |kept: &PathBuf| self.candidate.is_none() || files.is_last(kept);
            outcome.kept.take().filter(is_ours).map(std::fs::remove_file).transpose()?;
        } else if let Some(start) =
            learner.start_text().filter(|_| !files.output.is_file() || !self.output.exists())
        {
            files.output.write(start, monitor)?;
        }
        let Some(path) = files.checkpoint.clone() else { return Ok(()) };
        let is_open = verdict.is_none_or(|verdict| verdict == Verdict::NotShown);
        match &outcome.state {
            Some(state) if is_open && outcome.candidate.is_some() => {
                files.save::<L>(&Checkpoint { is_finished: true, ..checkpoint }, state, monitor)?;
            }
            Some(_) => std::fs::remove_file(path)?,
            None if !is_open
                && self.candidate.is_some_and(|it| files.is_last(it))
                && Checkpoint::is_finished_at(&path) =>
            {
                std::fs::remove_file(path)?;
            }
            None => {}
        }
        Ok(())
    }
}
