//! What `tune` and `train` share.

use super::console::{finish, note};
use super::values::Threads;
use crate::learn::driver::{Driver, Method, Origin};
use crate::learn::verdict::Comparison;
use anyhow::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// What `--from` names.
#[derive(Clone, Default, PartialEq)]
pub enum Start {
    #[default]
    Shipped,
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
            Self::Shipped => Origin::Shipped,
            Self::Zero => Origin::Zero,
            Self::File(path) if path.canonicalize().ok() == output.canonicalize().ok() => {
                Origin::Output
            }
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
    pub fn drive(
        self,
        method: &impl Method,
        conclude: impl Fn(&Comparison) -> Result<String>,
    ) -> Result<ExitCode> {
        let Self { time, seed, threads, output } = self;
        let console = threads.start()?;
        let comparison = Driver { time, seed, output, monitor: &console }.run(method)?;
        console.close();
        let text = match comparison {
            Some(comparison) => conclude(&comparison)?,
            None if output.is_file() => {
                "Interrupted. The output is saved, and the same command resumes the run.\n".into()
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
