//! What `tune` and `train` share.

use super::terminal::{finish, note};
use super::values::Threads;
use crate::learn::driver::{Driver, Method, Origin, OtherRun};
use anyhow::{anyhow, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// The files that a clone of the project bundles into the upload.
pub const UPLOAD_WEIGHTS: &str = "weights/heuristic.txt";
pub const UPLOAD_NETWORK: &str = "weights/network.txt";

/// One of those, if the working folder has it. It may be newer than the copy in this binary.
pub fn upload_file(name: &'static str) -> Option<&'static Path> {
    Some(Path::new(name)).filter(|path| path.is_file())
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// What `--from` names.
#[derive(Clone, Default, PartialEq)]
pub enum Start {
    #[default]
    Upload,
    Zero,
    File(PathBuf),
}

impl From<OsString> for Start {
    fn from(text: OsString) -> Self {
        if text.eq_ignore_ascii_case("zero") {
            Self::Zero
        } else {
            Self::File(text.into())
        }
    }
}

impl Start {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self {
            Some(path)
        } else {
            None
        }
    }

    pub fn origin(&self, output: &Path) -> Origin {
        match self {
            Self::Upload => Origin::Default,
            Self::Zero => Origin::Zero,
            Self::File(path) if is_same_file(path, output) => Origin::Output,
            Self::File(_) => Origin::File,
        }
    }
}

pub struct Run<'a> {
    pub time: Option<Duration>,
    pub seed: u64,
    pub threads: &'a Threads,
    pub output: &'a Path,
}

impl Run<'_> {
    /// Learns, and prints what `conclude` makes of the verdict.
    pub fn drive<M: Method>(
        self,
        method: &M,
        conclude: impl Fn(M::Outcome) -> Result<String>,
    ) -> Result<ExitCode> {
        let Self { time, seed, threads, output } = self;
        let terminal = threads.start()?;
        let outcome =
            Driver { time, seed, output, monitor: &terminal }.run(method).map_err(explain)?;
        terminal.close();
        let text = match outcome {
            Some(outcome) => conclude(outcome)?,
            None if crate::files::companion(output, "checkpoint").is_file() => {
                "Interrupted. The same command resumes the run.\n".into()
            }
            None => "Interrupted.\n".into(),
        };
        // Standard output may already hold the result itself.
        if output == Path::new("-") {
            note(text.trim_end());
            return Ok(ExitCode::SUCCESS);
        }
        finish(&text)
    }
}

/// Names the flag by which a checkpoint's run differs.
fn explain(error: anyhow::Error) -> anyhow::Error {
    let difference = match error.downcast_ref::<OtherRun>() {
        None => return error,
        Some(OtherRun::Cases) => "on other cases",
        Some(OtherRun::Start) => "with another --from",
        Some(OtherRun::Player) => "with another --eval or --bot",
        Some(OtherRun::Limits) => "with another --hold, --bound, --only or --keep-zeros",
        Some(OtherRun::Size) => "with other --units or --characters",
        Some(OtherRun::Discount) => "with another --discount",
        Some(OtherRun::Parameters) => "with another --param",
    };
    anyhow!("{error}: it is from a run {difference}; delete it, or choose another --output")
}
