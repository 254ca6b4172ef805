//! What `tune` and `train` share: their flags, the run, and the words for the gate's ruling.

use super::comparison;
use super::fault::fault_text;
use super::layout::{next_step, paragraph};
use super::terminal::{finish, note_verbatim};
use super::typed::Typed;
use super::values::{Seed, Threads};
use crate::lab::common::files::{self, upload};
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::common::stats::Verdict;
use crate::lab::common::text::{rough_time, shell_word};
use crate::lab::learn::driver::{Driver, RunResult};
use crate::lab::learn::gate::{Finding, Rival, Ruling, Subject};
use crate::lab::learn::learner::Learner;
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;
/// A run that gained nothing is advised again with so many times its time.
const LONGER: u32 = 4;

#[derive(Args)]
pub struct Learning {
    /// Start from this file, or from `zero`
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Learn nothing: only test this file against the start, and take it if it is better
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    candidate: Option<PathBuf>,
    #[command(flatten)]
    pub seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

impl Learning {
    pub fn is_from_zero(&self) -> bool {
        self.from.as_ref().is_some_and(|from| from.as_os_str().eq_ignore_ascii_case("zero"))
    }

    pub fn start_file(&self) -> Option<&Path> {
        self.from.as_deref().filter(|_| !self.is_from_zero())
    }
}

pub struct Run<'a> {
    pub flags: &'a Learning,
    pub typed: Typed,
    pub time: Option<Duration>,
    pub output: &'a Path,
    /// What it makes, as in "the new weights".
    pub noun: &'static str,
}

/// The parts of a report that depend on the learner.
#[derive(Default)]
pub struct Parts {
    /// What changed.
    pub details: String,
    /// What to do with a result that was taken.
    pub next_step: String,
    pub last_lines: String,
}

