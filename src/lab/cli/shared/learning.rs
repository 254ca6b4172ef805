//! What `tune` and `train` share: their flags, the run, and the words for the gate's ruling.

use super::comparison;
use super::layout::{next_step, paragraph};
use super::ruling::findings;
use super::run_flags::RunFlags;
use super::terminal::{finish, note_verbatim};
use super::typed::Typed;
use crate::lab::common::files::{self, upload};
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::common::stats::Verdict;
use crate::lab::common::text::{rough_time, shell_word};
use crate::lab::learn::advice::{self, Origin, UploadStep};
use crate::lab::learn::driver::{Driver, RunResult};
use crate::lab::learn::gate::{Rival, Ruling, Subject};
use crate::lab::learn::learner::Learner;
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

#[derive(Args)]
pub struct Learning {
    /// Start from this file, or from `zero`
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Learn nothing: only test this file against the start, and take it if it is better
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    candidate: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunFlags,
}

impl Learning {
    fn origin(&self) -> Origin<'_> {
        match &self.from {
            None => Origin::Upload,
            Some(word) if word.as_os_str().eq_ignore_ascii_case("zero") => Origin::Zero,
            Some(path) => Origin::File(path),
        }
    }

    pub fn is_from_zero(&self) -> bool {
        self.origin() == Origin::Zero
    }

    pub fn start_file(&self) -> Option<&Path> {
        match self.origin() {
            Origin::File(path) => Some(path),
            Origin::Upload | Origin::Zero => None,
        }
    }
}

pub struct LearningRun<'a> {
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

impl LearningRun<'_> {
    pub fn drive<L: Learner>(
        &self,
        learner: &L,
        subject: &impl Subject,
        parts: impl Fn(&RunResult<L::State>) -> Result<Parts>,
    ) -> Result<ExitCode> {
        let terminal = self.flags.run.threads.start()?;
        let trial = Trial { time: self.time, seed: self.flags.run.seed, monitor: &terminal };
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
        let mut text = String::from("Interrupted.");
        if let Some(candidate) = &outcome.candidate {
            text += &format!(" The candidate so far is in {}, untested.", candidate.file.display());
        }
        if advice::can_resume(self.output) {
            text += " The same command resumes the run.";
        }
        paragraph(text)
    }

    fn report<State>(&self, outcome: &RunResult<State>, parts: Parts) -> String {
        let Parts { details, next_step, last_lines } = parts;
        let (Some(ruling), Some(candidate)) = (&outcome.ruling, &outcome.candidate) else {
            let answer =
                "Nothing was learned, and nothing was written: the run ended where it began.";
            return paragraph(answer) + &self.try_longer() + &last_lines;
        };
        let kept = files::name(&candidate.file);
        let mut answer = self.answer(ruling);
        if ruling.verdict() != Verdict::Better {
            answer += &format!(" Nothing was replaced, and the candidate is in {kept}.");
        }
        let step = match ruling.verdict() {
            Verdict::Better => next_step,
            Verdict::Worse | Verdict::Level => self.try_longer(),
            Verdict::NotShown => {
                let again = self.typed.clone().without(&["generations"]).with("candidate", &kept);
                comparison::settle(again, advice::time_to_judge(ruling, self.time))
            }
        };
        let tables = findings(ruling, &self.output_name());
        format!("{}\n{details}{tables}{step}{last_lines}", paragraph(answer))
    }

    fn answer(&self, ruling: &Ruling) -> String {
        let noun = self.noun;
        let output = self.output_name();
        let rival = match ruling.deciding_rival() {
            Rival::Start => "the start".into(),
            Rival::Output => format!("what {output} holds"),
        };
        match ruling.verdict() {
            Verdict::Better => {
                format!("Better: the new {noun} passed every test. The result is in {output}.")
            }
            Verdict::Worse => format!("Worse: the new {noun} lost a test against {rival}."),
            Verdict::Level => format!("Level: the new {noun} gained nothing over {rival}."),
            Verdict::NotShown => {
                format!("Not shown: the time was too short to judge the new {noun}.")
            }
        }
    }

    fn output_name(&self) -> String {
        if self.output == Path::new("-") {
            "standard output".into()
        } else {
            files::name(self.output)
        }
    }

    fn try_longer(&self) -> String {
        if self.flags.candidate.is_some() {
            return String::new();
        }
        let again = self.typed.clone().with("seed", self.flags.run.seed.wrapping_add(1));
        let Some(time) = self.time else { return next_step("To try again", again) };
        let longer = rough_time(advice::time_to_retry(time));
        next_step("To try again, for longer", again.with("time", longer))
    }

    /// The command that gets a result into the upload. `bundle` is the command that makes that.
    pub fn upload_step(&self, file: &upload::UploadFile, bundle: &str) -> String {
        let output = self.output.to_string_lossy();
        let copy = format!("cp {} {}", shell_word(&output), file.path);
        match advice::upload_step(file, self.flags.origin(), self.output) {
            UploadStep::Nothing => String::new(),
            UploadStep::Bundle => next_step("To make the upload", bundle),
            UploadStep::TestAgainstUpload => {
                let again = self.typed.clone().without(&["from", "generations"]);
                let again = again.with("candidate", output).with("output", file.path);
                next_step(format!("To put it into {}, if it beats that too", file.path), again)
            }
            UploadStep::CopyAndBundle => next_step("To upload it", format!("{copy} && {bundle}")),
            UploadStep::CopyIntoFolder => next_step(
                "To play with it in this folder from now on",
                format!("mkdir -p weights && {copy}"),
            ),
        }
    }
}