impl Run<'_> {
    pub fn drive<L: Learner>(
        &self,
        learner: &L,
        subject: &impl Subject,
        parts: impl Fn(&RunResult<L::State>) -> Result<Parts>,
    ) -> Result<ExitCode> {
        let terminal = self.flags.threads.start()?;
        let trial = Trial { time: self.time, seed: self.flags.seed.seed, monitor: &terminal };
        let driver =
            Driver { trial, output: self.output, candidate: self.flags.candidate.as_deref() };
        let outcome = driver.run(learner, subject)?;
        let is_interrupted = terminal.should_stop();
        drop(terminal);
        let text = if is_interrupted {
            self.interruption(&outcome)
        } else {
            self.report(&outcome, parts(&outcome)?)
        };
        // Standard output may already hold the result itself.
        if self.output == Path::new("-") {
            note_verbatim(&text);
        } else {
            finish(&text)?;
        }
        Ok(if is_interrupted { INTERRUPTED.into() } else { ExitCode::SUCCESS })
    }

    fn interruption<State>(&self, outcome: &RunResult<State>) -> String {
        let mut kept = String::new();
        if let Some(candidate) = &outcome.candidate {
            kept = format!(" The candidate so far is in {}, untested.", candidate.file.display());
        }
        let resumes = if files::companion(self.output, "checkpoint").is_file() {
            " The same command resumes the run."
        } else {
            ""
        };
        paragraph(format!("Interrupted.{kept}{resumes}"))
    }

    fn report<State>(&self, outcome: &RunResult<State>, parts: Parts) -> String {
        let (Some(ruling), Some(candidate)) = (&outcome.ruling, &outcome.candidate) else {
            return paragraph(
                "Nothing was learned, and nothing was written: the run ended where it began.",
            ) + &self.try_longer()
                + &parts.last_lines;
        };
        let (noun, output) = (self.noun, files::name(self.output));
        let kept = files::name(&candidate.file);
        let rival = match ruling.deciding_rival() {
            Rival::Start => "the start".into(),
            Rival::Output => format!("what {output} holds"),
        };
        let (answer, step) = match ruling.verdict() {
            Verdict::Better => (
                format!("Better: the new {noun} passed every test. The result is in {output}."),
                parts.next_step,
            ),
            Verdict::Worse => {
                (format!("Worse: the new {noun} lost a test against {rival}."), self.try_longer())
            }
            Verdict::Level => {
                (format!("Level: the new {noun} gained nothing over {rival}."), self.try_longer())
            }
            Verdict::NotShown => {
                let again = self.typed.clone().without(&["generations"]).with("candidate", &kept);
                let time = ruling.time_needed.max(2 * self.time.unwrap_or_default() / 3);
                (
                    format!("Not shown: the time was too short to judge the new {noun}."),
                    comparison::settle(again, time),
                )
            }
        };
        let mut rest = String::new();
        if ruling.verdict() != Verdict::Better {
            rest = format!(" Nothing was replaced, and the candidate is in {kept}.");
        }
        format!(
            "{}\n{}{}{step}{}",
            paragraph(answer + &rest),
            parts.details,
            findings(ruling, &output),
            parts.last_lines
        )
    }

    fn try_longer(&self) -> String {
        if self.flags.candidate.is_some() {
            return String::new();
        }
        let again = self.typed.clone().with("seed", self.flags.seed.seed.wrapping_add(1));
        match self.time {
            Some(time) => {
                next_step("To try again, for longer", again.with("time", rough_time(LONGER * time)))
            }
            None => next_step("To try again", again),
        }
    }

    /// How a result that was taken gets into the upload. Unless it has met the upload's own file as
    /// its start or its output, it goes through the gate once more.
    pub fn upload_step(&self, file: &upload::UploadFile, bundle: &str) -> String {
        if !self.output.is_file() {
            return String::new();
        }
        let (output, target) = (self.output.to_string_lossy(), Path::new(file.path));
        let has_met = self.flags.from.is_none()
            || self.flags.start_file().is_some_and(|it| files::is_same_file(it, target));
        let copy = format!("cp {} {}", shell_word(&output), file.path);
        match (files::is_same_file(self.output, target), upload::is_in_clone()) {
            (true, true) => next_step("To make the upload", bundle),
            (true, false) => String::new(),
            _ if !has_met || target.exists() && !file.is_in_folder() => {
                let again = self
                    .typed
                    .clone()
                    .without(&["from", "generations"])
                    .with("candidate", output)
                    .with("output", file.path);
                next_step(format!("To put it into {}, if it beats that too", file.path), again)
            }
            (false, true) => next_step("To upload it", format!("{copy} && {bundle}")),
            (false, false) => next_step(
                "To play with it in this folder from now on",
                format!("mkdir -p weights && {copy}"),
            ),
        }
    }
}

/// A table for each rival and player.
pub fn findings(ruling: &Ruling, output: &str) -> String {
    let mut groups = Vec::<(Rival, Vec<&Finding>)>::new();
    for (rival, finding) in &ruling.findings {
        let unit = comparison::unit(finding.comparison.measure);
        match groups.iter_mut().find(|(own, it)| {
            own == rival
                && it[0].player == finding.player
                && comparison::unit(it[0].comparison.measure) == unit
        }) {
            Some((_, group)) => group.push(finding),
            None => groups.push((*rival, vec![finding])),
        }
    }
    let mut text = String::new();
    for (rival, group) in groups {
        let rival = if rival == Rival::Start { "the start" } else { output };
        let rows: Vec<_> = group.iter().map(|it| (it.label(), it.comparison)).collect();
        text += &paragraph(format!("{}, against {rival}:", group[0].player));
        text +=
            &comparison::rows(comparison::unit(group[0].comparison.measure), ["new", "old"], &rows);
        text.extend(
            group.iter().filter_map(|it| Some(fault_text("It failed", it.fault.as_ref()?, None))),
        );
        text += "\n";
    }
    text + &comparison::legend(ruling.findings.iter().map(|(_, it)| &it.comparison))
}
